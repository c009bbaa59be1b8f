"""Matching what the papers claim was paid to a statement's lines, the strongest evidence first."""

from collections.abc import Iterable, Sequence

from crossfoot.bank.matching import combining, remainders
from crossfoot.bank.matching.identity import Directory
from crossfoot.bank.matching.ledger import Claim, Ledger, Line, distance, doubt, spread
from crossfoot.bank.matching.neighbours import Neighbours
from crossfoot.bank.matching.pairing import in_order, pair_off
from crossfoot.bank.matching.returns import Returns, settle_refunds
from crossfoot.bank.matching.rivals import doubt_rivals
from crossfoot.bank.matching.spending import Bill, Spending, cancel_returned_payments
from crossfoot.bank.matching.subsets import Search


def match(
    ledger: Ledger,
    bills: Sequence[Bill] = (),
    own_names: Iterable[str] = (),
    decided: Sequence[tuple[Line, Sequence[Claim]]] = (),
) -> None:
    """Fill in each claim's shares or its doubt. `decided` are lines that a person has given to a store's claims."""
    directory, search = Directory(ledger, own_names), Search()
    for line in (*ledger.credits, *ledger.debits):
        directory.identify(line)
    for line, claims in decided:
        spread([line], sorted(claims, key=lambda claim: (claim.open != line.left, distance(line.day, claim.due))))
    cancel_returned_payments(ledger)
    spending = Spending(ledger, bills, search)
    spending.by_name()
    settle_refunds(ledger)
    neighbours, returns = Neighbours(ledger), Returns(ledger)

    _exactly(ledger, search)
    for step in (
        returns.undo,
        neighbours.admit,
        lambda: combining.with_sister_stores(ledger, search),
        lambda: remainders.part_payments(ledger),
        lambda: returns.undo(last=True),
    ):
        before = _state(ledger)
        step()
        if _state(ledger) != before:
            _exactly(ledger, search)
    remainders.part_payments(ledger)

    for claims, lines in pair_off(ledger, ledger.named() + ledger.nameless(), wide=True):
        doubt(claims, lines, "Other stores claim the same amount, and there are too few such credits for them all.")
    spending.by_amount()
    remainders.doubt_named(ledger)
    remainders.doubt_nameless(ledger, search)
    doubt_rivals(ledger, search, {line for line, _ in decided})
    remainders.point_to_late_credits(ledger, search)


def _state(ledger: Ledger) -> tuple[int, int]:
    """It changes whenever a step leaves something new to match."""
    return sum(line.left for line in ledger.unspent() if not line.aside), sum(line.left for line in ledger.debits)


def _exactly(ledger: Ledger, search: Search) -> None:
    """Every explanation that holds to the cent: by reference, by name with amount, and by amount alone."""
    combining.by_reference(ledger.named())
    combining.one_of_each(ledger)
    in_order(ledger)
    for wide in (False, True):
        pair_off(ledger, (line for line in ledger.named() if len(line.owners or ()) == 1), wide=wide)
        pair_off(ledger, ledger.named(), wide=wide)
        combining.batches(ledger, ledger.named(), search, wide=wide)
        if not wide:
            combining.instalments(ledger, (line for line in ledger.unspent() if line.owners), search)
        combining.pools(ledger, ledger.named(), wide=wide)
    _by_hint(ledger, search)
    if ledger.nameless():
        pair_off(ledger, ledger.named() + ledger.nameless())
        combining.batches(ledger, ledger.nameless(), search)
        combining.late_batch(ledger)
        combining.pools(ledger, ledger.nameless())
        combining.instalments(ledger, ledger.named() + ledger.nameless(), search)


def _by_hint(ledger: Ledger, search: Search) -> None:
    """Part of a name, or a bare number, is enough where the amount agrees as well."""
    lines = [line for line in ledger.unspent() if line.owners is None and line.hint]
    for line in lines:
        line.owners = line.hint
    pair_off(ledger, lines)
    combining.batches(ledger, lines, search)
    combining.pools(ledger, [line for line in lines if line.left])
    for line in lines:
        if not line.paid:
            line.owners, line.contested = None, False
