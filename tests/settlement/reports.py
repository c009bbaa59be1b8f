"""Synthetic reports, written from a base row: a 100.00 USD sale with a fee of 3.00."""

import csv
import io
from itertools import count

import xlsxwriter

from tests import ROOT

EXAMPLE = ROOT / "examples/settlement/SETTLEMENT_DETAIL_june_USD.csv"
COLUMNS = {
    "batch": "settlementBatchId",
    "id": "transactionId",
    "request": "transactionRequestId",
    "reference": "referenceTransactionId",
    "type": "transactionType",
    "method": "paymentMethodType",
    "brand": "cardBrand",
    "country": "cardCountry",
    "time": "transactionCreationTime",
    "order": "transactionAmountValue",
    "order_currency": "transactionCurrency",
    "converted": "convertedTransactionAmountValue",
    "converted_currency": "convertedCurrency",
    "net": "settlementAmountValue",
    "currency": "settlementCurrency",
    "pair": "quoteCurrencyPair",
    "rate": "quotePrice",
    "interchange": "interchangeFeeAmountValue",
    "scheme": "schemeFeeAmountValue",
    "markup": "acquirerMarkupAmountValue",
    "fee": "paymentMethodFeeAmountValue",
    "fee_currency": "paymentMethodFeeCurrency",
}
_numbers = count(1)


def row(**cells):
    """Cells go by their short names above, or by their own. `currency` is the default for the other currencies."""
    number, currency = next(_numbers), cells.get("currency", "USD")
    base = {"batch": "B1", "id": f"T{number}", "request": f"R{number}", "type": "PAYMENT", "method": "GCASH"}
    base |= {"order": "100.00", "fee": "-3.00", "net": "97.00"}
    base |= dict.fromkeys(("currency", "order_currency", "fee_currency"), currency)
    return {COLUMNS.get(name, name): text for name, text in (dict.fromkeys(COLUMNS, "") | base | cells).items()}


def net_only(kind, net, **cells):
    return row(type=kind, net=net, order="", fee="", method="", **cells)


def table(rows):
    header = list(dict.fromkeys(name for each in (*rows, row()) for name in each))
    return [header, *([each.get(name, "") for name in header] for each in rows)]


def text(rows, end="<END>\n", **dialect):
    stream = io.StringIO()
    csv.writer(stream, **{"lineterminator": "\n"} | dialect).writerows(table(rows))
    return stream.getvalue() + end


def write(folder, content, name="SETTLEMENT_DETAIL_x.csv"):
    """`content` is rows, text or bytes."""
    content = text(content) if isinstance(content, list) else content
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def workbook(folder, *sheets, name="SETTLEMENT_DETAIL_x.xlsx"):
    with xlsxwriter.Workbook(folder / name) as book:
        for lines in sheets:
            sheet = book.add_worksheet()
            for number, cells in enumerate(lines):
                sheet.write_row(number, 0, cells)
    return folder / name


def kinds(result):
    return [warning.kind for warning in result.warnings]


def terms(totals):
    parts = (totals.gross, totals.fees, totals.special_fees, totals.other, totals.difference)
    assert sum(parts) == totals.net
    return " ".join(map(str, (*parts, totals.net)))
