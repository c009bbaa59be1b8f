"""Second thoughts: a line that does not single out its store may fit another store, which was left short."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

from crossfoot.bank.matching.combining import grouped, stores_of
from crossfoot.bank.matching.ledger import Claim, Ledger, Line, Stores, doubt
from crossfoot.bank.matching.subsets import SMALL, Search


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
    _doubt_twins(ledger, [claim for claim in unpaid if not claim.doubt], decided)
    _doubt_ties(ledger)
    _doubt_nameless_retries(ledger, decided)
    _doubt_equals(ledger, decided)
    _doubt_out_of_habit(ledger, decided)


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


def _doubt_ties(ledger: Ledger) -> None:
    for claims in ledger.ties:
        returns = [claim.history[-1] for claim in claims if claim.history and claim.open]
        if (
            len(stores_of(claims)) > 1
            and any(_is_open(line.owners) for line in returns)
            and any(c.shares for c in claims)
        ):
            doubt(claims, returns, "Several stores were paid together, and part of that money was returned.")


def _lines(claim: Claim) -> list[Line]:
    return [*(line for line, _ in claim.shares), *claim.history]


def _could_be(claim: Claim, decided: set[Line]) -> Stores | None:
    """The stores that all of a claim's lines could as well be from. None is any store."""
    stores: Stores | None = None
    for line in _lines(claim):
        if line in decided or line.claims:
            return frozenset((claim.store,))
        if line.owners:
            stores = line.owners if stores is None else stores & line.owners
    return stores


def _is_open(stores: Stores | None) -> bool:
    return stores is None or len(stores) > 1


def _doubt_equals(ledger: Ledger, decided: set[Line]) -> None:
    """Where stores claim one amount and their lines could be swapped, nothing says which of them is short."""
    short = [claim for claim in ledger.claims if claim.open or claim.doubt]
    amounts = {claim.cents for claim in short}
    equals = (claim for claim in ledger.claims if claim.cents in amounts and _lines(claim))
    swappable = grouped(equals, lambda claim: (claim.cents, _could_be(claim, decided)))
    sets = grouped((key for key in swappable if _is_open(key[1])), lambda key: key[0])
    payees = cache(lambda line: stores_of(line.paid))
    alike = grouped(short, lambda claim: (claim.cents, claim.near, claim.open, _could_be(claim, decided)))
    for (cents, _, _, could_be), claims in alike.items():
        by_store = grouped(claims, lambda claim: claim.store)
        for key in sets.get(cents, ()) if _is_open(could_be) else ():
            stores = frozenset(by_store) if key[1] is None else key[1].intersection(by_store)
            asking = [claim for store in sorted(stores) for claim in by_store[store]]
            for other in swappable[key] if asking else ():
                if other.store in (could_be or [other.store]) and _swaps(other, asking[0], stores, payees):
                    reason = "Another store claims the same amount, and the lines do not say which of them paid."
                    doubt([other] if asking[0].doubt and asking[-1].doubt else [other, *asking], _lines(other), reason)


def _swaps(other: Claim, short: Claim, stores: Stores, payees: Callable[[Line], Stores]) -> bool:
    """Whether the lines of `other` could be those of `short`, which stands for the like claims of `stores`."""
    if stores == {other.store} or (other.open == short.open and not short.doubt):
        return False
    # Another week's batch that holds a payment of each of these stores cannot hold this one too.
    return other.due == short.due or all(
        short.takes(line.day) and not (len(line.paid) > 1 and stores <= payees(line)) for line in _lines(other)
    )


def _doubt_out_of_habit(ledger: Ledger, decided: set[Line]) -> None:
    """A franchisee whose credits name it is not proved by a nameless fee while another store's equal one is missing."""
    missing = grouped((claim for claim in ledger.claims if claim.open > 0), lambda claim: claim.cents)
    first_due = {cents: claims[0].due for cents, claims in missing.items()}
    fees = [
        line
        for line in ledger.credits
        if line.owners is None and line.paid and line not in decided and first_due.get(line.cents, line.day) < line.day
    ]
    payers = [account.payer or account.id for account in ledger.accounts]
    named: Counter[str] = Counter()
    for owners, lines in grouped(ledger.credits if fees else (), lambda line: line.owners).items():
        named.update({payers[store]: len(lines) for store in owners or ()})
    for line in fees:
        claim = line.paid[0]
        if named[payers[claim.store]] > 1 and any(other.store != claim.store for other in missing[line.cents]):
            doubt([claim], [line], "Its other credits name it, so this nameless one may be another store's, come late.")


def _doubt_nameless_retries(ledger: Ledger, decided: set[Line]) -> None:
    """A retry comes by the way that the payment came, so a named one is not made good by anybody's flat fee."""
    retried = [claim for claim in ledger.claims if claim.history and claim.history[0].owners and not claim.open]
    stores = grouped(ledger.claims if retried else (), lambda claim: claim.cents)
    for claim in retried:
        lines = [line for line, _ in claim.shares if line.owners is None and line not in decided]
        if lines and any(other.store != claim.store for other in stores[claim.cents]):
            doubt([claim], lines, "Its payment was returned, and the nameless credit after it may be another store's.")
