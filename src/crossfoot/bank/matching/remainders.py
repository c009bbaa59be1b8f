"""What is left once every exact explanation is used: part payments, and what cannot be decided."""

from collections import Counter
from collections.abc import Sequence

from crossfoot.bank.days import CLEARING_DAYS, business_days_on
from crossfoot.bank.matching.combining import grouped, owed, stores_of
from crossfoot.bank.matching.ledger import Claim, Ledger, Line, doubt, spread
from crossfoot.bank.matching.naming import Phrases
from crossfoot.bank.matching.subsets import SMALL, Search

_BATCHES = Phrases("batches")


def part_payments(ledger: Ledger) -> None:
    """Count a credit that can only be one store's, though its amount is not what the store's row says."""
    lines = [line for line in ledger.named() if not line.contested and not _repeats(ledger, line)]
    for line in lines:
        claims = [claim for claim in line.claims if claim.open > 0] or ledger.open_claims(line)
        if len(stores_of(claims)) == 1 or (claims and line.left >= owed(claims)):
            spread([line], claims)
    for own in grouped((line for line in lines if line.left and not line.paid), lambda line: line.owners).values():
        for line in reversed(own):
            claims = ledger.open_claims(line, wide=True)
            claims = (
                [claim for claim in claims if _is_instalment(ledger, line, claim, own)] if _one_store(claims) else []
            )
            spread([line], claims[:1])


def _one_store(claims: Sequence[Claim]) -> bool:
    return len(stores_of(claims)) == 1


def _repeats(ledger: Ledger, line: Line) -> bool:
    """Whether a line has the very amount of a claim that is already paid, as a payment sent twice has."""
    claims = ledger.claims_of(line.owners or ())
    return not line.claims and any(not c.open and c.cents == line.cents and c.takes(line.day) for c in claims)


def _is_instalment(ledger: Ledger, line: Line, claim: Claim, own: Sequence[Line]) -> bool:
    """A lone credit well before the stated date may be the last period's, and one after the period the next one's."""
    if line.left <= claim.open and any(
        c.cents == claim.cents and c.takes(line.day) for c in ledger.by_store[claim.store]
    ):
        return True  # Equal weekly fees are alike.
    last = business_days_on(claim.end, CLEARING_DAYS).toordinal()
    if line.left > claim.open or line.day > max(last, claim.near[1]):
        return False
    return bool(claim.shares) or line.day > claim.due or sum(claim.wide[0] <= other.day <= last for other in own) > 1


def doubt_named(ledger: Ledger) -> None:
    """A store is not called unbanked while a credit that may be its own is unexplained."""
    amounts = Counter(cents for cents, _ in {(claim.cents, claim.store) for claim in ledger.claims})
    for line in ledger.credits:
        if not line.left or line.aside or line.paid or line.contested:
            continue
        if line.owners:
            own = [c for c in ledger.claims_of(line.owners) if c.takes(line.day) and amounts[c.cents] > 1]
            by_amount = [c for c in own if line.left < c.cents and any(each.owners is None for each, _ in c.shares)]
            doubt(by_amount, [line], "A credit names it for less, so the nameless one of its amount may be another's.")
            near = ledger.open_claims(line)
            claims = near or [claim for claim in ledger.open_claims(line, wide=True) if _could_be_late(line, claim)]
            reason = "A credit names the franchisee, and no one choice of its stores adds up to it."
            doubt(
                claims,
                [line],
                reason if len(stores_of(claims)) > 1 else "A credit names it, but may be for something else.",
            )
        elif line.suspect and len(line.hint) <= 100:
            claims = [claim for claim in ledger.claims_of(line.hint) if claim.open > 0 and claim.takes(line.day)]
            doubt(claims, [line], "A credit for another amount may be naming it.")


def _could_be_late(line: Line, claim: Claim) -> bool:
    return line.day <= max(claim.due, claim.end.toordinal()) + 30


def doubt_nameless(ledger: Ledger, search: Search) -> None:
    """Nor while a credit that names nobody for certain could hold its payment."""
    lines = [line for line in ledger.unspent() if line.owners is None and not (line.contested or line.aside)]
    windows = grouped(ledger.claims, lambda claim: claim.near) if lines else {}
    for day, daily in grouped(lines, lambda line: line.day).items():
        due = [claim for (first, last), claims in windows.items() if first <= day <= last for claim in claims]
        pool = [claim for claim in due if claim.open > 0]
        equals = grouped(pool, lambda claim: claim.open)
        for line in daily:
            doubt(equals.pop(line.left, ()), [line], "A credit has its amount, but seems to name somebody else.")
        if plain := sorted((line for line in daily if not line.suspect), key=lambda line: -line.left):
            inside = [claim for claim in pool if claim.open < plain[0].left]
            if _could_hold(plain, inside, len(due), search):
                reason = "A credit that names nobody could hold it, but no one choice of stores adds up to that credit."
                doubt(inside, plain, reason)
    _doubt_sweeps(ledger, lines)


def _could_hold(lines: Sequence[Line], claims: Sequence[Claim], due: int, search: Search) -> bool:
    """Whether a day's nameless credits look like a batch of these claims. `due` counts the paid ones as well."""
    if not claims or any(_BATCHES.are_in(line.text) for line in lines):
        return bool(claims)
    total = sum(line.left for line in lines)
    groups = [claims, *grouped(claims, lambda claim: claim.due).values()]
    if any(len(group) > 1 and total <= owed(group) <= 2 * total for group in groups):
        return True
    if len(claims) > 2 and 2 * len(claims) > due:
        return True
    # Among many different amounts, some choice adds up to anything.
    amounts = [claim.open for claim in claims]
    return len(set(amounts)) <= SMALL and any(search.find(amounts, line.left).positions for line in lines[:SMALL])


def _doubt_sweeps(ledger: Ledger, lines: Sequence[Line]) -> None:
    """Most of a period's stores unpaid, and most of their money there in small nameless credits."""
    for claims in grouped(ledger.claims, lambda claim: claim.period).values() if lines else ():
        unpaid = [claim for claim in claims if claim.open > 0]
        first, last = min(claim.wide[0] for claim in claims), max(claim.near[1] for claim in claims)
        small = [line for line in lines if first <= line.day <= last]
        many = 2 * len(unpaid) > len(claims) and len(small) > 2 * len(unpaid) + 1
        if many and 2 * sum(line.left for line in small) >= owed(unpaid):
            doubt(unpaid, small, "Many credits name nobody, and some of them could add up to it.")
