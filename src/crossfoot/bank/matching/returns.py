"""Money that went back: a return undoes its receipt, and a refund on the schedule is not taken for one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from crossfoot.bank.matching.combining import grouped, stores_of
from crossfoot.bank.matching.ledger import Claim, Ledger, Line, Stores, distance, doubt, pay
from crossfoot.bank.matching.naming import Phrases, split

RETURNS, FEES = Phrases("returns"), Phrases("fees")

RECENT_DAYS = 14
_RETURN_DAYS = 65  # An unauthorised debit can be returned for 60 days.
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
    """Returns that fit no receipt and yet follow one closely, as a day's returns booked in one sum do."""
    days = {line.day for line in ledger.credits if line.paid}
    questioned = {line for claim in ledger.claims for line in claim.candidates[:1]}
    return [
        line
        for line in ledger.debits
        if line.left and line.owners is None and line not in questioned
        if is_return(line) and not FEES.are_in(line.text)
        if any(line.day - back in days for back in range(RECENT_DAYS + 1))
    ]


@dataclass(frozen=True, slots=True)
class _Receipt:
    """What a return could undo: a whole credit, or one claim's share of it."""

    line: Line
    claims: tuple[Claim, ...]
    whole: bool

    @property
    def stores(self) -> Stores | None:
        return stores_of(self.claims) or self.line.owners


