import openpyxl
import pytest

from tests.fund import HEADINGS, NO_SPEND, PAID, checked, found, refused, write_workbook

STORES = HEADINGS + PAID + PAID.replace("S-1", "S-2")
SPEND = NO_SPEND + "A-1,2026-06-01,golf day,Acme,100.00\nA-2,2026-06-02,golf day,Acme,50.00\n"


@pytest.fixture
def merged(period, tmp_path):
    def merge(sheet, *ranges, edit=lambda tab: None):
        path = write_workbook(tmp_path / "merged.xlsx", period(stores=STORES, spend=SPEND))
        book = openpyxl.load_workbook(path)
        edit(book[sheet])
        for cells in ranges:
            book[sheet].merge_cells(cells)
        book.save(path)
        return path

    return merge


def figures(result):
    return result.contribution_shortfall_cents, result.ineligible_spend_cents, result.provisional


@pytest.mark.parametrize(("sheet", "cells"), [("Stores", "C2:C3"), ("Stores", "E2:E3"), ("Spend", "C2:C3")])
def test_a_merged_cell_counts_for_each_row(merged, sheet, cells):
    assert figures(checked(merged(sheet, cells))) == (0, 15000, False)


def test_a_merged_note_settles_every_store_beside_it(merged):
    result = checked(merged("Stores", "H2:H3", edit=lambda tab: tab.cell(2, 8, "netted against the remodel credit")))
    assert found(result)[:2] == [("settled_remittance", "S-1", 300000), ("settled_remittance", "S-2", 300000)]


def test_a_merged_amount_is_not_counted_twice(merged):
    assert "blank" in refused(merged("Spend", "E2:E3")).error


def test_headings_in_two_tiers(merged):
    def raise_headings(tab):
        tab.insert_rows(1)
        tab.move_range("A2:C2", rows=-1)
        tab["D1"] = "This quarter"

    path = merged("Stores", "A1:A2", "B1:B2", "C1:C2", "D1:H1", edit=raise_headings)
    assert figures(checked(path)) == (0, 15000, False)


def test_a_merged_label_beside_a_list(merged):
    def lengthen_list(tab):
        tab.insert_rows(9)
        tab["B9"] = "golf day"

    assert figures(checked(merged("Charter", "A8:A9", edit=lengthen_list))) == (0, 0, False)
