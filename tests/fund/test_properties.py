import tempfile
from dataclasses import dataclass
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from crossfoot.fund import check
from tests.fund import HEADINGS, NO_SPEND, as_csv, checked, found, pack_text, write_folder, write_workbook

NOTES = {
    "plain": "received 2026-06-12 by ACH",
    "waived": "opening waiver ends 2026-09-30",
    "settled": "settled against the remodel credit owed to the store",
}


@dataclass
class Store:
    sales: int
    delivery: int
    net: bool
    applied_points: int
    contracted_points: int
    paid: int
    note: str

    @property
    def required(self):
        return (
            0 if self.note == "waived" else (self.sales + self.delivery * self.net) * self.contracted_points // 10_000
        )

    @property
    def received(self):
        return 0 if self.note == "settled" else self.paid


@st.composite
def stores(draw):
    sales, applied = draw(st.integers(0, 10**10)), draw(st.sampled_from([300, 300, 275, 425]))
    paid = max(sales * applied // 10_000 + draw(st.sampled_from([0, 0, -1, 1, -50_000, 12_345])), 0)
    contracted, note = draw(st.sampled_from([300, 300, 275])), draw(st.sampled_from(["plain", *NOTES]))
    return Store(sales, draw(st.integers(0, 10**7)), draw(st.booleans()), applied, contracted, paid, note)


spend = st.tuples(st.sampled_from(["media placement", "fund administration", "golf day"]), st.integers(1, 10**8))
periods = st.tuples(st.lists(stores(), min_size=1, max_size=6), st.lists(spend, max_size=4))


def amount(cents):
    return f"{cents // 100}.{cents % 100:02}"


def rows_of(period):
    store_rows = [
        (
            *(f"S-{n}", f"Owner {chr(65 + n)} Inc", f"{amount(s.applied_points)}%", amount(s.sales)),
            *(f"{'net' if s.net else 'gross'} of delivery", amount(s.delivery), amount(s.paid), NOTES[s.note]),
        )
        for n, s in enumerate(period[0])
    ]
    spend_rows = [(f"A-{n}", "2026-06-01", kind, "Payee", amount(cents)) for n, (kind, cents) in enumerate(period[1])]
    variances = [(f"S-{n}", f"{amount(s.contracted_points)}%") for n, s in enumerate(period[0])]
    return store_rows, spend_rows, variances


def folder_of(path, store_rows, spend_rows, variances):
    tables = {"stores": HEADINGS + as_csv(store_rows), "spend": NO_SPEND + as_csv(spend_rows)}
    return write_folder(path, terms="Store,Contracted rate\n" + as_csv(variances), **tables)


def figures(result):
    stores = {store.store: (store.required_cents, store.received_cents, store.parts) for store in result.stores}
    findings = sorted((kind, cents) for kind, _, cents in found(result))
    return result.totals, result.ineligible_spend_cents, result.finding, result.rule, stores, findings


@given(periods)
def test_figures_agree_with_a_plain_calculation_and_parts_add_up(period):
    with tempfile.TemporaryDirectory() as scratch:
        result = checked(folder_of(Path(scratch) / "q", *rows_of(period)))
    for store, row in zip(period[0], result.stores, strict=True):
        assert (row.required_cents, row.received_cents) == (store.required, store.received)
        assert sum(row.parts.values()) == row.difference_cents == store.required - store.received
    cap = sum(store.received for store in period[0]) * 12 // 100
    spent = {
        kind: sum(cents for each, cents in period[1] if each == kind) for kind in ("golf day", "fund administration")
    }
    assert result.ineligible_spend_cents == spent["golf day"] + max(spent["fund administration"] - cap, 0)


@given(periods, st.randoms(use_true_random=False))
def test_row_order_changes_no_figure(period, chance):
    tables = rows_of(period)
    shuffled = [chance.sample(rows, len(rows)) for rows in tables]
    with tempfile.TemporaryDirectory() as scratch:
        first, second = check(folder_of(Path(scratch) / "a", *tables), folder_of(Path(scratch) / "b", *shuffled))
    assert figures(first) == figures(second)


@settings(max_examples=30)
@given(periods)
def test_a_pack_a_folder_and_a_workbook_give_one_result(period):
    store_rows, spend_rows, variances = rows_of(period)
    with tempfile.TemporaryDirectory() as scratch:
        folder, pack = folder_of(Path(scratch) / "q", store_rows, spend_rows, variances), Path(scratch) / "p.txt"
        pack.write_text(pack_text(store_rows, spend_rows, variances="; ".join(map(" at ".join, variances))))
        results = check(pack, folder, write_workbook(Path(scratch) / "w.xlsx", folder))
    assert figures(results[0]) == figures(results[1]) == figures(results[2])
    assert found(results[0]) == found(results[1]) == found(results[2])
