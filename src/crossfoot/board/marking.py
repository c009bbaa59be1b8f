"""A document cut into lines and pieces, so that its page can mark each figure where it stands."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from crossfoot.audit.documents import Document
from crossfoot.audit.result import Place

_WHOLE_LINES_MAX = 2_000

Verdict = Literal["wrong", "agrees", "unchecked"]


@dataclass(frozen=True, slots=True)
class Mark:
    anchor: str
    verdict: Verdict
    place: Place
    says: str


@dataclass(frozen=True, slots=True)
class Marked:
    """`lines` holds each line's number and pieces, and `hidden` counts those that a long document does not show."""

    name: str
    lines: tuple[tuple[int, tuple[str | Mark, ...]], ...]
    hidden: int


def marked(document: Document, marks: Sequence[Mark]) -> Marked:
    """Where `marks` overlap, the one that comes first in the list is drawn."""
    by_line = defaultdict(list)
    for mark in marks:
        if mark.place.file == document.name:
            by_line[mark.place.line].append(mark)
    count = document.line_at(len(document.text))
    numbers = range(1, count + 1) if count <= _WHOLE_LINES_MAX else sorted(list(by_line)[:_WHOLE_LINES_MAX])
    lines = tuple((number, tuple(_pieces(document, number, by_line[number]))) for number in numbers)
    return Marked(document.name, lines, count - len(lines))


def _pieces(document: Document, number: int, marks: Sequence[Mark]) -> Iterator[str | Mark]:
    line = document.lines(number)
    at = line.start
    for mark in sorted(marks, key=lambda mark: mark.place.start):
        if mark.place.start >= at:
            yield document.text[at : mark.place.start]
            yield mark
            at = mark.place.end
    yield document.text[at : line.end]
