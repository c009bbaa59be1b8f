import zipfile
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest

from crossfoot.core.errors import InputError
from crossfoot.render.table import Column, Formula, Money, Percent, Ref, Table
from crossfoot.render.workbook import Sheet, write_sheets
from tests.render.recalculate import formulas, needs_libreoffice, recalculated, values

COLUMNS = [Column("Name"), Column("Currency", currency=True), Column("Amount", total=True)]


def amounts(*rows):
    return Table("Amounts", COLUMNS, [["x", code, Money(Decimal(amount), code)] for amount, code in rows])


def written(tmp_path, table, **options):
    write_sheets([Sheet("One", [table])], tmp_path / "book.xlsx", title="Title")
    return openpyxl.load_workbook(tmp_path / "book.xlsx", **options).active


@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-1", "@SUM(A1)", "{=1+1}", "0042", "1e5", "https://example.com", "<r><t>&</r>", "a\nb"]
)
def test_text_stays_text(tmp_path, text):
    cell = written(tmp_path, Table("T", [Column("Name")], [[text]]))["A6"]
    assert (cell.value, cell.data_type, cell.hyperlink) == (text, "s", None)


def test_text_that_a_cell_cannot_hold_is_marked(tmp_path):
    sheet = written(tmp_path, Table("T", [Column("Name")], [["a\x00b\udcff"], ["x" * 40_000]]))
    assert sheet["A6"].value == "a\ufffdb?"
    assert sheet["A7"].value.endswith("[cut: too long for a cell]")


def test_each_currency_has_its_own_format_and_total(tmp_path):
    table = amounts(("0.10", "USD"), ("500", "JPY"), ("0.20", "USD"), ("1.005", "KWD"))
    totals = written(tmp_path, table, data_only=True)["B10:C12"]
    assert [(code.value, total.value, total.number_format) for code, total in totals] == [
        ("USD", 0.3, "#,##0.00"),
        ("JPY", 500, "#,##0"),
        ("KWD", 1.005, "#,##0.000"),
    ]


def test_currencies_are_never_added_together():
    table = Table("T", [Column("Name"), Column("Amount", total=True)], [["a", Money.of(1, c)] for c in ("USD", "EUR")])
    with pytest.raises(ValueError, match="currency column"):
        table.totals()


def test_money_is_stored_as_its_digits(tmp_path):
    written(tmp_path, amounts(("9999999999999.97", "USD"), ("0.01", "USD")))
    xml = zipfile.ZipFile(tmp_path / "book.xlsx").read("xl/worksheets/sheet1.xml").decode()
    assert "<v>9999999999999.97</v>" in xml
    assert "<f>ROUND(SUM(C6:C7),2)</f><v>9999999999999.98</v>" in xml


def test_more_digits_than_a_spreadsheet_holds_are_text_and_in_no_formula(tmp_path):
    sheet = written(tmp_path, amounts(("12345678901234567.89", "USD"), ("-12345678901234567.00", "USD")))
    assert (sheet["C6"].value, sheet["C8"].value) == ("12,345,678,901,234,567.89", 0.89)


def test_a_long_table_is_set_up_for_reading_and_printing(tmp_path):
    row = [date(2026, 1, 5), Percent(Decimal("0.02125")), "word " * 60]
    sheet = written(tmp_path, Table("T", [*map(Column, ("Day", "Rate", "Note"))], [row], note="A note."))
    assert (sheet.freeze_panes, sheet.print_title_rows, sheet.auto_filter.ref) == ("A7", "$6:$6", "A6:C7")
    assert (sheet.page_setup.orientation, sheet.sheet_properties.pageSetUpPr.fitToPage) == ("landscape", True)
    assert (sheet["A7"].value, sheet["B7"].number_format) == (datetime(2026, 1, 5), "#,##0.000%")
    assert sheet.row_dimensions[7].height > 40


def test_a_folder_that_is_missing_is_an_input_error(tmp_path):
    with pytest.raises(InputError, match="Cannot write it"):
        write_sheets([Sheet("One", [amounts()])], tmp_path / "no" / "book.xlsx", title="Title")


@needs_libreoffice
def test_formulas_agree_after_recalculation_and_a_wrong_one_would_not(tmp_path):
    detail = amounts(*[("0.10", "USD")] * 30, ("-3.00", "USD"), ("7", "JPY"))
    first = Ref("Amount", "Amounts", range(3))
    rows = [["right", Formula(Money.of(30, "USD"), "SUM({})", first)], ["wrong", Formula(9, "COUNT({})", first)]]
    sheets = [Sheet("Top", [Table("Top", [Column("Name"), Column("Sum")], rows)]), Sheet("Jo's list", [detail])]
    write_sheets(sheets, path := tmp_path / "book.xlsx", title="Title")
    [after], before = recalculated([path], tmp_path), values(path)
    assert len(formulas(path)) == 4
    assert {cell: after[cell] for cell in before if after[cell] != before[cell]} == {("Top", "B7"): 3}
