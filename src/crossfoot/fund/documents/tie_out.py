"""The bank tie-out: each store against the statements, the lines matched, and what is left on either side."""

from crossfoot.fund.documents.scope import Amount, Columns, Rows, Scope, summed
from crossfoot.fund.result import BankLine, BankStatus, PeriodResult
from crossfoot.fund.words import BANK_STATUSES
from crossfoot.render.table import Formula, Table, Text, Tone

_TONES: dict[BankStatus, Tone] = {
    "partly_banked": "bad",
    "not_banked": "bad",
    "not_covered": "warn",
    "ambiguous": "warn",
}


def stores(scope: Scope) -> Table:
    def rows(result: PeriodResult, amount: Amount) -> Rows:
        for store in result.stores:
            if status := store.bank_status:
                banked = store.banked_cents or 0
                left = Formula(amount(store.remitted_cents - banked), "{}-{}", "Remitted", "Banked")
                figures = amount(store.remitted_cents), amount(banked), left
                shown = Text(BANK_STATUSES[status], _TONES.get(status, "plain"))
                yield [store.store, store.franchisee, *figures, shown, len(store.bank_lines)]

    note = "'Not covered' and 'ambiguous' could not be checked: those amounts still count as received, pending review."
    if unproved := [result.id for result in scope.read if result.bank_unmatched is None]:
        note += f" No statement was given for {', '.join(unproved)}."
    columns: Columns = ["Store", "Franchisee", *summed("Remitted", "Banked", "Not proved"), "Status", "Bank lines"]
    empty = "Not checked: no bank statement was given, so receipts are taken from the schedule."
    return scope.table("Bank tie-out", columns, rows, note, empty)


def unmatched(scope: Scope) -> Table:
    def rows(result: PeriodResult, amount: Amount) -> Rows:
        if not (left := result.bank_unmatched):
            return
        for line in left.credits:
            figures = [amount(line.amount_cents), None, None]
            yield ["Credit with no remittance", line.date, line.text, *figures, scope.place(line.evidence)]
        for line in left.debits:
            figures = [None, amount(-line.amount_cents), None]
            yield ["Debit with no allocation", line.date, line.text, *figures, scope.place(line.evidence)]
        for row in left.allocations:
            named, figures = f"{row.allocation} {row.payee}", [None, None, amount(row.amount_cents)]
            yield ["Allocation with no debit", row.date, named, *figures, scope.place(row.evidence)]

    columns: Columns = ["Item", "Date", "Description", *summed("Money in", "Money out", "Not paid"), "Source"]
    return scope.table("Unmatched on either side", columns, rows, empty="Nothing is unmatched.")


def matched(scope: Scope) -> Table:
    def rows(result: PeriodResult, amount: Amount) -> Rows:
        paid: dict[BankLine, list[str]] = {}
        for store in result.stores:
            for line in store.bank_lines:
                paid.setdefault(line, []).append(store.store)
        for line in sorted(paid, key=lambda line: line.date):
            yield [line.date, line.text, amount(line.amount_cents), ", ".join(paid[line]), scope.place(line.evidence)]

    note = "A line that pays for two periods is listed under both, so these amounts are not totalled."
    return scope.table("Bank lines matched", ["Date", "Description", "Amount", "Stores", "Source"], rows, note)
