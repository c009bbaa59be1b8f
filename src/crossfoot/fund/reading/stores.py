"""Stores, their sales and their remittances, from one table or several."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from crossfoot.core.errors import BadValue
from crossfoot.core.evidence import Evidence
from crossfoot.fund.model import Basis, Charter, Doubt, Note, Receipt, Sales, Store
from crossfoot.fund.reading import note_dates, wording
from crossfoot.fund.reading.cells import Cells, is_nothing, store_key
from crossfoot.fund.reading.folder import COMMON
from crossfoot.fund.reading.intervals import Intervals, Span
from crossfoot.fund.reading.papers import Papers
from crossfoot.tables.sheets import Row

# What a Status or Fee type column says of a row that is no cash, or is not the fund's.
_NOT_A_CONTRIBUTION = re.compile(
    r"(?:returned|reversed|bounced|nsf|failed|rejected|void(?:ed)?|cancell?ed|unpaid|royalt(?:y|ies)|late fee)"
    r"\b.{0,30}",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class BaseRule:
    """What the charter says of the base. `columns` are (heading, sign) pairs."""

    columns: tuple[tuple[str, int], ...]
    basis_stated: bool
    sales_basis: Basis | None


class Schedule:
    """Gathers the rows of the stores, sales, remittances and roster tables by store."""

    def __init__(self, papers: Papers, charter: Charter, period: Span, base: BaseRule) -> None:
        self._papers, self._charter, self._period, self._base = papers, charter, period, base
        self.stores: dict[str, Store] = {}
        self.sales: list[Sales] = []
        self.receipts: list[Receipt] = []
        self._noted_waivers: dict[str, date | Evidence] = {}

    def read(self, tables: Sequence[Cells]) -> bool:
        """Whether the tables had the columns to read. Remittances come last, since they add no store."""
        for cells in tables:
            field = {"sales": "sales", "remittances": "remitted"}.get(cells.name)
            if field and cells.has("amount") and not cells.has(field):
                cells.columns[field] = cells.columns["amount"]
        sales = self._table_with("sales", "sales", tables)
        receipts = self._table_with("remitted", "remittances", tables)
        keyed = [cells.require("store") for cells in tables]
        if not (sales and receipts and all(keyed) and self._can_find_base(sales)):
            return False
        if not sales.rows and not self._papers.problems:
            sales.refuse(sales.header, f"The {sales.name} table has no rows.", "Add a row for each store.")
        for cells in sorted(tables, key=lambda cells: (cells.name == "remittances", cells is not sales)):
            self._read_table(cells, has_sales=cells is sales, has_receipts=cells is receipts)
        self._refuse_overlaps()
        return True

    def _table_with(self, field: str, own: str, tables: Sequence[Cells]) -> Cells | None:
        """The table named for these figures, or else the one that holds their column."""
        usable = [cells for cells in tables if cells.name in (own, "stores", "sales")]
        holders = [cells for cells in usable if cells.has(field) or cells.name == own]
        if not holders:
            if usable:
                usable[0].require(field)
            return None
        if len(holders) > 1:
            message = f"Both the {holders[0].name} and the {holders[1].name} table hold the {field} figures."
            holders[1].refuse(holders[1].header, message, "Keep them in one table, so that nothing counts twice.")
            return None
        holders[0].require_single(field)
        return holders[0] if holders[0].require(field) else None

    def _can_find_base(self, cells: Cells) -> bool:
        before = len(self._papers.problems)
        cells.require_single("delivery", "applied")
        if self._papers.is_pack:
            cells.require("applied", "basis", "delivery")
        elif cells.has("delivery") and not self._base.sales_basis:
            cells.require("basis")
        elif not cells.has("basis") and not self._base.sales_basis and not self._base.columns:
            self._papers.assumptions.append("No basis is stated, so sales are taken as reported on the charter's base.")
        if not cells.has("applied"):
            self._papers.assumptions.append("No applied rate is stated, so a wrong rate shows as short or prepaid.")
        if (cells.has("basis") or self._base.sales_basis) and not self._base.basis_stated:
            remedy = "Add it, with the value 'gross of delivery' or 'net of delivery'."
            self._papers.lacks("The charter does not state 'Contribution base'.", remedy)
        for heading, _ in self._base.columns:
            if not cells.has(f"base:{heading}"):
                message = f"The charter's base uses '{heading}', but the {cells.name} table has no such column."
                cells.refuse(cells.header, message, "Add the column, or correct its name in the charter.")
        return len(self._papers.problems) == before

    def _read_table(self, cells: Cells, *, has_sales: bool, has_receipts: bool) -> None:
        intervals = Intervals(cells, self._period, self._charter.terms.billing) if has_sales or has_receipts else None
        paid_on = "paid_on" if cells.has("paid_on") or (intervals and intervals.field == "date") else "date"
        one_row_each = cells.name != "remittances" and not (intervals and intervals.field)
        first_rows: dict[str, Row] = {}
        owners: list[tuple[Row, str, str | None]] = []
        for row in cells.rows:
            store = self._store(cells, row)
            span = intervals.of(row) if intervals else self._period
            if not store or not span:
                continue
            if (first := first_rows.setdefault(store.id, row)) is not row and one_row_each:
                remedy = "Keep one row a store, or add a 'Week ending' or 'Month' column."
                cells.refuse(row, f"{store.id} is listed twice: it is also on line {first.evidence.line}.", remedy)
                continue
            notes = cells.texts(row, "note")
            if has_sales:
                self._add_sales(cells, row, store.id, span)
            receipt = self._add_receipt(cells, row, store.id, span, notes, paid_on) if has_receipts else None
            for text in notes:
                self._papers.add_note(Note(text, row.evidence, store.id, receipt))
                self._note_waiver(cells, row, store.id, text)
            owners.append((row, store.id, receipt))
        for column in cells.unread_columns():
            for row, store_id, receipt in owners:
                self._papers.add_aside(Note(row.cell(column), row.evidence, store_id, receipt))
                if receipt and _NOT_A_CONTRIBUTION.fullmatch(text := row.cell(column)):
                    reason = f"A remittance of {store_id} is marked '{text}', and is counted as a contribution."
                    self._papers.doubts.append(Doubt("remittance_marked", store_id, reason, (row.evidence,)))
        if has_sales:
            self._refuse_negative_deductions(cells)
        if Path(cells.header.evidence.file).parent.name == COMMON and cells.has("arrears"):
            message = "Opening arrears belong to one period, but every period shares this table."
            cells.refuse(cells.header, message, "Move the column to a stores table in the first period.")
        cells.finish()

    def _store(self, cells: Cells, row: Row) -> Store | None:
        name = cells.text(row, "store")
        key = store_key(name)
        if not key:
            cells.refuse(row, "This row names no store.", "Add the store's id, or write 'Total' if it is a total.")
            return None
        if key not in self.stores and cells.name == "remittances":
            message = f"{name} remitted, but it is not one of the stores."
            cells.refuse(row, message, "Correct the id, or list the store in the roster.", name)
            return None
        known = self.stores.get(key)
        stated = Store(
            known.id if known else name,
            (known and known.franchisee) or cells.text(row, "franchisee"),
            known.evidence if known else row.evidence,
            cells.date(row, "waiver_end") or (known.waiver_end if known else None),
            cells.date(row, "opened") or (known.opened if known else None),
            cells.date(row, "closed") or (known.closed if known else None),
            cells.cents(row, "arrears")
            if not known or known.opening_arrears_cents is None
            else known.opening_arrears_cents,
        )
        if known and known.waiver_end and known.waiver_end != stated.waiver_end:
            cells.refuse(row, f"{known.id} has another waiver end, {known.waiver_end}, on an earlier row.", "Keep one.")
        cells.column("franchisee"), cells.column("arrears")  # Used, even where an earlier table has settled them.
        self.stores[key] = stated
        return stated

    def _add_sales(self, cells: Cells, row: Row, store: str, span: Span) -> None:
        basis = cells.read(row, "basis", wording.read_basis, required=not self._base.sales_basis)
        basis = basis or self._base.sales_basis or self._charter.basis
        converts = basis != self._charter.basis
        if converts and not cells.has("delivery"):
            message = f"{store} reports {basis}, but the {cells.name} table has no 'Delivery commission' column."
            cells.refuse(row, message, "Add it, so that the sales can be brought to the charter's base.")
        delivery = cells.cents(row, "delivery", required=converts or bool(cells.text(row, "delivery"))) or 0
        if converts and delivery < 0:
            cells.refuse(row, "The delivery commission is negative.", "Write it as a positive amount.")
        base_columns = tuple(
            (heading, sign * (cells.cents(row, f"base:{heading}") or 0)) for heading, sign in self._base.columns
        )
        reported = cells.cents(row, "sales", required=True) or 0
        applied = cells.rate(row, "applied")
        self.sales.append(Sales(store, *span, reported, row.evidence, basis, delivery, applied, base_columns))

    def _refuse_negative_deductions(self, cells: Cells) -> None:
        """A till that prints refunds in brackets has already given them their sign."""
        for index, (heading, sign) in enumerate(self._base.columns):
            amounts = [sales.base_columns[index][1] * sign for sales in self.sales]
            if sign < 0 and amounts and min(amounts) < 0 and max(amounts) <= 0:
                message = f"The charter subtracts '{heading}', but its amounts are already negative."
                cells.refuse(cells.header, message, "List it under 'Base adds', or make the amounts positive.")

    def _add_receipt(self, cells: Cells, row: Row, store: str, span: Span, notes: list[str], paid_on: str) -> str:
        key, note = str(len(self.receipts) + 1), "; ".join(notes)
        remitted = cells.cents(row, "remitted", required=True) or 0
        day = cells.date(row, paid_on) or note_dates.payment_date(note, cells.order)
        reference = " ".join(cells.texts(row, "reference"))
        self.receipts.append(Receipt(key, store, *span, remitted, row.evidence, day, reference, note))
        for memo in cells.texts(row, "credit_memo"):
            if not is_nothing(memo) and memo.casefold() not in ("no", "n", "false") and memo.strip("0.,$ -"):
                reason = f"The row for {store} shows a credit ({memo}), so some of its remittance may not be cash."
                self._papers.doubts.append(Doubt("credit_on_row", store, reason, (row.evidence,)))
        return key

    def _note_waiver(self, cells: Cells, row: Row, store: str, note: str) -> None:
        if not note_dates.speaks_of_waiver(note) or self.stores[store_key(store)].waiver_end:
            return
        try:
            end = note_dates.waiver_end(note, cells.order)
        except BadValue as error:
            cells.refuse(row, f"Waiver end: {error}", error.remedy)
            return
        agrees = end is not None and self._noted_waivers.get(store, end) == end
        self._noted_waivers[store] = end if end and agrees else row.evidence

    def _refuse_overlaps(self) -> None:
        latest: dict[str, Sales] = {}
        for sales in sorted(self.sales, key=lambda sales: sales.start):
            if (before := latest.get(sales.store)) and sales.start <= before.end:
                message = (
                    f"{sales.store} has two sales rows for {sales.start}: the other is on line {before.evidence.line}."
                )
                self._papers.refuse(sales.evidence, message, "Keep one row a store for each interval.")
            latest[sales.store] = sales

    def with_waivers(self, from_terms: dict[str, date]) -> tuple[Store, ...]:
        """The stores, each with the waiver end from the terms table, else from a column, else from its own note."""
        stores = []
        for key, store in self.stores.items():
            end = from_terms.get(key) or store.waiver_end or self._noted_waivers.get(store.id)
            if isinstance(end, Evidence):
                reason = (
                    f"The note for {store.id} speaks of a waiver without plainly giving its end, so none was applied."
                )
                self._papers.doubts.append(Doubt("waiver_unclear", store.id, reason, (end,)))
                end = None
            stores.append(replace(store, waiver_end=end) if end != store.waiver_end else store)
        return tuple(stores)
