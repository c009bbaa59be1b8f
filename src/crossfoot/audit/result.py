"""What the three audits report. Every finding has a file, a line, a column and offsets into the document's text."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

Scope = Literal["all", "narrative"]


@dataclass(frozen=True, slots=True)
class Place:
    """`found` is `Document.text[start:end]`. In a Word document, `line` counts paragraphs and table rows."""

    file: str
    line: int
    column: int
    start: int
    end: int
    found: str
    context: str


@dataclass(frozen=True, slots=True)
class CheckedValue(Place):
    """A figure that was compared. `rule` says how it was paired, and `hint` where a wrong one may have come from."""

    subject: str
    metric: str
    slice: str | None
    period: str | None
    expected: Decimal
    rule: str
    hint: str | None = None


@dataclass(frozen=True, slots=True)
class Unchecked(Place):
    why: str


@dataclass(frozen=True, slots=True)
class ValuesReport:
    """`coverage` is the share of the true figures that the documents state correctly at least once."""

    violations: tuple[CheckedValue, ...]
    matches: tuple[CheckedValue, ...]
    unchecked: tuple[Unchecked, ...]
    coverage: float


@dataclass(frozen=True, slots=True)
class Citation(Place):
    """`id` is the record's own spelling where there is such a record."""

    id: str


@dataclass(frozen=True, slots=True)
class BadCitation(Citation):
    """`suggestion` is the record that the statement is about, or the one that replaced the record cited."""

    kind: Literal["misaligned", "dangling", "superseded"]
    message: str
    suggestion: str | None
    rule: str


@dataclass(frozen=True, slots=True)
class CitationsReport:
    violations: tuple[BadCitation, ...]
    matches: tuple[Citation, ...]
    unchecked: tuple[Unchecked, ...]


@dataclass(frozen=True, slots=True)
class Drift:
    """Two definitions of a term that differ. `divergence` is the distance between their embeddings, from 0 to 1."""

    term: str
    kind: Literal["number", "negation", "opposite", "meaning"]
    message: str
    definitions: tuple[Place, Place]
    divergence: float | None = None


@dataclass(frozen=True, slots=True)
class DriftReport:
    """`unchecked` terms are defined in fewer than two places. `coverage` is the share defined at least once."""

    violations: tuple[Drift, ...]
    advice: tuple[Drift, ...]
    consistent: tuple[str, ...]
    unchecked: tuple[str, ...]
    coverage: float