class Returns:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._debits = [line for line in ledger.debits if line.left and (line.owners or is_return(line))]
        amounts = {-line.cents for line in self._debits}
        self._credits = grouped((line for line in ledger.credits if line.cents in amounts), lambda line: line.cents)
        self._named: dict[tuple[int | None, int], list[Line]] = {}
        for line in (line for lines in self._credits.values() for line in lines):
            for store in line.owners or (None,):
                self._named.setdefault((store, line.cents), []).append(line)
        self._undone: set[Line] = set()

    def undo(self, *, last: bool = False) -> None:
        """Undo what the returns take back. The `last` time, one that fits several stores puts them in doubt."""
        waiting = [line for line in self._debits if line.left]
        amounts = {-line.cents for line in waiting if not line.owners}
        in_batches = grouped(
            (
                (cents, _Receipt(line, (claim,), False))
                for claim in (self._ledger.claims if amounts else ())
                for line, cents in claim.shares
                if cents in amounts and cents != line.cents
            ),
            lambda pair: pair[0],
        )
        undecided: set[tuple[int, str, int]] = set()
        for debit in waiting:
            if (alike := (debit.cents, debit.text, debit.day)) in undecided:
                continue
            shares = [receipt for _, receipt in in_batches.get(-debit.cents, ())]
            receipts = self._narrowed(debit, self._of_store(debit) if debit.owners else self._of_anyone(debit, shares))
            if chosen := self._choose(debit, receipts):
                self._take_back(chosen, debit)
            elif receipts:
                undecided.add(alike)
                if last:
                    reason = "A returned payment could be this store's or another's."
                    doubt((claim for receipt in receipts for claim in receipt.claims), [debit], reason)
            elif last and debit.owners and is_return(debit) and not FEES.are_in(debit.text):
                self._take_part(debit)
        self._ledger.reopened()

    def _of_store(self, debit: Line) -> list[_Receipt]:
        cents, owners = -debit.cents, debit.owners or frozenset()
        lines = [line for store in sorted(owners) for line in self._named.get((store, cents), ()) if not line.paid]
        shares = [(claim, *share) for claim in self._ledger.claims_of(owners) for share in claim.shares]
        lines += (line for _, line, _ in shares if line.cents == cents)
        receipts = [_Receipt(line, tuple(line.paid), True) for line in dict.fromkeys(lines)]
        receipts += (_Receipt(line, (claim,), False) for claim, line, share in shares if line.cents != share == cents)
        if (found := self._live(debit, receipts)) or not is_return(debit):
            return found
        spare = (line for line in self._named.get((None, cents), ()) if not line.paid)
        return self._live(debit, [_Receipt(line, (), True) for line in spare])

    def _of_anyone(self, debit: Line, shares: list[_Receipt]) -> list[_Receipt]:
        lines = self._credits.get(-debit.cents, ())
        if debit.owners is not None:  # It names an outsider, so only such a line can be its original.
            return self._live(debit, [_Receipt(line, (), True) for line in lines if line.owners == debit.owners])
        recent = [line for line in lines if 0 <= debit.day - line.day <= RECENT_DAYS]
        return self._live(debit, [*(_Receipt(line, tuple(line.paid), True) for line in recent or lines), *shares])

    def _live(self, debit: Line, receipts: list[_Receipt]) -> list[_Receipt]:
        return [
            receipt
            for receipt in receipts
            if 0 <= debit.day - receipt.line.day <= _RETURN_DAYS
            and receipt.line not in self._undone
            and (receipt.whole or any(line is receipt.line for line, _ in receipt.claims[0].shares))
        ]

    @staticmethod
    def _narrowed(debit: Line, receipts: list[_Receipt]) -> list[_Receipt]:
        numbers = {word for word in split(f"{debit.reference} {debit.text}") if len(word) > 3 and not word.isalpha()}
        tests: list[Callable[[_Receipt], object]] = [
            lambda receipt: debit.claims and set(receipt.claims).intersection(debit.claims),
            lambda receipt: numbers and numbers.intersection(split(receipt.line.reference)),
            lambda receipt: debit.hint and debit.hint.intersection(receipt.stores or ()),
            lambda receipt: debit.day - receipt.line.day <= RECENT_DAYS,
        ]
        for test in tests:
            receipts = (list(filter(test, receipts)) if len(receipts) > 1 else receipts) or receipts
        return receipts

    def _choose(self, debit: Line, receipts: Sequence[_Receipt]) -> _Receipt | None:
        """Among several stores, only a second payment of the amount tells whose the first was."""
        if len({receipt.stores for receipt in receipts}) > 1:
            spare = [receipt for receipt in receipts if not receipt.claims and not receipt.line.aside]
            receipts = spare or self._retried(debit, receipts)
        return max(receipts, key=lambda receipt: (receipt.line.day, not receipt.claims), default=None)

    def _retried(self, debit: Line, receipts: Sequence[_Receipt]) -> list[_Receipt]:
        for retry in self._credits.get(-debit.cents, ()):
            if retry.left == retry.cents and 0 <= retry.day - debit.day <= _RETRY_DAYS and not retry.aside:
                found = [each for each in receipts if retry.owners is None or retry.owners & stores_of(each.claims)]
                if found and (retry.owners is None or len({each.stores for each in found}) == 1):
                    return found
        return []

    def _take_back(self, receipt: _Receipt, debit: Line) -> None:
        line, debit.left = receipt.line, 0
        if receipt.whole:
            self._undone.add(line)
            line.left = 0
        for claim in dict.fromkeys(receipt.claims):
            _reopen(claim, line, debit, sum(cents for each, cents in claim.shares if each is line))
        if not receipt.claims and (stores := debit.owners or line.owners) and len(stores) == 1:
            for claim in sorted(self._ledger.claims_of(stores), key=lambda claim: distance(line.day, claim.due))[:1]:
                if claim.takes(line.day):
                    _reopen(claim, line, debit, 0)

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


def _reopen(claim: Claim, line: Line, debit: Line, cents: int) -> None:
    kept = sum(share for each, share in claim.shares if each is line) - cents
    claim.shares = [share for share in claim.shares if share[0] is not line] + [(line, kept)] * bool(kept)
    if not kept and claim in line.paid:
        line.paid.remove(claim)
    claim.open += cents
    claim.history += (line, debit)
    last = debit.day + _RETRY_DAYS
    claim.near, claim.wide = (claim.near[0], max(claim.near[1], last)), (claim.wide[0], max(claim.wide[1], last))
