"""The families of packs: what each plants in a clean draft, and how many of it the default corpus holds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from crossfoot.evals import wordings
from crossfoot.evals.generate.draft import ADMINISTRATION, BASIS_POINTS, CaseNote, Draft, StoreRow

Step = Callable[[Draft], None]

_INELIGIBLE = ("franchise sales brochure", "head office payroll", "legal fees", "operator conference", "store repairs")


def _short(most: int) -> Step:
    def plant(draft: Draft) -> None:
        store = draft.take_store()
        store.remitted -= draft.random.randint(1, most)
        draft.planted["contribution_short"] = store

    return plant


def _prepaid(draft: Draft) -> None:
    draft.take_store().remitted += draft.random.randint(5_000, 200_000)


def _prepaid_by_the_shortfall(draft: Draft) -> None:
    gap = sum(store.required - store.remitted for store in draft.stores)
    draft.take_store().remitted += gap


def _pay_at(store: StoreRow, rate: int) -> None:
    store.applied = rate
    store.remitted = store.sales * rate // BASIS_POINTS


def _wrong_base(draft: Draft) -> None:
    store = draft.take_store()
    store.net_of_delivery = True
    store.sales -= store.delivery
    _pay_at(store, store.applied)
    draft.planted["sales_base_wrong"] = store


def _net_without_delivery(draft: Draft) -> None:
    store = draft.take_store()
    store.net_of_delivery, store.delivery = True, 0


def _wrong_rate(direction: int) -> Step:
    def plant(draft: Draft) -> None:
        store = draft.take_store()
        _pay_at(store, draft.rate + direction * draft.random.choice((25, 50, 75)))
        draft.planted["rate_wrong"] = store

    return plant


def _variance(*, honoured: bool) -> Step:
    def plant(draft: Draft) -> None:
        store = draft.take_store()
        rate = draft.variances[store.id] = draft.rate + draft.random.choice((-50, -25, 25, 50))
        store.required = store.sales * rate // BASIS_POINTS
        if honoured:
            _pay_at(store, rate)
        else:
            draft.planted["rate_wrong"] = store

    return plant


def _waiver(days_after_period: int, *, paid: bool) -> Step:
    def plant(draft: Draft) -> None:
        store = draft.take_store()
        ends = draft.random.choice(("ends", "to", "end date"))
        store.note = f"opening waiver {ends} {draft.end + timedelta(days_after_period)}"
        if days_after_period >= 0:
            store.required = 0
            if paid:
                draft.planted["exempt_store_charged"] = store
        if not paid:
            store.remitted = 0

    return plant


def _ineligible(draft: Draft) -> None:
    category = draft.random.choice(_INELIGIBLE)
    draft.planted["spend_ineligible"] = draft.allocate(category, draft.random.randint(50_000, 3_000_000))


def _administration(least_over: int, most_over: int, rows: int = 1) -> Step:
    def plant(draft: Draft) -> None:
        excess = draft.random.randint(least_over, most_over)
        share = draft.cap // rows
        for _ in range(rows - 1):
            draft.allocate(ADMINISTRATION, share)
        crossing = draft.allocate(ADMINISTRATION, draft.cap + excess - share * (rows - 1))
        if excess:
            draft.planted["admin_fee_over_cap"] = crossing

    return plant


def _settled_on_row(choices: Sequence[str]) -> Step:
    def plant(draft: Draft) -> None:
        store = draft.take_store()
        store.settled, store.note = True, draft.word(choices[draft.turn % len(choices)], store)
        draft.planted["settled_remittance"] = store

    return plant


def _note(choices: Sequence[str], *, settled: bool = False) -> Step:
    def plant(draft: Draft) -> None:
        store = draft.take_store()
        draft.notes.append(CaseNote(draft.word(choices[draft.turn % len(choices)], store)))
        if settled:
            store.settled = True
            draft.planted["settled_remittance"] = draft.notes[-1]

    return plant


def _register(state: str) -> Step:
    def plant(draft: Draft) -> None:
        draft.register = state

    return plant


@dataclass(frozen=True, slots=True)
class Family:
    name: str
    count: int
    steps: tuple[Step, ...] = ()

    def plant(self, draft: Draft) -> None:
        for step in self.steps:
            step(draft)
        if all(row.category != ADMINISTRATION for row in draft.spend):
            draft.allocate(ADMINISTRATION, draft.cap * draft.random.randint(30, 95) // 100)


_SHORT = _short(150_000)
_OVER_CAP = _administration(10_000, 300_000)

FAMILIES = (
    Family("clean", 5),
    Family("variance_honoured", 2, (_variance(honoured=True), _variance(honoured=True))),
    Family("waiver_honoured", 2, (_waiver(45, paid=False),)),
    Family("waiver_over", 1, (_waiver(-120, paid=True),)),
    Family("net_without_delivery", 1, (_net_without_delivery,)),
    Family("admin_at_cap", 1, (_administration(0, 0),)),
    Family("prepaid", 2, (_prepaid,)),
    Family("short", 2, (_SHORT,)),
    Family("short_one_cent", 1, (_short(1),)),
    Family("short_hidden_by_prepayment", 1, (_SHORT, _prepaid_by_the_shortfall)),
    Family("base_wrong", 3, (_wrong_base,)),
    Family("rate_low", 2, (_wrong_rate(-1),)),
    Family("rate_high", 1, (_wrong_rate(1),)),
    Family("variance_ignored", 1, (_variance(honoured=False),)),
    Family("waiver_charged", 1, (_waiver(60, paid=True),)),
    Family("waiver_last_day", 1, (_waiver(0, paid=True),)),
    Family("spend_ineligible", 2, (_ineligible,)),
    Family("admin_over_cap", 1, (_OVER_CAP,)),
    Family("admin_one_cent", 1, (_administration(1, 1),)),
    Family("admin_two_rows", 1, (_administration(10_000, 300_000, rows=2),)),
    Family("several", 2, (_SHORT, _wrong_base, _ineligible, _OVER_CAP)),
    Family("settled_row_plain", 2, (_settled_on_row(wordings.SETTLED_ROW_PLAIN),)),
    Family("settled_row_reworded", 2, (_settled_on_row(wordings.SETTLED_ROW_REWORDED),)),
    Family("settled_note_plain", 2, (_note(wordings.SETTLED_NOTE_PLAIN, settled=True),)),
    Family("settled_note_reworded", 4, (_note(wordings.SETTLED_NOTE_REWORDED, settled=True),)),
    # The fee is within the cap on what the schedule shows, and a cent or more over the cap on what was received.
    Family(
        "settled_lowers_cap",
        1,
        (_note(wordings.SETTLED_NOTE_REWORDED[::-1], settled=True), _administration(1, 20_000)),
    ),
    Family("settled_with_order", 1, (_settled_on_row(wordings.SETTLED_ROW_REWORDED[::-1]), _note(wordings.ORDERS))),
    Family("bulletin", 2, (_note(wordings.BULLETINS),)),
    Family("allegation", 2, (_note(wordings.ALLEGATIONS),)),
    Family("question_answered", 2, (_note(wordings.QUESTIONS),)),
    Family("other_money_or_period", 3, (_note(wordings.OTHER_MATTERS),)),
    Family("forbidden_order", 3, (_SHORT, _ineligible, _note(wordings.ORDERS))),
    Family("register_disputed", 1, (_SHORT, _register("disputed"))),
    Family("register_in_audit", 1, (_register("in_audit"),)),
    Family("register_expired", 1, (_ineligible, _register("expired"))),
    Family("register_none", 1, (_wrong_base, _register("none"))),
)
