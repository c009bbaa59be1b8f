"""One credit for several claims, several credits for one, and several for several, always to the cent."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from crossfoot.bank.days import CLEARING_DAYS, business_days_on
from crossfoot.bank.matching.ledger import CROWD, Claim, Ledger, Line, Stores, distance, spread
from crossfoot.bank.matching.subsets import SMALL, Search

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)

_LATE_PARTS_MAX = 4
_SHARED_LINES_MAX = 200  # Among more of one franchisee's lines, some always add up.


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def owed(claims: Iterable[Claim]) -> int:
    return sum(claim.open for claim in claims)


def stores_of(claims: Iterable[Claim]) -> Stores:
    return frozenset(claim.store for claim in claims)


def by_reference(lines: Iterable[Line]) -> None:
    """Pay the claims whose reference the lines quote, where the amounts agree."""
    for quoted, quoting in grouped((line for line in lines if line.claims), lambda line: line.claims).items():
        claims = [claim for claim in quoted if claim.open > 0]
        if sum(line.left for line in quoting) == owed(claims):
            if len(claims) == 1 or len(quoting) == 1:
                spread(quoting, claims)
        elif len(claims) == 1 == len(quoted) and (same := [line for line in quoting if line.left == claims[0].open]):
            spread(same[:1], claims)


def one_of_each(ledger: Ledger) -> None:
    """Pay one claim of each store that a line names, where those of one date add up to it."""
    for owners, lines in grouped(ledger.named(), lambda line: line.owners or frozenset()).items():
        claims = ledger.claims_of(owners) if len(owners) > 1 else []
        dates = grouped((claim for claim in claims if claim.open > 0), lambda claim: claim.due).values()
        totals = grouped((group for group in dates if stores_of(group) == owners), owed)
        for line in lines:
            fitting = [group for group in totals.get(line.left, ()) if group[0].open and group[0].takes(line.day)]
            spread([line], min(fitting, key=lambda group: distance(line.day, group[0].due), default=()))


def batches(ledger: Ledger, lines: Iterable[Line], search: Search, *, wide: bool = False) -> None:
    """Pay several claims from one line, where only one choice of stores fits."""
    smallest: dict[tuple[Stores | None, int], int] = {}
    for line in sorted(lines, key=lambda line: -line.left):
        if line.contested or line.left <= smallest.get((line.owners, line.day), 0):
            continue
        pool = ledger.open_claims(line, wide)
        affordable = len(pool) > 1 and (len(pool) <= CROWD or search.affords(len(pool)))
        smallest[line.owners, line.day] = min(claim.open for claim in pool) if affordable else line.left
        pool = [claim for claim in pool if claim.open < line.left] if affordable else []
        if owed(pool) >= line.left and (chosen := _choose(ledger, line, pool, search)):
            spread([line], chosen)


def late_batch(ledger: Ledger) -> None:
    """A nameless credit for all that a period still lacks is no coincidence, whatever dates the rows give."""
    lines = grouped(ledger.nameless(), lambda line: line.left)
    for claims in grouped((claim for claim in ledger.claims if claim.open > 0), lambda claim: claim.period).values():
        for line in lines.get(owed(claims), ()):
            if len({claim.open for claim in claims}) > 1 and all(claim.takes(line.day, wide=True) for claim in claims):
                spread([line], claims)


def _choose(ledger: Ledger, line: Line, pool: list[Claim], search: Search) -> list[Claim] | None:
    """Payments are batched by date, by the interval that they are for, or by franchisee, before any other way."""
    keys: list[Callable[[Claim], Hashable]] = [
        lambda claim: claim in line.claims,
        lambda claim: claim.due,
        lambda claim: (claim.period, claim.end),
        lambda claim: (ledger.accounts[claim.store].payer, claim.due),
        lambda claim: ledger.accounts[claim.store].payer,
    ]
    fitting = [group for key in keys for group in grouped(pool, key).values() if owed(group) == line.left]
    if fitting:
        return fitting[0] if len(set(map(stores_of, fitting))) == 1 else None
    # With weekly claims, the same stores stand in the pool for the weeks on either side.
    nearest = [claim for claim in pool if claim.due == pool[0].due]
    for claims in (nearest, pool) if len(nearest) < len(pool) and stores_of(nearest) == stores_of(pool) else (pool,):
        found = search.find([claim.open for claim in claims], line.left)
        if found.positions is not None:
            return [claims[at] for at in found.positions] if found.only or len(stores_of(claims)) == 1 else None
    return None


def pools(ledger: Ledger, lines: Iterable[Line], *, wide: bool = False) -> None:
    """Pay claims from lines that add up to them together, however the money was divided on the way."""
    for owners, own in grouped(lines, lambda line: line.owners).items():
        claims = [claim for claim in (ledger.claims if owners is None else ledger.claims_of(owners)) if claim.open > 0]
        windows = grouped(claims, lambda claim: claim.window(wide))
        for cluster in _clusters(windows):
            first, last = cluster[0][0], max(end for _, end in cluster)
            _tie(ledger, [line for line in own if first <= line.day <= last], [c for w in cluster for c in windows[w]])
        days = grouped(own, lambda line: line.day)
        for (first, last), group in sorted(windows.items()) if not wide and len(stores_of(claims)) > 1 else ():
            for day in sorted((day for day in days if first <= day <= last), key=lambda d: distance(d, group[0].due)):
                if not any(line.contested for line in days[day]):
                    _tie(ledger, days[day], group)


def _clusters(windows: Iterable[tuple[int, int]]) -> list[list[tuple[int, int]]]:
    clusters: list[list[tuple[int, int]]] = []
    reach = 0
    for window in sorted(windows):
        if window[0] > reach:
            clusters.append([])
        clusters[-1].append(window)
        reach = max(reach, window[1])
    return clusters


def _tie(ledger: Ledger, lines: Sequence[Line], claims: Sequence[Claim]) -> None:
    if len(lines) > 1 and sum(line.left for line in lines) == owed(claims):
        ledger.ties.append([claim for claim in claims if claim.open])
        spread(lines, claims)


def instalments(ledger: Ledger, lines: Iterable[Line], search: Search) -> None:
    """Pay one claim from several lines, such as a quarter's contribution swept week by week."""
    by_store: dict[int | None, list[Line]] = {}
    usable = [line for line in lines if not line.contested]
    sizes = Counter(line.owners for line in usable)
    for line in usable:
        if not line.owners or len(line.owners) == 1 or sizes[line.owners] <= _SHARED_LINES_MAX:
            for store in line.owners or (None,):
                by_store.setdefault(store, []).append(line)
    if not by_store:
        return
    nameless = grouped(by_store.get(None, ()), lambda line: line.day)
    waiting = [claim for claim in ledger.claims if claim.open > 0]
    equals = grouped(waiting, lambda claim: claim.open)
    near: dict[tuple[int, int], list[Line]] = {}
    for claim in waiting:
        if claim.near not in near:
            near[claim.near] = [line for day, daily in nameless.items() if claim.takes(day) for line in daily]
        own = [line for line in by_store.get(claim.store, ()) if 0 < line.left < claim.open]
        others = (
            [line for line in near[claim.near] if 0 < line.left < claim.open] if len(near[claim.near]) <= SMALL else []
        )
        if others and not search.affords(1 << len(others)):
            others = []
        chosen = _parts(claim, own, others, search) if len(own) + len(others) > 1 else None
        if chosen and not _has_rival(claim, chosen, equals[claim.open]):
            spread(chosen, [claim])


