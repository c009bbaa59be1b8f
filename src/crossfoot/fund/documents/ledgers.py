"""The schedules behind the two figures: stores and their working, spend and the cap, and the roll-forward."""

from collections import defaultdict
from decimal import Decimal
from itertools import accumulate, pairwise

from crossfoot.core.money import money
from crossfoot.fund.chain import Link, by_fund, chain
from crossfoot.fund.documents.scope import Amount, Columns, Rows, Scope, amounts, summed
from crossfoot.fund.result import PeriodResult, SpendResult, StoreResult
from crossfoot.fund.words import PARTS
from crossfoot.render.table import Cell, Column, Formula, Percent, Ref, Table, Text

STORES, WORKING, SPEND = "Stores", "Each store's working", "Spend"


def store_rows(scope: Scope) -> dict[int, range]:
    return scope.spans(lambda result: len(result.stores))


def spend_rows(scope: Scope) -> dict[int, range]:
    return scope.spans(lambda result: len(result.spend))


def stores(scope: Scope) -> Table:
    lengths = (len(store.working) for result in scope.read for store in result.stores)
    workings = pairwise(accumulate(lengths, initial=0))

    def rows(result: PeriodResult, amount: Amount) -> Rows:
        for store in result.stores:
            own = range(*next(workings))
            yield [
                store.store,
                store.franchisee,
                Formula(amount(store.base_cents), "SUM({})", Ref("Base", WORKING, own)),
                Formula(amount(store.required_cents), "SUM({})", Ref("Required", WORKING, own)),
                amount(store.remitted_cents),
                amount(store.received_cents),
                Formula(amount(max(store.difference_cents, 0)), "MAX({}-{},0)", "Required", "Received"),
                Formula(amount(max(-store.difference_cents, 0)), "MAX({}-{},0)", "Received", "Required"),
                _explained(store, result.currency),
            ]

    figures = summed("Base", "Required", "Remitted", "Received", "Short", "Overpaid")
    note = "Received is what was remitted, less anything settled against a credit or not in the bank."
    return scope.table(STORES, ["Store", "Franchisee", *figures, "Explained by"], rows, note)


def _explained(store: StoreResult, currency: str) -> str:
    several = len(store.parts) > 1
    parts = [PARTS[part] + f" {money(cents, currency)}" * several for part, cents in store.parts.items()]
    return "; ".join(parts + ["estimate"] * any(each.estimate for each in store.working))


def _rate(rate: Decimal | None) -> Cell:
    return None if rate is None else Percent(rate)


def working(scope: Scope) -> Table:
    def rows(result: PeriodResult, amount: Amount) -> Rows:
        for store in result.stores:
            for each in store.working:
                sales = amount(each.reported_cents), amount(each.base_cents)
                rates = _rate(each.rate), _rate(each.applied_rate)
                shown = amount(each.required_cents), each.arithmetic, scope.place(each.evidence)
                yield [store.store, each.start, each.end, *sales, *rates, *shown]

    figures: Columns = [*summed("Reported", "Base"), "Rate", "Applied", *summed("Required")]
    note = "Each interval is rounded on its own. Rate is the contracted one, and Applied the one the store used."
    return scope.table(WORKING, ["Store", "From", "To", *figures, "Working", "Source"], rows, note)


def spend(scope: Scope) -> Table:
    def rows(result: PeriodResult, amount: Amount) -> Rows:
        for row in result.spend:
            category = row.category or Text("no category", "warn")
            figures = amount(row.amount_cents), amount(row.ineligible_cents)
            yield [row.allocation, row.date, category, row.group, row.payee, *figures, scope.place(row.evidence)]

    columns: Columns = [
        "Allocation",
        "Date",
        "Category",
        "Reported as",
        "Payee",
        *summed("Amount", "Ineligible"),
        "Source",
    ]
    return scope.table(SPEND, columns, rows, empty="The fund spent nothing.")


def payees(scope: Scope) -> Table:
    groups: dict[tuple[str, str, str], list[SpendResult]] = defaultdict(list)
    for result in scope.read:
        for row in result.spend:
            groups[result.currency, row.category or "no category", row.payee].append(row)
    several = len(scope.currencies) > 1
    money_in = {result.currency: amounts(result) for result in scope.read}
    rows: list[list[Cell]] = []
    for (currency, category, payee), lines in sorted(groups.items()):
        figures = sum(row.amount_cents for row in lines), sum(row.ineligible_cents for row in lines)
        rows.append([category, payee, *[currency] * several, len(lines), *map(money_in[currency], figures)])
    columns = [Column("Category"), Column("Payee"), *[Column("Currency", currency=True)] * several, Column("Lines")]
    return Table("Spend by category and payee", [*columns, *summed("Amount", "Ineligible")], rows)


def cap(scope: Scope) -> Table:
    def rows(result: PeriodResult, amount: Amount) -> Rows:
        test = result.admin_cap
        tested: Cell = "year to date" if test.year_to_date else "this period"
        if test.cap_cents is None:
            tested = "no cap" if test.rate is None else Text("not tested", "warn")
        limit = None if test.cap_cents is None else amount(test.cap_cents)
        figures = map(amount, (test.spent_cents, test.earlier_excess_cents, test.excess_cents))
        yield [tested, amount(test.received_cents), _rate(test.rate), limit, *figures, test.arithmetic]

    columns: Columns = [
        "Tested",
        "Received",
        "Rate",
        "Cap",
        "Administration",
        "Excess stated earlier",
        Column("Excess", total=not scope.single),
    ]
    return scope.table("Administration cap", [*columns, "Working"], rows)


def roll_forward(scope: Scope) -> Table:
    received_at, spent_at = store_rows(scope), spend_rows(scope)
    funds = by_fund(scope.read)
    rows: list[list[Cell]] = []
    for link in (link for periods in funds for link in chain(periods)):
        result, amount = link.result, amounts(link.result)
        opening, closing = link.opening_cents, link.closing_cents
        rows.append(
            [
                *scope.lead_cells(result),
                *[result.fund] * (len(funds) > 1),
                result.period_start,
                result.period_end,
                None if opening is None else amount(opening),
                Formula(
                    amount(result.totals.received_cents), "SUM({})", Ref("Received", STORES, received_at[id(result)])
                ),
                Formula(amount(result.totals.spend_cents), "SUM({})", Ref("Amount", SPEND, spent_at[id(result)])),
                None if closing is None else Formula(amount(closing), "{}+{}-{}", "Opening", "Received", "Spend"),
                _remark(link),
            ]
        )
    dates = [*["Fund"] * (len(funds) > 1), "From", "To", "Opening"]
    flows = [Column(heading, total=not scope.single) for heading in ("Received", "Spend")]
    columns = [*map(Column, dates), *flows, Column("Closing"), Column("Note on the opening balance")]
    note = "Opening + received - spend = closing. A contribution counts in the period of its sales."
    return Table("Roll-forward", [*scope.lead_columns(), *columns], rows, note)


def _remark(link: Link) -> Cell:
    if link.breaks:
        return Text("A break. " + " ".join(each.reason for each in link.breaks), "bad")
    if link.opening_cents is None:
        return Text("not stated", "warn")
    if link.result.totals.opening_balance_cents is None:
        return "not stated, so carried from the period before"
    return "as stated" if link.carried_cents is None else "agrees with the period before"
