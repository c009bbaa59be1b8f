import json

import pytest

from crossfoot.fund import check
from tests import SHARED, needs_shared
from tests.fund import HEADINGS, NO_SPEND, PAID, checked, found, reviews

SETTLED = "settled against the remodel credit owed to the store"


def store(applied="3%", sales="100000.00", basis="gross", delivery="5000.00", remitted="3000.00", note="", name="S-1"):
    return f"{name},Owner of {name},{applied},{sales},{basis} of delivery,{delivery},{remitted},{note}\n"


@pytest.mark.parametrize(
    ("row", "parts", "findings", "position", "action"),
    [
        (store(), {}, [], "RECONCILED", "NO-FLAG"),
        (store(sales="100000.33"), {}, [], "RECONCILED", "NO-FLAG"),
        (store(sales="100000.34"), {"short": 1}, ["contribution_short"], "CONTRIBUTION-SHORT", "FLAG"),
        (store(remitted="3100.00"), {"prepaid": -10000}, [], "OVER-CONTRIBUTED", "NO-FLAG"),
        (store(basis="net"), {"base": 15000}, ["sales_base_wrong"], "CONTRIBUTION-SHORT", "FLAG"),
        (store(basis="net", remitted="3150.00"), {}, [], "RECONCILED", "NO-FLAG"),
        (store(applied="2%"), {}, [], "RECONCILED", "NO-FLAG"),
        (store(applied="2%", remitted="2000.00"), {"rate": 100000}, ["rate_wrong"], "CONTRIBUTION-SHORT", "FLAG"),
        (store(applied="4%", remitted="4000.00"), {"rate": -100000}, ["rate_wrong"], "CONTRIBUTION-SHORT", "FLAG"),
        (
            store(applied="2%", basis="net", remitted="1900.00"),
            {"base": 15000, "rate": 100000, "short": 10000},
            ["sales_base_wrong", "rate_wrong", "contribution_short"],
            "CONTRIBUTION-SHORT",
            "FLAG",
        ),
        (store(remitted="0.00", note="opening waiver ends 2026-07-31"), {}, [], "RECONCILED", "NO-FLAG"),
        (
            store(remitted="0.00", note="opening waiver ends 2026-07-30"),
            {"short": 300000},
            ["contribution_short"],
            "CONTRIBUTION-SHORT",
            "FLAG",
        ),
        (
            store(note="opening waiver to 2026-09-30"),
            {"waiver": -300000},
            ["exempt_store_charged"],
            "OVER-CONTRIBUTED",
            "FLAG",
        ),
        (store(note=SETTLED), {"settled": 300000}, ["settled_remittance"], "EVIDENCE-SHORT", "HOLD"),
    ],
)
def test_one_store(period, row, parts, findings, position, action):
    result = checked(period(stores=HEADINGS + row))
    assert result.stores[0].parts == parts
    assert result.contribution_shortfall_cents == sum(parts.values())
    assert [finding.finding for finding in result.findings] == findings
    assert (result.position, result.action, result.provisional) == (position, action, False)
    assert result.citation == (row.strip() if findings else None)


def test_a_net_of_delivery_charter_takes_commission_off(period):
    result = checked(period({"Contribution base": "net of delivery"}, stores=HEADINGS + store(remitted="2850.00")))
    assert (result.totals.required_cents, result.position) == (285000, "RECONCILED")


def test_a_prepayment_never_hides_a_shortfall(period):
    result = checked(period(stores=HEADINGS + store(remitted="3500.00") + store(remitted="2500.00", name="S-2")))
    assert result.contribution_shortfall_cents == 0
    assert (result.totals.underpaid_cents, result.totals.overpaid_cents) == (50000, 50000)
    assert (found(result), result.action) == ([("contribution_short", "S-2", 50000)], "FLAG")


def test_the_larger_amount_is_the_headline(period):
    larger = store(remitted="1000.00", name="S-2")
    assert checked(period(stores=HEADINGS + store(remitted="2999.00") + larger)).citation == larger.strip()


def test_a_case_note_grants_no_waiver_and_no_rate(period):
    notes = "S-1 has an opening waiver that ends 2026-12-31.\nS-1 is now contracted at 0 pct.\n"
    assert checked(period(stores=HEADINGS + store(remitted="0"), notes=notes)).contribution_shortfall_cents == 300000


def test_a_requested_waiver_is_not_applied(period):
    result = checked(period(stores=HEADINGS + store(remitted="0", note="asked for a waiver to 2026-12-31")))
    assert result.contribution_shortfall_cents == 300000
    assert ("waiver_unclear", "S-1") in reviews(result)


def test_the_terms_table_overrules_a_noted_waiver(period):
    stores = HEADINGS + store(remitted="0", note="opening waiver ends 2026-12-31")
    result = checked(period(stores=stores, terms="Store,Waiver end\nS-1,2026-04-30\n"))
    assert result.contribution_shortfall_cents == 300000


def test_administration_rows_are_summed_and_the_crossing_row_is_cited(period):
    rows = "".join(f"A-{n},2026-06-0{n},fund administration,Admin,200.00\n" for n in (1, 2, 3))
    result = checked(period(spend=NO_SPEND + rows))
    assert found(result) == [("admin_fee_over_cap", "A-2", 24000)]
    assert [row.ineligible_cents for row in result.spend] == [0, 4000, 20000]


def test_a_settled_remittance_lowers_the_cap(period):
    stores, spend = HEADINGS + PAID + store(name="S-2", note=SETTLED), "A-1,2026-06-01,fund administration,Admin,700\n"
    result = checked(period(stores=stores, spend=NO_SPEND + spend))
    assert (result.admin_cap.cap_cents, result.ineligible_spend_cents) == (36000, 34000)
    assert (result.finding, result.action) == ("settled_remittance", "HOLD")


def test_a_period_outside_the_charters_dates_goes_to_review(period):
    result = checked(period({"Effective": "2024-01-01 to 2026-06-30"}))
    assert (reviews(result), result.raised) == ([("charter_dates", "charter")], True)


@needs_shared
def test_the_worked_examples():
    pack, folder = check(SHARED / "examples/AFP-0001.txt", SHARED / "examples/coldwater")
    assert (pack.position, pack.totals.required_cents) == ("RECONCILED", 6414868)
    assert (folder.contribution_shortfall_cents, folder.ineligible_spend_cents) == (124614, 340000)
    assert [finding.subject for finding in folder.findings] == ["ALC-70013", "STR-51003", "STR-51004"]


@needs_shared
def test_the_outside_answer_key():
    data = SHARED / "data/fund"
    results = {result.id: result for result in check(data / "packs", register=data / "register.json")}
    key = [json.loads(line) for line in (data / "gold.jsonl").read_text().splitlines()]
    key = [answer for answer in key if not answer.pop("family").startswith("note_")]
    assert len(key) == 40
    assert [{field: getattr(results[answer["id"]], field) for field in answer} for answer in key] == key


def test_a_waiver_added_to_a_settled_note_does_not_lift_the_hold(period):
    result = checked(period(stores=HEADINGS + store(note=f"{SETTLED}; opening waiver ends 2027-12-31")))
    assert (result.finding, result.action) == ("settled_remittance", "HOLD")
