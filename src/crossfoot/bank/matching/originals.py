"""Looking up the credits that a return could be taking back."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from crossfoot.bank.matching.combining import grouped, stores_of
from crossfoot.bank.matching.ledger import Claim, Ledger, Line, Stores
from crossfoot.bank.matching.naming import split

RECENT_DAYS = 14
_RETURN_DAYS = 65  # An unauthorised debit can be returned for 60 days.


@dataclass(slots=True, eq=False)
class Original:
    """A `whole` credit with the claims that it pays, or one claim's share of a credit."""

    line: Line
    cents: int
    claims: tuple[Claim, ...]
    whole: bool
    stores: Stores | None


def _day(original: Original) -> int:
    return original.line.day


def _numbers(text: str) -> list[str]:
    return [word for word in split(text) if len(word) > 3 and not word.isalpha()] if text else []


def _originals(ledger: Ledger, amounts: Collection[int]) -> Iterator[Original]:
    for line in ledger.credits if amounts else ():
        if line.cents in amounts and (line.left or line.paid):
            yield Original(line, line.cents, tuple(line.paid), True, stores_of(line.paid) or line.owners)
        for claim in line.paid if len(line.paid) > 1 or line.left else ():
            shares = (cents for each, cents in claim.shares if each is line and cents in amounts)
            yield from (Original(line, cents, (claim,), False, frozenset((claim.store,))) for cents in shares)


class Originals:
    """Those of the given amounts, as the ledger stands now. `undone` are the credits since taken back whole."""

    def __init__(self, ledger: Ledger, amounts: Collection[int], undone: Collection[Line]) -> None:
        self._undone = undone
        everything = list(_originals(ledger, amounts))
        self._by_amount = grouped(everything, lambda each: each.cents)
        self._by_stores = grouped(everything, lambda each: (each.cents, each.stores))
        self._sets: dict[tuple[int, int], list[Stores]] = {}
        for cents, stores in self._by_stores:
            for store in stores or ():
                self._sets.setdefault((cents, store), []).append(stores or frozenset())
        self._by_number: dict[tuple[int, str], list[Original]] = {}
        for original in everything:
            for number in _numbers(original.line.reference):
                self._by_number.setdefault((original.cents, number), []).append(original)
        self._owned: dict[tuple[int, Stores], list[Original]] = {}

    def _of(self, cents: int, owners: Stores | None) -> list[Original]:
        """By date. A line that names an outsider goes only with another that does."""
        if not owners:
            return self._by_amount.get(cents, []) if owners is None else self._by_stores.get((cents, owners), [])
        if (cents, owners) not in self._owned:
            sets = dict.fromkeys(stores for store in sorted(owners) for stores in self._sets.get((cents, store), ()))
            self._owned[cents, owners] = sorted((each for s in sets for each in self._by_stores[cents, s]), key=_day)
        return self._owned[cents, owners]

    def _live(self, originals: Iterable[Original]) -> list[Original]:
        return [
            each
            for each in originals
            if each.line not in self._undone
            and (each.whole or any(line is each.line for line, _ in each.claims[0].shares))
        ]

    def _between(self, originals: list[Original], first: int, last: int) -> list[Original]:
        return self._live(originals[bisect_left(originals, first, key=_day) : bisect_right(originals, last, key=_day)])

    def quoted_by(self, debit: Line) -> list[Original]:
        """Those whose reference the debit repeats."""
        numbers = _numbers(f"{debit.reference} {debit.text}")
        found = [each for number in numbers for each in self._by_number.get((-debit.cents, number), ())]
        if debit.claims and not found:
            found = [each for each in self._of(-debit.cents, debit.owners) if set(each.claims) & set(debit.claims)]
        owners = debit.owners
        return [
            each
            for each in self._live(found)
            if 0 <= debit.day - each.line.day <= _RETURN_DAYS
            and (owners is None or each.stores is None or not owners.isdisjoint(each.stores))
        ]

    def before(self, debit: Line, *, any_spare: bool) -> list[Original]:
        """Those of its amount and its stores, the recent ones if there are any. Failing those, a nameless spare one."""
        cents = -debit.cents
        choices = [self._of(cents, debit.hint)] if debit.hint and debit.owners is None else []
        choices.append(self._of(cents, debit.owners))
        if debit.owners and any_spare:
            choices.append(self._by_stores.get((cents, None), []))
        spans = ((each, debit.day - days) for each in choices for days in (RECENT_DAYS, _RETURN_DAYS))
        return next(filter(None, (self._between(each, first, debit.day) for each, first in spans)), [])

    def spare_after(self, debit: Line, days: int) -> Iterator[Line]:
        """Later credits of its amount that pay nothing yet, as a retry would be."""
        for originals in (self._of(-debit.cents, debit.owners), self._by_stores.get((-debit.cents, None), [])):
            later = self._between(originals, debit.day, debit.day + days)
            yield from (each.line for each in later if not each.claims and not each.line.aside)
