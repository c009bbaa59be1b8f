"""What each store owes the fund, carried from period to period."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from crossfoot.core.money import money
from crossfoot.fund.chain import Break
from crossfoot.fund.reading.cells import store_key
from crossfoot.fund.result import PeriodResult, StoreResult


@dataclass(frozen=True, slots=True)
class Arrears:
    """opening + unexplained + required - received = closing. A store that has paid ahead is below zero."""

    opening_arrears_cents: int
    unexplained_cents: int
    required_cents: int
    received_cents: int
    closing_arrears_cents: int


@dataclass(frozen=True, slots=True)
class PeriodArrears(Arrears):
    period: str


@dataclass(frozen=True, slots=True)
class StoreArrears(Arrears):
    """`franchisee` is the latest one named, and `estimate` says that some of what was required is one."""

    store: str
    franchisee: str
    estimate: bool
    periods: tuple[PeriodArrears, ...]


def carry_arrears(periods: Iterable[PeriodResult]) -> tuple[tuple[StoreArrears, ...], list[Break]]:
    """`periods` are in order of date. A store's first opens at the arrears that it states, or else at zero."""
    stores: dict[str, StoreArrears] = {}
    breaks = []
    for result in periods:
        for store in result.stores:
            key, opening = store_key(store.store), store.opening_arrears_cents or 0
            before = stores.get(key) or StoreArrears(opening, 0, 0, 0, opening, store.store, "", False, ())
            stores[key] = after = _carried(before, store, result.id)
            if difference := after.periods[-1].unexplained_cents:
                carried, stated = (money(c, result.currency) for c in (before.closing_arrears_cents, opening))
                reason = f"{before.store} carries arrears of {carried} into {result.id}, which states {stated}."
                breaks.append(Break("arrears", result.id, reason, difference, before.store))
    return tuple(stores.values()), breaks


def _carried(before: StoreArrears, store: StoreResult, period: str) -> StoreArrears:
    carried = before.closing_arrears_cents
    unexplained = 0 if store.opening_arrears_cents is None else store.opening_arrears_cents - carried
    closing = carried + unexplained + store.difference_cents
    step = PeriodArrears(carried, unexplained, store.required_cents, store.received_cents, closing, period)
    return replace(
        before,
        unexplained_cents=before.unexplained_cents + unexplained,
        required_cents=before.required_cents + store.required_cents,
        received_cents=before.received_cents + store.received_cents,
        closing_arrears_cents=closing,
        franchisee=store.franchisee or before.franchisee,
        estimate=before.estimate or any(working.estimate for working in store.working),
        periods=(*before.periods, step),
    )
