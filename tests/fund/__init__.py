"""Periods as a user would write them."""

import csv
import io

import xlsxwriter

from crossfoot.fund import PeriodError, check

CHARTER = {
    "Local advertising fund": "Test market",
    "Period start": "2026-05-01",
    "Period end": "2026-07-31",
    "System contribution rate": "3.00%",
    "Contribution base": "gross of delivery",
    "Administration fee cap": "12.00%",
    "Eligible spend": "media placement, fund administration",
    "Prior balance": "1000.00",
}
HEADINGS = "Store,Franchisee,Applied rate,Sales reported,Basis,Delivery commission,Remitted,Remittance note\n"
PAID = "S-1,Acme Foods,3.00%,100000.00,gross of delivery,5000.00,3000.00,received 2026-06-12 by ACH\n"
NO_SPEND = "Allocation,Date,Category,Payee,Amount\n"


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def write_folder(folder, charter=None, **tables):
    """`charter` overrules the usual terms, and a term or table given as None is left out."""
    terms = [(term, value) for term, value in (CHARTER | (charter or {})).items() if value is not None]
    tables = {"charter": as_csv([("Term", "Value"), *terms]), "stores": HEADINGS + PAID, "spend": NO_SPEND} | tables
    folder.mkdir(parents=True)
    for name, text in tables.items():
        if text is not None:
            path = folder / ("notes.txt" if name == "notes" else f"{name}.csv")
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def write_workbook(path, folder):
    """The folder's tables as sheets, with numbers as numbers."""
    with xlsxwriter.Workbook(path, {"strings_to_numbers": True}) as book:
        for table in sorted(folder.iterdir()):
            sheet = book.add_worksheet(table.stem.capitalize())
            lines = table.read_text().splitlines()
            for number, row in enumerate(csv.reader(lines) if table.suffix == ".csv" else ([x] for x in lines)):
                sheet.write_row(number, 0, row)
    return path


def pack_text(stores, spend=(), notes=(), variances="none; all stores at the system rate", name="P-1"):
    """`stores` and `spend` are rows of cells, in the order of the usual headings."""
    lines = [
        f"AD FUND PERIOD RECONCILIATION PACK   {name}",
        "FUND FACTS",
        "  Local advertising fund    Test market",
        "  Period                    2026-05-01 to 2026-07-31",
        "FUND CHARTER",
        "  Effective                 2025-01-01 to 2027-12-31",
        "  System contribution rate  3.00 pct of net sales",
        f"  Contracted variances      {variances}",
        "  Contribution base         net sales GROSS OF third-party delivery commission",
        "  Administration fee cap    12.00 pct of contributions received in the period",
        "  Eligible spend            media placement, fund administration",
        "CONTRIBUTING STORES",
        "  STORE  FRANCHISEE  APPLIED  SALES REPORTED  BASIS  DELIVERY COMM  REMITTED  REMITTANCE NOTE",
        *("  " + "   ".join(row) for row in stores),
        "FUND SPEND ALLOCATIONS",
        "  ALLOCATION  DATE  CATEGORY  PAYEE  AMOUNT",
        *("  " + "   ".join(row) for row in spend),
        "PRIOR FUND BALANCE",
        "  Brought forward from the preceding period   $ 1,000.00",
        "CASE NOTES",
        *(f"  {note}" for note in notes),
    ]
    return "\n".join(lines) + "\n"


def checked(path, **options):
    [result] = check(path, **options)
    assert not isinstance(result, PeriodError), result.error
    return result


def refused(path, **options):
    [result] = check(path, **options)
    assert isinstance(result, PeriodError), result.why
    return result


def found(result):
    return [(finding.finding, finding.subject, finding.amount_cents) for finding in result.findings]


def reviews(result):
    return [(item.kind, item.subject) for item in result.needs_review]
