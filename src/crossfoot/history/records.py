"""What the history keeps and hands back."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from crossfoot.core.errors import InputError
from crossfoot.core.evidence import stable_id
from crossfoot.fund.result import Decision, PeriodError, PeriodResult


class NotFound(InputError):
    """A run or a period that the history does not hold."""


class Stale(InputError):
    """A decision on, or withdrawal of, a result that has since been replaced or withdrawn."""


@dataclass(frozen=True, slots=True)
class Request:
    """How a run was asked for, which is what checking it again needs beside its files. Files go by their names.

    Names are relative to `folder`. `reader` is set when a reader of notes was named. A run that only applies a
    decision has `replay_of`: the run that first read its files.
    """

    folder: str = ""
    register: str | None = None
    rulebook: str | None = None
    bank: tuple[str, ...] = ()
    account: str | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    reader: str | None = None
    replay_of: int | None = None


@dataclass(frozen=True, slots=True)
class RunSummary:
    """`first` and `fund` are the id and market of the run's first period. `unread` counts those that were not read."""

    run: int
    saved_at: datetime
    first: str
    fund: str
    periods: int
    flagged: int
    held: int
    provisional: int
    unread: int
    replay_of: int | None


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
    """One period's result in one run. `latest` is false once it is saved again or withdrawn."""

    number: int
    run: int
    saved_at: datetime
    latest: bool
    result: PeriodResult


@dataclass(frozen=True, slots=True)
class Withdrawal:
    """The saved result `number` was taken out of the portfolio, as when its file was sent again under another name."""

    number: int
    id: str
    fund: str
    withdrawn_at: datetime
    reason: str


Standing = Literal["applied", "waiting", "replaced", "moot", "void"]


@dataclass(frozen=True, slots=True)
class Entry:
    """A decision as one result sees it.

    It is `applied` in that result, `waiting` for the next check, `replaced` by a later one on the same item, `moot`
    because its item no longer arises, or `void` because it was made on other inputs.
    """

    decision: Decision
    standing: Standing


def identity(result: PeriodResult) -> str:
    """What makes two results the same period. An id alone does not: every market may call its folder `Q1`."""
    return stable_id("period", result.id, result.brand, result.fund, result.period_start, result.period_end)
