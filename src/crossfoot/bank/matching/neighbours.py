"""Keeping out the payments of the periods before and after those that are checked.

A statement usually runs past the papers at both ends. Next week's fee must not cover a week that was missed, and yet
a payment that is only late must count. The stores that have paid in full show which of the two the extra lines are.
"""

from collections import Counter

from crossfoot.bank.matching.combining import grouped
from crossfoot.bank.matching.ledger import Claim, Ledger, Line, Window

_EVIDENT_SHARE = 4  # One in this many of the paid-up stores.


def _own_days(claims: list[Claim]) -> Window:
    """From a store's first payment to its last, and less than a billing interval beyond them."""
    first, last = claims[0], claims[-1]
    margin = 7 * ((last.end - last.start).days + 1) // 10
    if first.paid_on:
        return max(first.near[0], first.due - margin), min(last.near[1], last.due + margin)
    return (first.due + 1 if len(claims) > 1 else first.near[0]), last.near[1]


class Neighbours:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._before: list[Line] = []
        self._after: list[Line] = []
        for owners, lines in grouped(ledger.named(), lambda line: line.owners or frozenset()).items():
            ranges = [_own_days(ledger.by_store[store]) for store in owners if ledger.by_store[store]]
            if not ranges:
                continue
            first, last = min(start for start, _ in ranges), max(end for _, end in ranges)
            outer = [line for line in lines if not first <= line.day <= last and not line.claims]
            if outer:
                self._set_aside(outer, lines, ledger.claims_of(owners), first)

    def _set_aside(self, outer: list[Line], lines: list[Line], claims: list[Claim], first: int) -> None:
        """An amount that is claimed once and banked once is the same payment, whenever it came."""
        banked, claimed = Counter(line.cents for line in lines), Counter(claim.cents for claim in claims)
        for line in outer:
            if not banked[line.cents] == claimed[line.cents] == 1:
                line.aside = True
                (self._before if line.day < first else self._after).append(line)

    def admit(self) -> None:
        """Let in the lines set aside, but for the days on which paid-up stores have such lines too."""
        ledger = self._ledger
        paid_up = {store for store, own in enumerate(ledger.by_store) if own and not any(c.open for c in own)}
        for lines, sign in ((self._before, 1), (self._after, -1)):
            spare = [line for line in lines if line.left and paid_up.issuperset(self._paying(line))]
            showing = {store for line in spare for store in self._paying(line)}
            evident = spare and _EVIDENT_SHARE * len(showing) >= len(paid_up)
            limit = max(sign * line.day for line in spare) if evident else None
            for line in lines:
                line.aside = limit is not None and sign * line.day <= limit and not self._is_retry(line)

    def _paying(self, line: Line) -> list[int]:
        return [store for store in line.owners or () if self._ledger.by_store[store]]

    def _is_retry(self, line: Line) -> bool:
        """After a return, one line more than the usual may come, and before the next period's first."""
        claims = self._ledger.claims_of(line.owners or ())
        return any(c.history and c.open == line.left and 0 <= line.day - c.history[-1].day < 5 for c in claims)
