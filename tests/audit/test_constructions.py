"""Every construction in constructions.txt, first as written and then with each of its claims misstated."""

import re
from decimal import Decimal
from pathlib import Path

import pytest

from crossfoot.audit import Document, check_values
from crossfoot.core.figures import Aliases, Binding, Figures

METRICS = {
    "rev": ("revenue", ["sales"], "${:,.2f}", ["101234.50", "92345.75", "83456.25"]),
    "net": ("net income", [], "${:,.0f}", ["21450", "18320", "15870"]),
    "fee": ("fees", ["fee"], "${:,.2f}", ["2140.00", "1735.50", "1480.25"]),
    "due": ("dues", [], "${:,.2f}", ["750", "620", "750"]),
    "cash": ("cash", ["cash balance"], "${:,.0f}", ["51780", "47210", "43960"]),
    "mar": ("gross margin", ["margin"], "{:.1%}", ["0.3184", "0.2712", "0.2466"]),
    "f1": ("F1", [], "{:.3f}", ["0.8412", "0.8034", "0.7711"]),
    "pre": ("precision", [], "{:.3f}", ["0.8821", "0.8563", "0.8122"]),
    "rec": ("recall", [], "{:.3f}", ["0.8071", "0.7544", "0.7313"]),
    "staff": ("headcount", ["employees"], "{}", ["42", "37", "29"]),
}
SUBJECTS = ["Oak", "Elm", "Ash"]
FIGURES = Figures(
    tuple(
        Binding(subject, name, Decimal(value))
        for name, _, _, values in METRICS.values()
        for subject, value in zip(SUBJECTS, values, strict=True)
    ),
    Aliases(metrics={name: aliases for name, aliases, _, _ in METRICS.values()}),
)
CLAIM = re.compile(r"\{([\w,]+) (\w+)\}")
LINES = Path(__file__).with_name("constructions.txt").read_text(encoding="utf-8").splitlines()
TEMPLATES = [line for line in LINES if line and (line[0] != "#" or "¶" in line)]


def written(template, misstated=None):
    """The document, and the subject, metric and figure of each of its claims."""
    claims = []

    def fill(found):
        subjects, (name, _, style, values) = found[1].split(","), METRICS[found[2]]
        value = Decimal(values[SUBJECTS.index(subjects[0])])
        if len(claims) == misstated:
            value = (value * Decimal("1.07")).quantize(value)
        claims.append({(subject, name, style.format(value)) for subject in subjects})
        return style.format(value)

    return Document("memo.md", CLAIM.sub(fill, template.replace("¶", "\n"))), claims


def named(values):
    return {(value.subject, value.metric, value.found) for value in values}


@pytest.mark.parametrize("template", TEMPLATES)
def test_construction(template):
    document, claims = written(template)
    report = check_values(document, FIGURES, scope="narrative")
    assert (named(report.violations), named(report.matches)) == (set(), set().union(*claims))
    for misstated in range(len(claims)):
        document, wrong = written(template, misstated)
        assert named(check_values(document, FIGURES, scope="narrative").violations) == wrong[misstated]
