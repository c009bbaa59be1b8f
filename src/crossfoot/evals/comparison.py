"""Set two runs side by side, and export runs' figures for an audit."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from decimal import Decimal
from typing import Literal

from crossfoot.core.errors import InputError, Problem
from crossfoot.core.figures import Aliases, Binding, Figures
from crossfoot.evals.record import Run
from crossfoot.evals.scoring import FIELD_NAMES, PairedTest, Rate, Scores, paired_test

Status = Literal["within band", "left band", "no band", "unmeasured"]

_HIGHER_IS_BETTER = ("packs_right", *(f"{name}_right" for name in FIELD_NAMES.values()))
_BANDED_BY_DEFAULT = (*_HIGHER_IS_BETTER, "settlements_missed", "wrongly_flagged", "unanswered")
_BAND = re.compile(r"([0-9]{1,12}(?:\.[0-9]{1,12})?)(%?)")


@dataclass(frozen=True, slots=True)
class Change:
    """`band` is how much worse than `a` the figure `b` may be."""

    figure: str
    a: Decimal | None
    b: Decimal | None
    band: str | None
    status: Status


@dataclass(frozen=True, slots=True)
class Comparison:
    """`passed` needs every figure that has a band to be measured in both runs, and within it."""

    a: str
    b: str
    changes: tuple[Change, ...]
    paired: PairedTest
    passed: bool


def _rates(scores: Scores, sent_to_review: Rate) -> dict[str, Rate]:
    return {
        "packs_right": scores.all_six,
        **{f"{name}_right": scores.fields[field] for field, name in FIELD_NAMES.items()},
        "settlements_missed": scores.settlements_missed,
        "wrongly_flagged": scores.wrongly_flagged,
        "unanswered": scores.unanswered,
        "sent_to_review": sent_to_review,
    }


def _measures(run: Run) -> dict[str, Decimal | None]:
    total = run.timings.get("total")
    measures = {
        **{name: rate.count for name, rate in _rates(run.scores, run.sent_to_review).items()},
        "p50_ms": total.p50_ms if total else None,
        "p95_ms": total.p95_ms if total else None,
        **{f"{kind}_tokens": count for kind, count in asdict(run.tokens).items()},
        "cost": run.cost,
    }
    return {name: None if value is None else Decimal(str(value)) for name, value in measures.items()}


def _change(figure: str, a: Decimal | None, b: Decimal | None, band: str | None) -> Change:
    width = _BAND.fullmatch("0" if band is None else band)
    if not width:
        raise InputError(f"The band for {figure} must be a number or a percentage, such as 2 or 10%.")
    if a is None or b is None:
        return Change(figure, a, b, band, "unmeasured")
    if band is None:
        return Change(figure, a, b, band, "no band")
    allowed = Decimal(width[1]) * (a / 100 if width[2] else 1)
    worse_by = a - b if figure in _HIGHER_IS_BETTER else b - a
    return Change(figure, a, b, band, "left band" if worse_by > allowed else "within band")


def paired(a: Run, b: Run) -> PairedTest:
    right_in_b = {result.expected.id for result in b.results if result.right}
    return paired_test((result.right, result.expected.id in right_in_b) for result in a.results)


def compare(a: Run, b: Run, bands: Mapping[str, str] | None = None) -> Comparison:
    """How `b` stands against the baseline `a`. By default no accuracy figure may be worse at all."""
    for name, first, second in (
        ("dataset", a.dataset_sha256, b.dataset_sha256),
        ("rulebook", a.rulebook_sha256, b.rulebook_sha256),
    ):
        if first != second:
            message = f"The runs have different {name} fingerprints ({first[:12]} and {second[:12]})."
            raise InputError(Problem(message, remedy=f"Make both runs on the same {name}."))
    if a.currency and b.currency and a.currency != b.currency:
        message = f"The runs are priced in {a.currency} and {b.currency}."
        raise InputError(Problem(message, remedy="Rescore one of them with the other's price file."))
    before, after = _measures(a), _measures(b)
    widths = dict.fromkeys(_BANDED_BY_DEFAULT, "0") | dict(bands or {})
    if unknown := [name for name in widths if name not in before]:
        raise InputError(Problem(f"'{unknown[0]}' is not a figure.", remedy=f"Choose from: {', '.join(before)}."))
    changes = tuple(_change(name, before[name], after[name], widths.get(name)) for name in before)
    passed = all(change.status == "within band" for change in changes if change.band is not None)
    return Comparison(a.arm, b.arm, changes, paired(a, b), passed)


def figures(runs: Sequence[Run]) -> Figures:
    """The runs' counts, with arms as subjects, in the form that `audit` reads. Timings vary, so they are left out."""
    values: dict[tuple[str, str], float | None] = {}
    for run in runs:
        scored = {run.arm: run.scores} | ({f"{run.arm} rechecked": run.rechecked} if run.rechecked else {})
        for arm, scores in scored.items():
            for name, rate in _rates(scores, run.sent_to_review).items():
                values |= {(arm, name): rate.count, ("denominator", name): rate.of}
            values |= {(arm, "lower_bound"): scores.all_six.low, (arm, "upper_bound"): scores.all_six.high}
    bindings = (Binding(arm, name.replace("_", " "), Decimal(str(value))) for (arm, name), value in values.items())
    subjects = {"local": ["default reader"]} if any(run.arm == "local" for run in runs) else {}
    metrics = {"packs right": ["all six right", "right on all six", "all six fields"]}
    return Figures(tuple(bindings), Aliases(subjects, metrics))
