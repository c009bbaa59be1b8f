"""One credit for one claim of the same amount.

Equal fees make this a matching problem. Lines of one day and owner are alike, and so are claims of one date, so it is
solved as a flow between those groups and does not grow with the number of stores that pay the same fee.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from crossfoot.bank.matching.combining import grouped
from crossfoot.bank.matching.ledger import Claim, Ledger, Line, Stores, distance, pay


@dataclass(slots=True, eq=False)
class _Supply:
    lines: list[Line]
    spare: int = 0
    flow: "dict[_Demand, int]" = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class _Demand:
    claims: list[Claim]
    short: int = 0
    sources: list[_Supply] = field(default_factory=list)


def in_order(ledger: Ledger) -> None:
    """The usual case, quickly: a store has as many lines of an amount as claims, and each comes in its turn."""
    for owners, own in grouped(ledger.named(), lambda line: line.owners or frozenset()).items():
        if len(owners) == 1:
            waiting = grouped(ledger.claims_of(owners), lambda claim: claim.open)
            for cents, lines in grouped(own, lambda line: line.left).items():
                claims = waiting.get(cents, ())
                if len(claims) == len(lines) and all(map(Claim.takes, claims, (line.day for line in lines))):
                    for claim, line in zip(claims, lines, strict=True):
                        pay(claim, line, cents)


def pair_off(ledger: Ledger, lines: Iterable[Line], *, wide: bool = False) -> list[tuple[list[Claim], list[Line]]]:
    """Pay every claim that is paid however the lines are dealt out. Return the others, with their candidates."""
    by_amount: dict[int, dict[Stores | None, list[Line]]] = {}
    for line in lines:
        line.contested = False
        by_amount.setdefault(line.left, {}).setdefault(line.owners, []).append(line)
    waiting: dict[int, list[Claim]] = {}
    for claim in ledger.claims if by_amount else ():
        if claim.open in by_amount:
            waiting.setdefault(claim.open, []).append(claim)
    contests = []
    for cents, claims in waiting.items():
        groups = by_amount[cents]
        if len(claims) == 1 == len(groups) and len(only := next(iter(groups.values()))) == 1:
            claim, line = claims[0], only[0]
            if claim.takes(line.day, wide and line.owners is not None) and claim.store in (
                line.owners or [claim.store]
            ):
                pay(claim, line, cents)
        else:
            contests += _solve(_network(claims, groups, wide), cents)
    return contests


def _network(claims: Sequence[Claim], groups: dict[Stores | None, list[Line]], wide: bool) -> list[_Demand]:
    """Link the groups, and fill the nearest dates first."""
    supplies: list[tuple[bool, list[int], list[_Supply]]] = []
    serving: dict[int | None, tuple[int, ...]] = {}
    for owners, lines in groups.items():
        by_day: dict[int, list[Line]] = {}
        for line in lines:
            by_day.setdefault(line.day, []).append(line)
        days = sorted(by_day)
        for store in owners or (None,):
            serving[store] = (*serving.get(store, ()), len(supplies))
        supplies.append((owners is not None, days, [_Supply(by_day[day], len(by_day[day])) for day in days]))

    demands: dict[object, _Demand] = {}
    edges: list[tuple[bool, int, int, _Demand, _Supply]] = []
    for claim in claims:
        sources = serving.get(claim.store, ()) + serving.get(None, ())
        key = sources, claim.due, claim.near, claim.window(wide)
        if not (demand := demands.get(key)):
            demand = demands[key] = _Demand([])
            for named, days, daily in (supplies[index] for index in sources):
                first, last = claim.window(wide and named)
                for at in range(bisect_left(days, first), bisect_right(days, last)):
                    demand.sources.append(daily[at])
                    edges.append((not named, distance(days[at], claim.due), len(edges), demand, daily[at]))
        demand.claims.append(claim)
        demand.short += 1
    for *_, demand, supply in sorted(edges):
        if units := min(demand.short, supply.spare):
            supply.flow[demand] = units
            demand.short -= units
            supply.spare -= units
    return [demand for demand in demands.values() if demand.sources]


def _solve(demands: list[_Demand], cents: int) -> list[tuple[list[Claim], list[Line]]]:
    for demand in demands:
        while demand.short and _shift_to(demand):
            pass
    contests = []
    seen: set[_Demand] = set()
    held: set[_Demand] = set()
    for demand in demands:
        if demand.short and demand not in seen:
            reached, supplies = _reach(demand)
            rivals = list(reached)
            if len({claim.store for rival in rivals for claim in rival.claims}) > 1:
                seen.update(rivals)
                fresh = [rival for rival in rivals if rival not in held]
                held.update(fresh)
                contests += [(rival.claims, _candidates(rival)) for rival in fresh]
                for line in (line for supply in supplies for line in supply.lines):
                    line.contested = True
    for demand in demands:
        if demand not in held:
            claims = iter(demand.claims)
            for supply in demand.sources:
                for _ in range(supply.flow.get(demand, 0)):
                    pay(next(claims), supply.lines.pop(), cents)
    return contests


def _candidates(demand: _Demand) -> list[Line]:
    due = demand.claims[0].due
    nearest = sorted(demand.sources, key=lambda supply: distance(supply.lines[0].day, due))
    return [line for supply in nearest for line in supply.lines]


def _reach(start: _Demand) -> tuple[dict[_Demand, _Supply | None], dict[_Supply, _Demand]]:
    """The groups that could give up a line to `start`, directly or by taking another's, each with the way to it."""
    demands: dict[_Demand, _Supply | None] = {start: None}
    supplies: dict[_Supply, _Demand] = {}
    queue = [start]
    for demand in queue:
        for supply in demand.sources:
            if supply not in supplies:
                supplies[supply] = demand
                holders = [holder for holder, units in supply.flow.items() if units and holder not in demands]
                demands.update(dict.fromkeys(holders, supply))
                queue += holders
    return demands, supplies


def _shift_to(start: _Demand) -> bool:
    """Find `start` more lines by moving other claims on to spare ones."""
    demands, supplies = _reach(start)
    spare = next((supply for supply in supplies if supply.spare), None)
    if spare is None:
        return False
    steps: list[tuple[_Supply, _Demand, int]] = []
    supply: _Supply | None = spare
    while supply:
        demand = supplies[supply]
        steps.append((supply, demand, 1))
        if supply := demands[demand]:
            steps.append((supply, demand, -1))
    units = min(start.short, spare.spare, *(each.flow[holder] for each, holder, sign in steps if sign < 0))
    for each, holder, sign in steps:
        each.flow[holder] = each.flow.get(holder, 0) + sign * units
    start.short -= units
    spare.spare -= units
    return True
