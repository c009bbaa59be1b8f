"""What matching works on: the papers' claims, the statement's lines, and how much of each is still unexplained."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache

from crossfoot.bank.days import CLEARING_DAYS, business_days_on
from crossfoot.core.evidence import Evidence

LATE_DAYS = 90
"""How long after its date a payment that names its store is still taken as that payment."""

CROWD = 50
"""Among more stores than this, only an exact amount can tell whose a line is."""

Stores = frozenset[int]
Window = tuple[int, int]
"""The first and last day, as ordinals."""


@dataclass(frozen=True, slots=True)
class Account:
    """A store, as a bank line could name it. Claims and lines refer to it by its position in the ledger's list."""

    id: str
    payer: str


@dataclass(slots=True, eq=False)
class Claim:
    """A payment that the papers say was made, for the days from `start` to `end`.

    `shares` are the lines that pay it, `history` those that were returned and their returns, and `doubt` says why it
    cannot be decided.
    """

    store: int
    period: int
    cents: int
    start: date
    end: date
    paid_on: date | None = None
    references: tuple[str, ...] = ()
    open: int = 0
    due: int = 0
    near: Window = (0, 0)
    wide: Window = (0, 0)
    offset: int = 0
    shares: "list[tuple[Line, int]]" = field(default_factory=list)
    history: "tuple[Line, ...]" = ()
    doubt: str = ""
    candidates: "Sequence[Line]" = ()

    def __post_init__(self) -> None:
        self.open = self.cents
        self.due, self.near, self.wide = _windows(self.start, self.end, self.paid_on)

    @property
    def turn(self) -> int:
        """A payment this many days from its date is nearer to being another interval's."""
        return 7 * ((self.end - self.start).days + 1) // 10

    def window(self, wide: bool) -> Window:
        return self.wide if wide else self.near

    def takes(self, day: int, wide: bool = False) -> bool:
        first, last = self.wide if wide else self.near
        return first <= day <= last


@lru_cache(maxsize=8192)
def _windows(start: date, end: date, paid_on: date | None) -> tuple[int, Window, Window]:
    due = paid_on or end
    first = (business_days_on(paid_on, -CLEARING_DAYS) if paid_on else start).toordinal()
    near = first, business_days_on(due, CLEARING_DAYS).toordinal()
    return due.toordinal(), near, (min(first, start.toordinal()), max(due, end).toordinal() + LATE_DAYS)


def distance(day: int, due: int) -> int:
    """Money reaches the bank after the day on which it was sent far more often than before it."""
    return day - due if day >= due else 3 * (due - day)


@dataclass(slots=True, eq=False)
class Line:
    """An entry, or one payment of a batch. `left` is the part of `cents` that nothing explains yet.

    `owners` are the only stores that it can pay: None if it names nobody, and empty if it names an outsider. `hint`
    holds the stores that it may be naming, and `claims` those whose reference it quotes.
    """

    id: str
    date: date
    cents: int
    reference: str
    text: str
    evidence: Evidence
    reversal: bool = False
    day: int = 0
    left: int = 0
    owners: Stores | None = None
    hint: Stores = frozenset()
    claims: tuple[Claim, ...] = ()
    suspect: bool = False
    """It seems to name somebody, so its amount alone cannot make it another store's."""
    aside: bool = False
    """It may belong to a period that is not being checked."""
    contested: bool = False
    paid: list[Claim] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.day, self.left = self.date.toordinal(), self.cents


def pay(claim: Claim, line: Line, cents: int) -> None:
    claim.shares.append((line, cents))
    line.paid.append(claim)
    claim.open -= cents
    line.left -= cents


def spread(lines: Iterable[Line], claims: Iterable[Claim]) -> None:
    """Pay the claims in their order from the lines in theirs, as far as the money goes."""
    waiting = [claim for claim in claims if claim.open > 0][::-1]
    for line in lines:
        while line.left > 0 and waiting:
            pay(waiting[-1], line, min(line.left, waiting[-1].open))
            if not waiting[-1].open:
                waiting.pop()


def doubt(claims: Iterable[Claim], lines: Sequence[Line], reason: str) -> None:
    for claim in claims:
        if not claim.doubt:
            claim.doubt, claim.candidates = reason, lines


class Ledger:
    def __init__(self, accounts: Sequence[Account], claims: Sequence[Claim], lines: Sequence[Line]) -> None:
        self.accounts = accounts
        self.claims = sorted((claim for claim in claims if claim.cents > 0), key=lambda claim: claim.due)
        self.refunds = [claim for claim in claims if claim.cents < 0]
        ordered = sorted(lines, key=lambda line: line.day)
        self.credits = [line for line in ordered if line.cents > 0]
        self._unspent = self.credits
        self._open: dict[tuple[Stores | None, int, bool], list[Claim]] = {}
        self.debits = [line for line in ordered if line.cents < 0]
        self.ties: list[Sequence[Claim]] = []
        """Claims that were paid together from several lines, with nothing to say which line paid which."""
        self.recurring = False
        """Whether repeated fees or the paid-up stores show that the statements hold other periods' payments too."""
        self.by_store: list[list[Claim]] = [[] for _ in accounts]
        for claim in self.claims:
            self.by_store[claim.store].append(claim)
            # Equal weekly fees are alike, so the week that is left open need not be the one that was paid oddly.
            first = self.by_store[claim.store][0]
            if first.cents == claim.cents and first.period == claim.period:
                claim.wide = first.wide[0], claim.wide[1]

    def claims_of(self, stores: Iterable[int]) -> list[Claim]:
        return [claim for store in sorted(stores) for claim in self.by_store[store]]

    def open_claims(self, line: Line, wide: bool = False) -> list[Claim]:
        """The unpaid claims that a line could pay, the nearest first."""
        key = line.owners, line.day, wide
        if key not in self._open:
            claims = self.claims if line.owners is None else self.claims_of(line.owners)
            found = [claim for claim in claims if claim.open > 0 and claim.takes(line.day, wide)]
            self._open[key] = sorted(found, key=lambda claim: distance(line.day, claim.due))
        self._open[key] = [claim for claim in self._open[key] if claim.open > 0]
        return self._open[key]

    def reopened(self) -> None:
        """To be called once returns have made claims unpaid again."""
        self._open.clear()

    def unspent(self) -> list[Line]:
        self._unspent = [line for line in self._unspent if line.left]
        return self._unspent

    def named(self) -> list[Line]:
        return [line for line in self.unspent() if line.owners and not line.aside]

    def nameless(self) -> list[Line]:
        return [line for line in self.unspent() if line.owners is None and not (line.suspect or line.aside)]
