import pytest

from crossfoot.core.evidence import Evidence
from crossfoot.fund.model import Store
from crossfoot.fund.notes.masking import Mask

STORES = {"STR-1": "Munro & Tay", "STR-2": "Ardley Holdings", "STR-3": "Ardley Dining", "STR-40295011": "Café Zoë LLC"}


@pytest.fixture
def mask():
    return Mask([Store(store, name, Evidence("pack.txt", 1, "")) for store, name in STORES.items()])


@pytest.mark.parametrize(
    ("before", "value", "kind"),
    [
        ("write to", "jo.o'neil+ap@mail.example.com", "EMAIL"),
        ("call", "(415) 555-0132", "PHONE"),
        ("call", "415.555.0132", "PHONE"),
        ("call", "1-800-555-0132", "PHONE"),
        ("call", "555-0132", "PHONE"),
        ("call", "+44 20 7946 0958", "PHONE"),
        ("call", "+14155550132", "PHONE"),
        ("call", "020 7946 0958", "PHONE"),
        ("from", "GB82 WEST 1234 5698 7654 32", "ACCOUNT"),
        ("from", "000123456789", "ACCOUNT"),
        ("from", "4111 1111 1111 1111", "ACCOUNT"),
        ("from", "****4821", "ACCOUNT"),
        ("from", "12-3456-7890123-00", "ACCOUNT"),
        ("account ending in", "4821", "ACCOUNT"),
        ("account number is", "55-123456", "ACCOUNT"),
        ("acct #", "12-345678", "ACCOUNT"),
        ("sort code", "20-41-57", "ACCOUNT"),
    ],
)
def test_personal_data_is_hidden_and_maps_back(mask, before, value, kind):
    hidden = mask.hide(f"{before} {value}.")
    assert hidden == f"{before} [{kind}-1]."
    assert mask.restore(hidden) == f"{before} {value}."


@pytest.mark.parametrize("text", ["ACCT-0012345678", "acct0012345678", "Tel-415-555-0132", "021000021/0012345678"])
def test_a_number_joined_to_its_label_is_hidden(mask, text):
    assert text[-4:] not in mask.hide(text)


@pytest.mark.parametrize(
    ("name", "placeholder"),
    [
        ("Munro & Tay", "[FRANCHISEE-1]"),
        ("MUNRO AND TAY", "[FRANCHISEE-1]"),
        ("munro", "[FRANCHISEE-1]"),
        ("Ardley Dining", "[FRANCHISEE-3]"),
        ("Ardley", "[FRANCHISEE-2/3]"),
        ("Cafe Zoe", "[FRANCHISEE-4]"),
    ],
)
def test_a_franchisee_keeps_its_placeholder_however_it_is_written(mask, name, placeholder):
    assert mask.hide(f"{name}'s dues") == f"{placeholder}'s dues"


@pytest.mark.parametrize(
    "text",
    [
        "STR-40295011 paid $12,345,678.90, not 12345678.90",
        "on 2026-06-12 or 03/04/2026, in 2025-2026",
        "ALC-01234 2026-06-08 at 2.75 pct",
    ],
)
def test_figures_dates_and_ids_stay(mask, text):
    assert mask.hide(text) == text
