"""A fund's statement in the terminal, as a workbook and as a page."""

from collections.abc import Iterable
from decimal import Decimal

from crossfoot.core.files import StrPath
from crossfoot.core.money import money, to_decimal
from crossfoot.fund.arrears import Arrears
from crossfoot.fund.documents import summary
from crossfoot.fund.documents.scope import summed, tone
from crossfoot.fund.statement import Statement, fund_name
from crossfoot.render import charts
from crossfoot.render.page import render_page, write_page
from crossfoot.render.table import Cell, Column, Formula, Money, Percent, Ref, Table, Text, shown
from crossfoot.render.terminal import Screen
from crossfoot.render.text import count
from crossfoot.render.workbook import Sheet, write_sheets

_PERIODS, _CATEGORIES, _STORES = "Period to period", "Spend by category", "Arrears by store"
_LONG = ("Arrears by period", "Inputs")


def show(statement: Statement) -> None:
    screen = Screen()
    screen.say(_title(statement), "bold")
    screen.say(_subtitle(statement), "bold yellow" if statement.provisional else "")
    if statement.not_read:
        screen.say(f"Not read, and in no figure: {', '.join(error.id for error in statement.not_read)}", "bold red")
    for name, tables in _schedules(statement).items():
        for table in tables if name not in (*_LONG, "Not read") else ():
            screen.heading(table.title)
            if table.note and table.rows:
                screen.say(f"  {table.note}", "dim")
            headings = [column.heading for column in table.columns] if table.rows and table.columns[2:] else []
            rows = [list(map(shown, row)) for row in (*table.rows, *table.totals())]
            screen.table(headings, rows or [[table.empty]], table.figure_columns())


def write_workbook(statement: Statement, path: StrPath, inputs: Iterable[StrPath] = ()) -> None:
    sheets = [Sheet(name, tables, _subtitle(statement)) for name, tables in _schedules(statement).items()]
    write_sheets(sheets, path, title=_title(statement), inputs=inputs)


def write_html(statement: Statement, path: StrPath, inputs: Iterable[StrPath] = ()) -> None:
    currency, periods = statement.currency, statement.periods
    flows = {
        "Received": [to_decimal(period.received_cents, currency) for period in periods],
        "Spend": [to_decimal(period.spend_cents, currency) for period in periods],
    }
    page = render_page(
        __package__,
        "statement.html",
        title=_title(statement),
        subtitle=_subtitle(statement),
        schedules=_schedules(statement),
        chart=charts.grouped_bars("Received and spend, by period", [period.id for period in periods], flows, currency),
    )
    write_page(page, path, inputs)


def _title(statement: Statement) -> str:
    name = fund_name(statement)
    return f"{name}: advertising fund statement" if name else "Advertising fund statement"


def _subtitle(statement: Statement) -> str:
    periods = count(len(statement.periods), "period")
    told = f"{periods}, {statement.period_start} to {statement.period_end}. Amounts in {statement.currency}."
    if statement.audience == "association":
        told += " For the franchisee association."
    causes = (
        (len(statement.not_read), "period", "not read"),
        (len(statement.breaks), "break", "in the chain"),
        (sum(period.provisional for period in statement.periods), "period", "to review"),
    )
    why = ", ".join(f"{count(number, noun)} {what}" for number, noun, what in causes if number)
    return f"{told} Provisional: {why}." if why else told


def _schedules(statement: Statement) -> dict[str, list[Table]]:
    whole = statement.audience != "association"
    schedules = {
        "Statement": [_balance(statement), _groups(statement), _contributions(statement)],
        "Not read": [summary.not_read(statement.not_read)] if statement.not_read else [],
        "Breaks": [_breaks(statement)],
        "Periods": [_periods(statement)],
        "Categories": [_categories(statement)],
        "Arrears": [_stores(statement)] if whole else [],
        "Assumptions": [summary.assumptions(statement.assumptions)],
        "Arrears by period": [_store_periods(statement)] if whole else [],
        "Inputs": [summary.inputs(statement.inputs)] if whole else [],
    }
    return {name: tables for name, tables in schedules.items() if tables}


def _balance(statement: Statement) -> Table:
    def amount(cents: int) -> Money:
        return Money.of(cents, statement.currency)

    opening, closing = statement.opening_balance_cents, statement.closing_balance_cents
    rows: list[list[Cell]] = [
        ["Opening balance", "unknown" if opening is None else amount(opening)],
        ["Contributions received", Formula(amount(statement.received_cents), "SUM({})", Ref("Received", _PERIODS))],
        ["Spend", Formula(amount(-statement.spend_cents), "-SUM({})", Ref("Spend", _PERIODS))],
    ]
    if statement.unexplained_cents:
        rows.append([Text("Unexplained: see the breaks", "bad"), amount(statement.unexplained_cents)])
    total: Cell = "unknown" if closing is None else amount(closing)
    if opening is not None and closing is not None:
        total = Formula(amount(closing), "SUM({})", Ref("Amount", rows=range(len(rows))))
    note = "A contribution counts in the period of its sales, and only if it was received."
    return Table(
        "Balance", [Column("Item"), Column("Amount")], [*rows, [Text("Closing balance", "strong"), total]], note
    )


def _share(percent: Decimal | None) -> Cell:
    return None if percent is None else Formula(Percent(percent.scaleb(-2)), "{}/SUM({})", "Amount", Ref("Amount"))


