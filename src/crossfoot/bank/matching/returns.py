"""Money that went back: a return undoes its receipt, and a refund on the schedule is not taken for one."""

from collections.abc import Iterable, Sequence

from crossfoot.bank.matching.combining import grouped, stores_of
from crossfoot.bank.matching.ledger import Claim, Ledger, Line, distance, doubt, pay
from crossfoot.bank.matching.naming import Phrases
from crossfoot.bank.matching.originals import RECENT_DAYS, Original, Originals

RETURNS, FEES = Phrases("returns"), Phrases("fees")

_RETRY_DAYS = 21


def is_return(line: Line) -> bool:
    return line.reversal or RETURNS.are_in(line.text)


def settle_refunds(ledger: Ledger) -> None:
    """A negative remittance is a debit on the statement or, where there is none, corrects another remittance."""
    debits = grouped(ledger.debits, lambda line: line.cents)
    for refund in ledger.refunds:
        fitting = [
            line
            for line in debits.get(refund.cents, ())
            if line.left
            and refund.takes(line.day, wide=bool(line.owners))
            and (line.owners is None or refund.store in line.owners)
        ]
        if fitting:
            pay(refund, min(fitting, key=lambda line: distance(line.day, refund.due)), refund.cents)
        others = [claim for claim in ledger.by_store[refund.store] if claim.period == refund.period]
        for claim in sorted(others, key=lambda claim: (claim.open != -refund.open, distance(refund.due, claim.due))):
            cents = min(claim.open, -refund.open)
            claim.open, claim.offset = claim.open - cents, claim.offset + cents
            refund.open, refund.offset = refund.open + cents, refund.offset - cents


def unexplained_returns(ledger: Ledger) -> list[Line]:
    """Returns that fit no receipt and yet follow one closely, as a day's returns booked in one sum do.

    A return's fee is none, unless it is so large that it could hold the payment too.
    """
    returns = [line for line in ledger.debits if line.left and line.owners is None and is_return(line)]
    if not returns:
        return []
    days = grouped((line for line in ledger.credits if line.paid), lambda line: line.day)
    smallest = {day: min(line.cents for line in lines) for day, lines in days.items()}
    questioned = {line for claim in ledger.claims for line in claim.candidates[:1]}
    return [
        line
        for line in returns
        if line not in questioned
        if (recent := [smallest[day] for day in range(line.day - RECENT_DAYS, line.day + 1) if day in smallest])
        if -line.left > min(recent) or not FEES.are_in(line.text)
    ]


class Returns:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._debits = [line for line in ledger.debits if line.left and (line.owners or is_return(line))]
        self._undone: set[Line] = set()

    def undo(self, *, last: bool = False) -> None:
        """Undo what the returns take back. The `last` time, one that fits several stores puts them in doubt."""
        waiting = [line for line in self._debits if line.left]
        originals = Originals(self._ledger, {-line.cents for line in waiting}, self._undone)
        undecided: set[object] = set()
        for debit in waiting:
            quoted = originals.quoted_by(debit)
            if (alike := (debit.cents, debit.owners, debit.hint, debit.day, tuple(quoted))) in undecided:
                continue
            found = quoted or originals.before(debit, any_spare=is_return(debit))
            if chosen := _choose(debit, found, originals):
                self._take_back(chosen, debit)
            elif found:
                undecided.add(alike)
                if last:
                    reason = "A returned payment could be this store's or another's."
                    doubt((claim for original in found for claim in original.claims), [debit], reason)
            elif last and debit.owners and is_return(debit) and not FEES.are_in(debit.text):
                self._take_part(debit)
        self._ledger.reopened()

    def _take_back(self, original: Original, debit: Line) -> None:
        line, debit.left = original.line, 0
        if original.whole:
            self._undone.add(line)
            line.left = 0
        for claim in dict.fromkeys(original.claims):
            _reopen(claim, line, debit, sum(cents for each, cents in claim.shares if each is line))
        if not original.claims and (stores := debit.owners or line.owners) and len(stores) == 1:
            for claim in sorted(self._ledger.claims_of(stores), key=lambda claim: distance(line.day, claim.due))[:1]:
                if claim.takes(line.day):
                    _reopen(claim, line, debit, 0)
        elif not original.claims:
            for claim in self._ledger.open_claims(line):
                if claim.open == original.cents:
                    _await_retry(claim, debit)

    def _take_part(self, debit: Line) -> None:
        """A return that names a store but is for no amount that the store paid."""
        claims = self._ledger.claims_of(debit.owners or ())
        shares = [(c, *share) for c in claims for share in c.shares if 0 <= debit.day - share[0].day <= RECENT_DAYS]
        larger = [(claim, line) for claim, line, cents in shares if cents > -debit.cents]
        if larger and len(stores_of(claim for claim, _, _ in shares)) == 1:
            _reopen(*max(larger, key=lambda pair: pair[1].day), debit, -debit.cents)
            debit.left = 0
        else:
            doubt((claim for claim, _, _ in shares), [debit], "A return names it, but for another amount.")


def _choose(debit: Line, found: Sequence[Original], originals: Originals) -> Original | None:
    """Among several stores, only a second payment of the amount tells whose the first was."""
    if len({each.stores for each in found}) > 1:
        spare = [each for each in found if not (each.claims or each.line.aside or each.line.contested)]
        found = spare or _retried(found, originals.spare_after(debit, _RETRY_DAYS))
    return max(found, key=lambda each: (each.line.day, not each.claims), default=None)


def _retried(found: Sequence[Original], retries: Iterable[Line]) -> Sequence[Original]:
    for owners in dict.fromkeys(retry.owners for retry in retries):
        if owners is None:
            if not any(each.line.owners for each in found):  # A retry comes by the way that the payment came.
                return found
            continue
        same = [each for each in found if each.stores and not owners.isdisjoint(each.stores)]
        if len({each.stores for each in same}) == 1:
            return same
    return []


def _reopen(claim: Claim, line: Line, debit: Line, cents: int) -> None:
    kept = sum(share for each, share in claim.shares if each is line) - cents
    claim.shares = [share for share in claim.shares if share[0] is not line] + [(line, kept)] * bool(kept)
    if not kept and claim in line.paid:
        line.paid.remove(claim)
    claim.open += cents
    claim.history += (line, debit)
    _await_retry(claim, debit)


def _await_retry(claim: Claim, debit: Line) -> None:
    last = debit.day + _RETRY_DAYS
    claim.near, claim.wide = (claim.near[0], max(claim.near[1], last)), (claim.wide[0], max(claim.wide[1], last))
