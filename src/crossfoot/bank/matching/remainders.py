"""What is left once every exact explanation is used: part payments, and what cannot be decided."""

from collections import Counter
from collections.abc import Iterator, Sequence

from crossfoot.bank.days import CLEARING_DAYS, business_days_on
from crossfoot.bank.matching.combining import grouped, owed, stores_of
from crossfoot.bank.matching.ledger import CROWD, Claim, Ledger, Line, doubt, spread
from crossfoot.bank.matching.naming import Phrases
from crossfoot.bank.matching.subsets import SMALL, Search

_BATCHES = Phrases("batches")
_LATE_DAYS = 30


def part_payments(ledger: Ledger) -> None:
    """Count a credit that can only be one store's, though its amount is not what the store's row says."""
    lines = [line for line in _unsettled(ledger, ledger.named()) if not _repeats(ledger, line)]
    for line in lines:
        claims = [claim for claim in line.claims if claim.open > 0] or ledger.open_claims(line)
        if (len(stores_of(claims)) == 1 or line.left >= owed(claims)) and not _may_be_a_neighbours(
            ledger, line, claims
        ):
            spread([line], claims)
    for own in grouped((line for line in lines if not line.paid), lambda line: line.owners).values():
        for line in reversed(own):
            if len(stores_of(claims := ledger.open_claims(line, wide=True))) == 1:
                spread([line], [claim for claim in claims if _is_instalment(ledger, line, claim, own)][:1])


def _may_be_a_neighbours(ledger: Ledger, line: Line, claims: Sequence[Claim]) -> bool:
    """A credit of another amount may be the last period's or the next one's, unless it is one of a run of sweeps."""
    excess = line.left > owed(claims)

    def doubtful(claim: Claim) -> bool:
        if claim.paid_on:
            return line.day > claim.due + claim.turn and (ledger.recurring or line.date > claim.end)
        if line.date > claim.end:
            return ledger.recurring or bool(claim.history) or (excess and bool(claim.shares))
        return ledger.recurring and excess

    return not line.claims and all(len(claim.shares) < 2 and doubtful(claim) for claim in claims)


def _unsettled(ledger: Ledger, lines: Sequence[Line]) -> Iterator[Line]:
    """The lines that are not in a contest. Of a day's that could be any of a crowd's, the largest stands for all."""
    for daily in grouped((line for line in lines if not line.contested), lambda line: (line.owners, line.day)).values():
        crowded = len(daily) > 1 and len(stores_of(ledger.open_claims(daily[0]))) > CROWD
        yield from [max(daily, key=lambda line: line.left)] if crowded else daily


def _repeats(ledger: Ledger, line: Line) -> bool:
    """Whether a line has the very amount of a claim that is already paid, as a payment sent twice has."""
    claims = ledger.claims_of(line.owners or ())
    return not line.claims and any(c.cents == line.cents and not c.open and c.takes(line.day) for c in claims)


def _is_instalment(ledger: Ledger, line: Line, claim: Claim, own: Sequence[Line]) -> bool:
    """A lone credit well before the stated date may be the last period's, and one after the period the next one's."""
    if _may_be_a_neighbours(ledger, line, [claim]):
        return False
    if line.left <= claim.open and any(
        c.cents == claim.cents and c.takes(line.day) for c in ledger.by_store[claim.store]
    ):
        return True  # Equal weekly fees are alike.
    last = business_days_on(claim.end, CLEARING_DAYS).toordinal()
    if line.left > claim.open or line.day > max(last, claim.near[1]):
        return False
    if claim.paid_on and line.day < claim.due - claim.turn and len(claim.shares) < 2:
        return sum(claim.wide[0] <= other.day < claim.near[0] for other in own) > 1
    return bool(claim.shares) or line.day > claim.due or sum(claim.wide[0] <= other.day <= last for other in own) > 1


def doubt_named(ledger: Ledger) -> None:
    """A store is not called unbanked while a credit that may be its own is unexplained."""
    amounts = Counter(cents for cents, _ in {(claim.cents, claim.store) for claim in ledger.claims})
    nameless = [line for line in ledger.credits if line.owners is None]
    by_amount = grouped((c for line in nameless for c in line.paid if amounts[c.cents] > 1), lambda claim: claim.store)
    for line in _unsettled(ledger, [line for line in ledger.named() if not line.paid]):
        paid = (claim for store in by_amount.keys() & (line.owners or ()) for claim in by_amount[store])
        reason = "A credit names it for less, so the nameless one of its amount may be another store's."
        doubt((claim for claim in paid if line.left < claim.cents and claim.takes(line.day)), [line], reason)
        claims = ledger.open_claims(line) or [c for c in ledger.open_claims(line, True) if _could_be_late(line, c)]
        if len(stores_of(claims)) > 1:
            doubt(claims, [line], "A credit names the franchisee, and no one choice of its stores adds up to it.")
        else:
            doubt(claims, [line], "A credit names it, but may be for something else.")
    hinting = (line for line in ledger.unspent() if line.suspect and not line.aside)
    for (hint, day), lines in grouped(hinting, lambda line: (line.hint, line.day)).items():
        claims = [claim for claim in ledger.claims_of(hint) if claim.open > 0 and claim.takes(day)]
        doubt(claims, lines, "A credit for another amount may be naming it.")


def _could_be_late(line: Line, claim: Claim) -> bool:
    return line.day <= max(claim.due, claim.end.toordinal()) + _LATE_DAYS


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


def point_to_late_credits(ledger: Ledger, search: Search) -> None:
    """An amount alone proves nothing after the clearing days, but a person should see a credit that fills a gap."""
    short = [claim for claim in ledger.claims if claim.open > 0]
    unpaid = [claim for claim in short if not claim.doubt]
    spare = (line for line in ledger.unspent() if line.owners is None and not line.suspect) if unpaid else ()
    for daily in grouped(spare, lambda line: line.day).values():
        late = [claim for claim in unpaid if claim.near[1] < daily[0].day and _could_be_late(daily[0], claim)]
        equals = grouped(late, lambda claim: claim.open)
        # A batch can hold late payments together with others that are on time.
        pool = late + [claim for claim in short if claim.takes(daily[0].day)] if late and len(short) <= CROWD else late
        pool = pool if len(pool) <= SMALL else late
        for cents, lines in grouped(daily, lambda line: line.left).items():
            fitting = equals.get(cents, [])
            if not fitting and 0 < len(pool) <= SMALL and search.affords(SMALL << len(pool)):
                found = search.find([claim.open for claim in pool], cents).positions or ()
                fitting = [late[at] for at in found if at < len(late)]
            for claim in fitting:
                claim.candidates = claim.candidates or lines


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
