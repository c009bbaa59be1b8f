"""What the history keeps and hands back."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from crossfoot.core.evidence import stable_id
from crossfoot.fund.result import PeriodError, PeriodResult


@dataclass(frozen=True, slots=True)
class Request:
    """How a run was asked for, which is what checking it again needs beside its files. Files go by their names.

    `reader` is set when notes were not read by the built-in reader.
    """

    register: str | None = None
    rulebook: str | None = None
    bank: tuple[str, ...] = ()
    account: str | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    reader: str | None = None


@dataclass(frozen=True, slots=True)
class RunSummary:
    """`first` is the id of the run's first period, and `unread` counts the periods that could not be read."""

    run: int
    saved_at: datetime
    first: str
    periods: int
    flagged: int
    held: int
    provisional: int
    unread: int


@dataclass(frozen=True, slots=True)
class Run:
    run: int
    saved_at: datetime
    release: str
    request: Request
    results: tuple[PeriodResult, ...]
    errors: tuple[PeriodError, ...]


@dataclass(frozen=True, slots=True)
class Saved:
    """One period's result in one run. `latest` is false once the period has been saved again."""

    number: int
    run: int
    saved_at: datetime
    latest: bool
    result: PeriodResult


def identity(result: PeriodResult) -> str:
    """What makes two results the same period. An id alone does not: every market may call its folder `Q1`."""
    return stable_id("period", result.id, result.brand, result.fund, result.period_start, result.period_end)
