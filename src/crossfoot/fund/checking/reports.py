"""Reports that are missing or implausible. A missing report is never taken as zero sales."""

from collections.abc import Iterator, Sequence
from datetime import date

from crossfoot.core.money import money
from crossfoot.fund.checking.obligations import Obligation
from crossfoot.fund.checking.terms import ONE_DAY
from crossfoot.fund.model import Doubt, Period, Receipt, Sales, Store
from crossfoot.fund.result import Working


def missing_reports(store: Store, rows: Sequence[Sales], period: Period) -> Doubt | None:
    start, end = max(period.start, store.opened or date.min), min(period.end, store.closed or date.max)
    gaps = []
    for row in sorted(rows, key=lambda row: row.start):
        if start < row.start and start <= end:
            gaps.append((start, min(row.start - ONE_DAY, end)))
        start = max(start, row.end + ONE_DAY)
    # The days after the period's last whole week belong to a week that ends in the next period.
    weekly = bool(rows) and all((row.end - row.start).days == 6 for row in rows) and end == period.end
    if start <= end and not (weekly and (end - start).days < 6):
        gaps.append((start, end))
    if not gaps:
        return None
    when = ", ".join(f"{first} to {last}" for first, last in gaps)
    reason = (
        f"{store.id} has no sales report for {when}. What it owes for those days is unknown, and is not in the figures."
    )
    return Doubt("no_sales_report", store.id, reason, (store.evidence,))


def negative_totals(store: Store, rows: Sequence[Sales], receipts: Sequence[Receipt]) -> Iterator[Doubt]:
    """One week's refunds may exceed its sales, but a whole period below zero is more likely a ledger's sign."""
    for what, lines, total in (
        ("sales", rows, sum(row.reported_cents for row in rows)),
        ("remittances", receipts, sum(receipt.remitted_cents for receipt in receipts)),
    ):
        if total < 0:
            reason = f"The {what} of {store.id} add up to less than zero, and are counted so. Check their sign."
            yield Doubt("store_sign", store.id, reason, tuple(line.evidence for line in lines))


def paid_without_report(rows: Sequence[Sales], receipts: Sequence[Receipt], period: Period) -> list[Obligation]:
    """A payment for days with no report stands against itself, so that it offsets no other shortfall."""
    spans = {(row.start, row.end) for row in rows}
    pending = []
    for receipt in receipts:
        cents = receipt.remitted_cents
        if not cents or (receipt.start, receipt.end) in spans:
            continue
        if not any(start <= receipt.end and receipt.start <= end for start, end in spans):
            text = f"No sales report: taken at the {money(cents, period.charter.currency)} remitted (estimate)"
            working = Working(receipt.start, receipt.end, 0, 0, None, None, cents, True, text, receipt.evidence)
            pending.append(Obligation(working, cents, cents, 0, 0))
    return pending
