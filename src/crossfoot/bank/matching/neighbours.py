"""Keeping out the payments of the periods before and after those that are checked.

A statement usually runs past the papers at both ends. Next week's fee must not cover a week that was missed, and yet
a payment that is only late must count. The stores that have paid in full show which of the two the extra lines are.
"""

from collections import Counter
from statistics import median_high

from crossfoot.bank.matching.combining import grouped, owed
from crossfoot.bank.matching.ledger import Claim, Ledger, Line, Stores, Window, doubt
from crossfoot.bank.matching.returns import is_return

_CROWD_MIN = 3
_EVIDENT_SHARE = 4  # One in this many of the paid-up stores.


def _own_days(claims: list[Claim]) -> Window:
    """From a store's first payment to its last, and less than a billing interval beyond them."""
    first, last = claims[0], claims[-1]
    if not first.paid_on:
        return (first.due + 1 if len(claims) > 1 else first.near[0]), last.near[1]
    return max(first.near[0], first.due - last.turn), max(min(last.near[1], last.due + last.turn), last.end.toordinal())


def _is_dated(line: Line) -> bool:
    """Whether it quotes the reference of one payment, and not a mandate's, which every week's has."""
    return len({claim.due for claim in line.claims}) == 1


def _payable(claims: list[Claim]) -> Counter[int]:
    """How often each amount could be paid: a claim's own, or the sum of those of one date."""
    together = (group for group in grouped(claims, lambda claim: claim.due).values() if len(group) > 1)
    return Counter([*(claim.cents for claim in claims), *map(owed, together)])


class Neighbours:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._before: list[Line] = []
        self._after: list[Line] = []
        self._turned: set[Line] = set()
        """Lines nearly a whole interval from their payer's date, whatever the dates of the paid-up stores."""
        days = {store: _own_days(claims) for store, claims in enumerate(ledger.by_store) if claims}
        self._returns = grouped((d for d in ledger.debits if d.owners or is_return(d)), lambda line: -line.cents)
        found = []
        for owners, lines in grouped(ledger.named() + ledger.nameless(), lambda line: line.owners).items():
            if ranges := [days[store] for store in owners or days if store in days]:
                first, last = min(start for start, _ in ranges), max(end for _, end in ranges)
                outer = [line for line in lines if not first <= line.day <= last and not _is_dated(line)]
                if outer:
                    claims = ledger.claims_of(owners) if owners else ledger.claims
                    found.append((outer, lines, _payable(claims), claims, first))
        repeating = sum(self._repeats(outer, lines, claimed) for outer, lines, claimed, *_ in found)
        self._flat = bool(found) and _EVIDENT_SHARE * repeating >= len(found)
        ledger.recurring = self._flat and repeating > 1
        for each in found:
            self._set_aside(*each)

    def _returned(self, line: Line) -> int:
        """How many returns a credit could be the retry of."""
        debits = self._returns.get(line.cents, ())
        return sum(debit.day <= line.day and debit.owners in (None, line.owners) for debit in debits)

    def _repeats(self, outer: list[Line], lines: list[Line], claimed: Counter[int]) -> bool:
        """Whether most of a payer's outer lines are for a claimed amount that it has also paid in time."""
        inner = {line.cents for line in set(lines).difference(outer)}.intersection(claimed)
        repeated = [line for line in outer if line.cents in inner]
        return 2 * len(repeated) > len(outer) and (len(repeated) > 1 or not self._returned(repeated[0]))

    def _set_aside(
        self, outer: list[Line], lines: list[Line], claimed: Counter[int], claims: list[Claim], first: int
    ) -> None:
        """An amount that is claimed once is that payment, whenever it came, unless it or other stores' keep coming."""
        banked = Counter(line.cents for line in lines)
        early = min(claim.due - claim.turn if claim.paid_on else claim.near[0] for claim in claims)
        late = max(claim.due + claim.turn for claim in claims)
        for line in outer:
            if self._flat or claimed[line.cents] != 1 or banked[line.cents] > 1 + self._returned(line):
                line.aside = True
                (self._before if line.day < first else self._after).append(line)
                if not early <= line.day <= late:
                    self._turned.add(line)

    def admit(self) -> None:
        """Let in the lines set aside, but for the days on which paid-up stores have such lines too."""
        ledger = self._ledger
        paid_up = {s for s, own in enumerate(ledger.by_store) if own and not any(c.open or c.history for c in own)}
        stores = sum(map(bool, ledger.by_store))
        surplus = sum(line.left for line in ledger.credits if line.owners != frozenset()) - owed(ledger.claims)
        for side, sign in ((self._after, -1), (self._before, 1)):
            lines = [line for line in side if line.left]
            spare = [line for line in lines if line.owners and paid_up.issuperset(self._paying(line.owners))]
            showing = {store for line in spare for store in self._paying(line.owners)}
            evident = bool(spare) and _EVIDENT_SHARE * len(showing) >= len(paid_up)
            ledger.recurring |= evident
            # A neighbour's payments spread over a few days, and the paid-up stores need not include the outermost.
            limit = max((sign * line.day for line in spare), default=0) + 3
            nameless = sum(line.left for line in lines if line.owners is None)
            # Where few stores can be shown to be paid up, a whole week's money too much says the same.
            many = len(lines) > _CROWD_MIN and 2 * len(paid_up) < stores < 3 * len(lines)
            overflows = many and 2 * surplus > sum(line.left for line in lines)
            for line in lines:
                by_date = (evident and sign * line.day <= limit) or (ledger.recurring and line in self._turned)
                line.aside = by_date or overflows or (not line.owners and 2 * surplus > nameless)
            if evident and sign < 0:
                self._admit_extras([line for line in lines if line.aside and line.owners], spare)

    def _paying(self, owners: Stores | None) -> list[int]:
        return [store for store in owners or () if self._ledger.by_store[store]]

    def _admit_extras(self, lines: list[Line], spare: list[Line]) -> None:
        """A store with more such lines than the paid-up ones have is also making up a late or returned payment."""
        usual = median_high(Counter(store for line in spare for store in self._paying(line.owners)).values())
        for owners, own in grouped(lines, lambda line: line.owners or frozenset()).items():
            claims = [claim for claim in self._ledger.claims_of(owners) if claim.open > 0]
            fitting = [line for line in own if line.left in (owed(claims), *(claim.open for claim in claims))]
            extras = max(len(own) - usual * len(owners), 0)
            for line in fitting[:extras]:
                line.aside = False
            for line in () if extras else fitting:
                returned = [claim for claim in claims if claim.history and claim.takes(line.day)]
                doubt(returned, [line], "A later credit could be its retry, or the next period's payment.")