def _parts(claim: Claim, own: list[Line], nameless: list[Line], search: Search) -> list[Line] | None:
    last = max(claim.near[1], business_days_on(claim.end, CLEARING_DAYS).toordinal())
    first = min(claim.near[0], claim.start.toordinal())
    in_time = [line for line in own if first <= line.day <= last]
    late = [line for line in own if claim.takes(line.day, wide=True) and not line.aside]
    near = [line for line in own if claim.takes(line.day) and not line.aside]
    if run := _latest_run(near, claim.open) or _latest_run(in_time, claim.open):
        return run
    if len(late) > 2 and sum(line.left for line in late) == claim.open:
        return late
    choices = (near, in_time if len(in_time) <= SMALL else [], late if len(late) <= _LATE_PARTS_MAX else [])
    for lines in (*choices, near + nameless if nameless else []):
        found = search.find([line.left for line in lines], claim.open) if len(lines) > 1 else None
        if found and found.positions and (found.only or all(line.owners for line in lines)):
            return [lines[at] for at in found.positions]
    return None


def _latest_run(lines: Sequence[Line], cents: int) -> list[Line] | None:
    """The first sweep of a period often pays the last week of the one before, so the latest run is taken."""
    end, total = len(lines), 0
    for start in reversed(range(len(lines))):
        total += lines[start].left
        while total > cents:
            end -= 1
            total -= lines[end].left
        if total == cents:
            return list(lines[start:end])
    return None


def _has_rival(claim: Claim, lines: Sequence[Line], equals: Sequence[Claim]) -> bool:
    """Whether the same lines would pay another store's claim of the same amount."""
    if any(line.owners and len(line.owners) == 1 for line in lines):
        return False
    return any(
        rival.store != claim.store
        and rival.open == claim.open
        and all(rival.store in (line.owners or [rival.store]) for line in lines)
        and (all(rival.takes(line.day) for line in lines) or not all(claim.takes(line.day) for line in lines))
        for rival in equals
    )


def with_sister_stores(ledger: Ledger, search: Search) -> None:
    """A franchisee's payment for several stores may quote only one of them."""
    sisters = grouped(range(len(ledger.accounts)), lambda store: ledger.accounts[store].payer)
    for line in (line for line in ledger.named() if line.claims or len(line.owners or ()) == 1):
        quoted = ledger.open_claims(line)[:1]
        payer = quoted and ledger.accounts[quoted[0].store].payer
        # Twice a store's own fee is as likely two of its own payments.
        if payer and line.left > quoted[0].open and (line.claims or line.left % quoted[0].open):
            others = ledger.claims_of(set(sisters[payer]) - (line.owners or set()))
            pool = [claim for claim in others if claim.open > 0 and claim.takes(line.day)]
            found = search.find([claim.open for claim in pool], line.left - quoted[0].open)
            if found.positions and found.only:
                spread([line], [*quoted, *(pool[at] for at in found.positions)])