def _groups(statement: Statement) -> Table:
    rows: list[list[Cell]] = []
    first = 0
    for group in statement.spend:
        own = range(first, first := first + len(group.categories))
        total = Formula(Money.of(group.amount_cents, statement.currency), "SUM({})", Ref("Amount", _CATEGORIES, own))
        rows.append([group.group.capitalize(), total, _share(group.percent)])
    spent = money(statement.spend_cents, statement.currency)
    note = f"Shares are of all spend, {spent}, and each is rounded on its own."
    return Table("Spend", [Column("Use"), *summed("Amount"), Column("Share")], rows, note)


def _contributions(statement: Statement) -> Table:
    def total(cents: int, formula: str, heading: str) -> Cell:
        amount = Money.of(cents, statement.currency)
        return Formula(amount, formula, Ref(heading, _STORES)) if statement.stores else amount

    rows: list[list[Cell]] = [
        ["Contributions required", total(statement.required_cents, "SUM({})", "Required")],
        ["Owed by stores at the close", total(statement.arrears_cents, "SUM({})", "Owes")],
        ["Paid ahead by stores at the close", total(statement.paid_ahead_cents, "SUM({})", "Paid ahead")],
        ["Ineligible spend, as found in each period", Money.of(statement.ineligible_spend_cents, statement.currency)],
    ]
    return Table("Against the charter", [Column("Item"), Column("Amount")], rows)


def _breaks(statement: Statement) -> Table:
    rows: list[list[Cell]] = [[each.period, Text(each.kind, "bad"), each.reason] for each in statement.breaks]
    empty = "None: no gap or overlap between periods, and no stated balance that differs from the one carried."
    return Table("Breaks in the chain", [Column("Period"), Column("Break"), Column("Detail")], rows, empty=empty)


def _periods(statement: Statement) -> Table:
    def amount(cents: int | None) -> Money | None:
        return None if cents is None else Money.of(cents, statement.currency)

    broken = any(period.unexplained_cents for period in statement.periods)
    rows: list[list[Cell]] = []
    for period in statement.periods:
        closing = amount(period.closing_balance_cents)
        rows.append(
            [
                period.id,
                period.period_start,
                period.period_end,
                *[amount(period.unexplained_cents or None)] * broken,
                *map(amount, (period.opening_balance_cents, period.received_cents, period.spend_cents)),
                closing and Formula(closing, "{}+{}-{}", "Opening", "Received", "Spend"),
                Text(period.position + " (provisional)" * period.provisional, tone(period.action, period.provisional)),
            ]
        )
    figures = [*summed("Unexplained") * broken, Column("Opening"), *summed("Received", "Spend"), Column("Closing")]
    return Table(_PERIODS, [*map(Column, ("Period", "From", "To")), *figures, Column("Position")], rows)


def _categories(statement: Statement) -> Table:
    rows: list[list[Cell]] = [
        [each.category, group.group, Money.of(each.amount_cents, statement.currency), _share(each.percent)]
        for group in statement.spend
        for each in group.categories
    ]
    columns = [Column("Category"), Column("Reported as"), *summed("Amount"), Column("Share")]
    return Table(_CATEGORIES, columns, rows, empty="The fund spent nothing.")


def _arrears_headings(statement: Statement) -> list[str]:
    broken = any(each.kind == "arrears" for each in statement.breaks)
    return ["Opening", *["Unexplained"] * broken, "Required", "Received", "Closing"]


def _arrears_cells(arrears: Arrears, headings: list[str], currency: str) -> list[Cell]:
    cents = {
        "Opening": arrears.opening_arrears_cents,
        "Unexplained": arrears.unexplained_cents,
        "Required": arrears.required_cents,
        "Received": arrears.received_cents,
    }
    terms = headings[:-1]
    closing = Formula(
        Money.of(arrears.closing_arrears_cents, currency), "+".join(["{}"] * len(terms[1:])) + "-{}", *terms
    )
    return [*(Money.of(cents[heading], currency) for heading in terms), closing]


def _stores(statement: Statement) -> Table:
    headings, currency = _arrears_headings(statement), statement.currency
    estimated = any(store.estimate for store in statement.stores)
    rows: list[list[Cell]] = [
        [
            store.store,
            store.franchisee,
            *_arrears_cells(store, headings, currency),
            Formula(Money.of(max(store.closing_arrears_cents, 0), currency), "MAX({},0)", "Closing"),
            Formula(Money.of(max(-store.closing_arrears_cents, 0), currency), "MAX(-{},0)", "Closing"),
            *["estimate" * store.estimate] * estimated,
        ]
        for store in statement.stores
    ]
    figures = summed(*headings, "Owes", "Paid ahead")
    note = "Opening arrears + required - received = closing. A store below zero has paid ahead."
    return Table(_STORES, [Column("Store"), Column("Franchisee"), *figures, *[Column("Note")] * estimated], rows, note)


def _store_periods(statement: Statement) -> Table:
    headings = _arrears_headings(statement)
    rows: list[list[Cell]] = [
        [store.store, step.period, *_arrears_cells(step, headings, statement.currency)]
        for store in statement.stores
        if store.opening_arrears_cents or any(s.closing_arrears_cents or s.unexplained_cents for s in store.periods)
        for step in store.periods
    ]
    columns = [*map(Column, ("Store", "Period", *headings))]
    return Table("Arrears from period to period", columns, rows, "Stores that never owed or paid ahead are left out.")
