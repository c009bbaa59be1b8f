"""A period to fill in, which passes the check as it is written."""

import csv as csv_module
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path

from crossfoot.core.errors import InputError, Problem
from crossfoot.core.files import StrPath, writing

_Cell = str | date | Decimal
_GROSS = "gross of delivery"
_TABLES: dict[str, Sequence[Sequence[_Cell]]] = {
    "charter": (
        ("Term", "Value", "Note"),
        ("Brand", "Your brand", ""),
        ("Local advertising fund", "Your market", ""),
        ("Charter reference", "AFC-0001", ""),
        ("Period start", date(2026, 4, 1), ""),
        ("Period end", date(2026, 6, 30), ""),
        ("Currency", "USD", "Any ISO code"),
        ("System contribution rate", "3.00%", "A store's own rate goes in the terms table"),
        ("Contribution base", _GROSS, "Or: net of delivery"),
        ("Administration fee cap", "12.00%", "Of contributions received. Or: none"),
        ("Eligible spend", "media placement, creative production, agency retainer, fund administration", ""),
        ("Prior balance", Decimal("10000.00"), "Brought forward from the period before"),
    ),
    "stores": (
        (
            *("Store", "Franchisee", "Applied rate", "Sales reported", "Basis", "Delivery commission", "Remitted"),
            *("Payment date", "Reference", "Remittance note"),
        ),
        (
            *("STR-101", "First Franchisee LLC", "3.00%", Decimal("400000.00"), _GROSS, Decimal("18000.00")),
            *(Decimal("12000.00"), date(2026, 7, 10), "AR-1001", "received by ACH"),
        ),
        (
            *("STR-102", "Second Franchisee Inc", "2.50%", Decimal("280000.00"), "net of delivery"),
            *(Decimal("20000.00"), Decimal("7500.00"), date(2026, 7, 13), "4471", "check deposited"),
        ),
        ("STR-103", "Third Franchisee Co", "3.00%", Decimal("90000.00"), _GROSS, Decimal("4000.00"), Decimal("0.00")),
    ),
    "spend": (
        ("Allocation", "Date", "Category", "Payee", "Amount"),
        ("ALC-1", date(2026, 5, 15), "media placement", "Your media agency", Decimal("14000.00")),
        ("ALC-2", date(2026, 6, 30), "fund administration", "Your fund administrator", Decimal("1500.00")),
    ),
    "terms": (
        ("Store", "From", "To", "Contracted rate", "Waiver end", "Note"),
        ("STR-102", "", "", "2.50%", "", "A store with its own rate"),
        ("STR-103", "", "", "", date(2026, 9, 30), "A new store, which owes nothing yet"),
    ),
    "notes": (("Notes",), ("All sales reports for this period are in.",)),
}


def write_template(name: StrPath, *, csv: bool = False) -> Path:
    """Write `name` as a workbook, or as a folder of CSV tables. Nothing that exists is written over."""
    path = Path(name)
    if not csv and path.suffix.lower() != ".xlsx":
        path = Path(f"{path}.xlsx")
    if path.exists():
        raise InputError(Problem("This already exists, and was left as it is.", str(path), remedy="Choose a new name."))
    if csv:
        _write_folder(path)
    else:
        with writing(path) as scratch:
            _write_workbook(scratch)
    return path


def _write_folder(folder: Path) -> None:
    try:
        folder.mkdir()
    except OSError as error:
        raise InputError(Problem(f"Cannot write it: {error.strerror}.", str(folder))) from None
    for table, rows in _TABLES.items():
        with writing(folder / f"{table}.csv") as scratch, scratch.open("w", newline="", encoding="utf-8") as stream:
            csv_module.writer(stream).writerows([*row, *[""] * (len(rows[0]) - len(row))] for row in rows)


def _write_workbook(path: Path) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(path) as book:
        heading = book.add_format({"bold": True, "bottom": 1, "bg_color": "#EEF1F4"})
        formats = {date: {"num_format": "yyyy-mm-dd", "align": "left"}, Decimal: {"num_format": "#,##0.00"}}
        for table, rows in _TABLES.items():
            sheet = book.add_worksheet(table.capitalize())
            sheet.freeze_panes(1, 0)
            sheet.write_row(0, 0, rows[0], heading)
            for column in range(len(rows[0])):
                width = max(len(str(row[column])) for row in rows if column < len(row))
                sheet.set_column(column, column, max(width, 10) + 3)
            for number, row in enumerate(rows[1:], 1):
                for column, cell in enumerate(row):
                    sheet.write(number, column, cell, book.add_format(formats.get(type(cell), {})))
