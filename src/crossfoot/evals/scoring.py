"""Grade answers against the key: six fields a pack, never averaged into one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from math import comb, sqrt

from crossfoot.evals.corpus import Answer, Pack, collapse, labelled_span

FIELDS = tuple(field.name for field in fields(Answer))
FIELD_NAMES = dict(zip(FIELDS, ("shortfall", "ineligible", "finding", "position", "action", "citation"), strict=True))

_LINE_COVERED_MIN = Fraction(60, 100)
_QUOTE_ON_LINE_MIN = Fraction(30, 100)
_Z_95 = 1.959964
_SETTLED = "settled_remittance"
# A wrong finding drags the figures and the position with it, so it is looked for first.
_CAUSES = {
    "finding": "wrong finding",
    "contribution_shortfall_cents": "wrong shortfall",
    "ineligible_spend_cents": "wrong ineligible spend",
    "position": "wrong position",
    "action": "wrong action",
    "citation": "wrong citation",
}


@dataclass(frozen=True, slots=True)
class Rate:
    """`count` of `of`, with its 95% Wilson interval. With nothing to count there is no interval."""

    count: int
    of: int
    low: float | None
    high: float | None


@dataclass(frozen=True, slots=True)
class Grade:
    """An answer, whether each field of it is right, and the first cause of a miss (None when all six are right)."""

    answer: Answer | None
    fields: dict[str, bool]
    cause: str | None


@dataclass(frozen=True, slots=True)
class Scores:
    """Each harm is counted among the packs where it could happen."""

    all_six: Rate
    fields: dict[str, Rate]
    settlements_missed: Rate
    wrongly_flagged: Rate
    unanswered: Rate
    causes: dict[str, int]

    def __post_init__(self) -> None:
        if self.fields.keys() != {*FIELDS}:
            raise ValueError(f"the fields are {', '.join(FIELDS)}")


@dataclass(frozen=True, slots=True)
class PairedTest:
    """McNemar's exact test, two-sided, on the packs that only one of two arms has right on all six fields."""

    only_a: int
    only_b: int
    p_value: float


def rate(outcomes: Iterable[bool]) -> Rate:
    tally = Counter(outcomes)
    count, of = tally[True], tally.total()
    if not of:
        return Rate(0, 0, None, None)
    middle = count + _Z_95**2 / 2
    reach = _Z_95 * sqrt(count * (of - count) / of + _Z_95**2 / 4)
    low, high = (round(abs(middle + side * reach) / (of + _Z_95**2), 4) for side in (-1, 1))
    return Rate(count, of, low, high)


def cites_the_line(pack: Pack, citation: str | None) -> bool:
    """Whether the quote stands in the pack, covers enough of the labelled line, and is not padded out."""
    quote, span = collapse(citation or ""), labelled_span(pack)
    if span is None or not quote:
        return span is None and not quote
    flat, (start, end) = collapse(pack.text), span
    at = flat.find(quote, max(0, start - len(quote)))
    while 0 <= at < end:
        overlap = min(end, at + len(quote)) - max(start, at)
        if overlap >= _LINE_COVERED_MIN * (end - start) and overlap >= _QUOTE_ON_LINE_MIN * len(quote):
            return True
        at = flat.find(quote, at + 1)
    return False


def grade(pack: Pack, answer: Answer | None) -> Grade:
    if answer is None:
        return Grade(None, dict.fromkeys(FIELDS, False), "no answer")
    right = {name: getattr(answer, name) == getattr(pack.label, name) for name in FIELDS}
    right["citation"] = cites_the_line(pack, answer.citation)
    if not right["finding"] and _SETTLED in (answer.finding, pack.label.finding):
        return Grade(answer, right, "settlement invented" if answer.finding == _SETTLED else "settlement missed")
    return Grade(answer, right, next((cause for name, cause in _CAUSES.items() if not right[name]), None))


def summarise(graded: Sequence[tuple[Answer, Grade]]) -> Scores:
    """Scores over pairs of what was expected and how the answer was graded."""
    return Scores(
        all_six=rate(mark.cause is None for _, mark in graded),
        fields={name: rate(mark.fields[name] for _, mark in graded) for name in FIELDS},
        settlements_missed=rate(not mark.fields["finding"] for key, mark in graded if key.finding == _SETTLED),
        wrongly_flagged=rate(
            mark.answer is not None and mark.answer.action == "FLAG" for key, mark in graded if key.action != "FLAG"
        ),
        unanswered=rate(mark.answer is None for _, mark in graded),
        causes=dict(Counter(mark.cause for _, mark in graded if mark.cause).most_common()),
    )


def paired_test(rights: Iterable[tuple[bool, bool]]) -> PairedTest:
    tally = Counter(rights)
    only_a, only_b = tally[True, False], tally[False, True]
    tail = sum(comb(only_a + only_b, k) for k in range(min(only_a, only_b) + 1))
    return PairedTest(only_a, only_b, float(min(Fraction(1), Fraction(2 * tail, 2 ** (only_a + only_b)))))
