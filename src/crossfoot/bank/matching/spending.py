"""Which debits pay which bills. It changes no figure: it only leaves the unmatched ones on both sides."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from crossfoot.bank.days import CLEARING_DAYS, business_days_on
from crossfoot.bank.matching.combining import grouped
from crossfoot.bank.matching.ledger import LATE_DAYS, Ledger, Line
from crossfoot.bank.matching.naming import Codes, Payers, code_of, split
from crossfoot.bank.matching.returns import is_return
from crossfoot.bank.matching.subsets import SMALL, Search

_EARLY_DAYS = 31


@dataclass(slots=True, eq=False)
class Bill:
    """Spend that the papers date from `start` to `end`. `cents` is negative for a vendor's credit."""

    id: str
    payee: str
    cents: int
    start: date
    end: date
    paid: bool = False

    def days_from(self, line: Line) -> int:
        return max(self.start.toordinal() - line.day, line.day - self.end.toordinal(), 0)

    def could_be(self, line: Line) -> bool:
        return self.start.toordinal() - _EARLY_DAYS <= line.day <= self.end.toordinal() + LATE_DAYS


def cancel_returned_payments(ledger: Ledger) -> None:
    """A payment of the fund's that came back pays no bill, and its return is no store's contribution."""
    debits = grouped(ledger.debits, lambda line: -line.cents)
    for credit in ledger.credits:
        if credit.cents in debits and not credit.owners and is_return(credit):
            earlier = [line for line in debits[credit.cents] if line.left and line.day <= credit.day]
            if earlier and not is_return(earlier[-1]):
                credit.left = earlier[-1].left = 0


def _settle(bills: Iterable[Bill], lines: Iterable[Line]) -> None:
    for bill in bills:
        bill.paid = True
    for line in lines:
        line.left = 0


class Spending:
    def __init__(self, ledger: Ledger, bills: Sequence[Bill], search: Search) -> None:
        self._search = search
        self._bills = [bill for bill in bills if bill.cents]
        payees = Payers((payee, payee) for payee in {bill.payee for bill in bills})
        ids = Codes((code, bill) for bill in bills if len(code := code_of(bill.id)) > 1)
        refunds = {-bill.cents for bill in bills if bill.cents < 0}
        self._lines = (
            [*ledger.debits, *(c for c in ledger.credits if not c.owners or c.cents in refunds)] if bills else []
        )
        self._payees: dict[Line, set[str]] = {}
        for line in self._lines:
            text = split(f"{line.text} {line.reference}")
            quoted = [bill for _, code in ids.find(text) for bill in ids.keys[code]]
            if quoted:
                self._pair(quoted, [line])
            if named := payees.find(text)[0] | {bill.payee for bill in quoted}:
                self._payees[line] = named

    @staticmethod
    def _pair(bills: Sequence[Bill], lines: Sequence[Line], *, near: bool = False) -> None:
        """Give each line the nearest bill of its amount."""
        waiting = {
            cents: list(grouped(equal, lambda bill: (bill.start, bill.end)).values())
            for cents, equal in grouped((bill for bill in bills if not bill.paid), lambda bill: -bill.cents).items()
        }
        for line in lines:
            fitting = [alike for alike in waiting.get(line.left, ()) if alike and alike[0].could_be(line)]
            if near:
                first, last = (business_days_on(line.date, days) for days in (-CLEARING_DAYS, CLEARING_DAYS))
                fitting = [alike for alike in fitting if alike[0].start <= last and first <= alike[0].end]
            if fitting:
                _settle([min(fitting, key=lambda alike: alike[0].days_from(line)).pop()], [line])

    def by_name(self) -> None:
        lines: dict[str, list[Line]] = {}
        for line, payees in self._payees.items():
            for payee in payees:
                lines.setdefault(payee, []).append(line)
        for payee, bills in grouped(self._bills, lambda bill: bill.payee).items():
            self._pair(bills, lines.get(payee, []))
            self._combine(bills, [line for line in lines.get(payee, ()) if line.cents < 0])
        for line in self._payees:
            if line.cents > 0 and line.owners is None:
                line.suspect = True

    def _combine(self, bills: Sequence[Bill], debits: Sequence[Line]) -> None:
        """One debit for several of a payee's bills, or several debits for one."""
        for line in debits if len(bills) <= SMALL**2 else ():
            pool = [bill for bill in bills if not bill.paid and bill.cents > 0 and bill.could_be(line)]
            if line.left and (found := self._search.find([bill.cents for bill in pool[:SMALL]], -line.left).positions):
                _settle((pool[at] for at in found), [line])
        for bill in bills if len(debits) <= SMALL**2 else ():
            parts = [line for line in debits if line.left and bill.could_be(line)][:SMALL]
            if not bill.paid and (found := self._search.find([-line.left for line in parts], bill.cents).positions):
                _settle([bill], (parts[at] for at in found))

    def by_amount(self) -> None:
        lines = (line for line in self._lines if line.left == line.cents and line not in self._payees)
        self._pair(self._bills, [line for line in lines if not line.owners and not line.contested], near=True)
