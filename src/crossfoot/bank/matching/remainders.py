"""What is left once every exact explanation is used: part payments, and what cannot be decided."""

from collections.abc import Sequence

from crossfoot.bank.days import CLEARING_DAYS, business_days_on
from crossfoot.bank.matching.combining import grouped, owed, stores_of
from crossfoot.bank.matching.ledger import Claim, Ledger, Line, doubt, spread
from crossfoot.bank.matching.naming import Phrases
from crossfoot.bank.matching.subsets import SMALL, Search

_BATCHES = Phrases("batches")
_BATCH_SHARE = 4  # Nameless credits of under one part in this many of what is missing are not its batch.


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
            claims = [claim for claim in claims if _is_instalment(line, claim, own)] if _one_store(claims) else []
            spread([line], claims[:1])


def _one_store(claims: Sequence[Claim]) -> bool:
    return len(stores_of(claims)) == 1


def _repeats(ledger: Ledger, line: Line) -> bool:
    """Whether a line has the very amount of a claim that is already paid, as a payment sent twice has."""
    claims = ledger.claims_of(line.owners or ())
    return not line.claims and any(not c.open and c.cents == line.cents and c.takes(line.day) for c in claims)


def _is_instalment(line: Line, claim: Claim, own: Sequence[Line]) -> bool:
    """A lone credit well before the stated date may be the last period's, and one after the period the next one's."""
    last = business_days_on(claim.end, CLEARING_DAYS).toordinal()
    if line.left > claim.open or line.day > max(last, claim.near[1]):
        return False
    return bool(claim.shares) or line.day > claim.due or sum(claim.wide[0] <= other.day <= last for other in own) > 1


def doubt_named(ledger: Ledger) -> None:
    """A store is not called unbanked while a credit that may be its own is unexplained."""
    for line in ledger.credits:
        if not line.left or line.aside or line.paid or line.contested:
            continue
        if line.owners:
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
    lines = [line for line in ledger.credits if line.left and line.owners is None and not line.contested]
    by_day = grouped(lines, lambda line: line.day)
    windows = grouped((claim for claim in ledger.claims if claim.open > 0), lambda claim: claim.near)
    for day, daily in by_day.items():
        pool = [claim for (first, last), claims in windows.items() if first <= day <= last for claim in claims]
        equals = grouped(pool, lambda claim: claim.open)
        for line in daily:
            doubt(equals.pop(line.left, ()), [line], "A credit has its amount, but seems to name somebody else.")
        batch_like = [line for line in daily if not line.suspect]
        total, largest = sum(line.left for line in batch_like), max((line.left for line in batch_like), default=0)
        inside = [claim for claim in pool if claim.open < largest]
        nearest = min(grouped(inside, lambda claim: claim.due).values(), key=owed, default=[])
        called_batch = any(_BATCHES.are_in(line.text) for line in batch_like)
        plausible = len(inside) > 2 or total <= owed(inside) if not called_batch else True
        if inside and plausible and (called_batch or _BATCH_SHARE * total >= min(owed(inside), 3 * owed(nearest))):
            reason = "A credit that names nobody could hold it, but no one choice of stores adds up to that credit."
            doubt(inside, sorted(batch_like, key=lambda line: -line.left), reason)
        elif len(inside) <= SMALL:
            for line in batch_like:
                if search.find([claim.open for claim in inside], line.left).positions:
                    doubt(inside, [line], "More than one choice of stores adds up to a credit that names nobody.")


def doubt_rivals(ledger: Ledger, search: Search, decided: set[Line]) -> None:
    """A credit that was given to some stores may add up for others too, which are still unpaid."""
    unpaid = [claim for claim in ledger.claims if claim.open == claim.cents and not claim.history]
    windows = grouped(unpaid, lambda claim: claim.near)
    unpaid_stores = stores_of(unpaid)
    near: dict[int, list[Claim]] = {}
    for line in ledger.credits:
        if not line.paid or line.left or line.claims or line in decided or len(line.paid) >= SMALL:
            continue
        if line.owners is not None and (len(line.owners) == 1 or line.owners.isdisjoint(unpaid_stores)):
            continue
        if line.owners is None and line.day not in near:
            near[line.day] = [
                c for (first, last), claims in windows.items() if first <= line.day <= last for c in claims
            ]
        pool = near[line.day] if line.owners is None else ledger.open_claims(line)
        if pool and len(pool) <= SMALL and all(len(claim.shares) == 1 for claim in line.paid):
            _doubt_other_choices(line, [c for c in pool if c.open == c.cents and not c.history], search)
    _doubt_twins(ledger, unpaid, decided)


def _doubt_other_choices(line: Line, pool: list[Claim], search: Search) -> None:
    paid = stores_of(line.paid)
    rivals = [claim for claim in pool if claim.store not in paid and claim.cents <= line.cents]
    if len(rivals) + len(line.paid) > SMALL or not (line.owners or search.affords(SMALL << min(len(rivals), 6))):
        return
    for rival in rivals:
        others = [claim for claim in (*line.paid, *rivals) if claim is not rival]
        found = search.find([claim.cents for claim in others], line.cents - rival.cents)
        if found.positions is not None:
            instead = [others[at] for at in found.positions]
            displaced = [claim for claim in line.paid if claim not in instead]
            doubt([rival, *displaced], [line], "More than one choice of stores adds up to the same credit.")


def _doubt_twins(ledger: Ledger, unpaid: Sequence[Claim], decided: set[Line]) -> None:
    """Two periods that claim the same payment cannot both have it, and nothing says which has."""
    for claim in unpaid:
        for twin in ledger.by_store[claim.store]:
            lines = [
                line for line, _ in twin.shares if line not in decided and (claim in line.claims or not line.claims)
            ]
            if lines and twin.period != claim.period and (twin.cents, twin.due) == (claim.cents, claim.due):
                doubt([claim, twin], lines, "Another period claims the same payment.")
