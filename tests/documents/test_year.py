import subprocess
import sys
from collections import Counter
from decimal import Decimal

import pytest

from crossfoot import fund
from crossfoot.fund.documents import annual, write_workbook
from tests import ROOT
from tests.documents import plain_year
from tests.documents.papers import checked
from tests.render.recalculate import formulas, needs_libreoffice, recalculated, values

YEAR = ROOT / "examples" / "year"


@pytest.fixture(scope="module")
def results():
    return fund.check(YEAR)


@pytest.fixture(scope="module")
def plain():
    return plain_year.work_out(YEAR)


def dollars(cents):
    return Decimal(cents) / 100


def test_the_shipped_files_are_what_the_generator_writes(tmp_path):
    def contents(folder):
        return {path.relative_to(folder): path.read_text(encoding="utf-8") for path in folder.rglob("*.csv")}

    subprocess.run([sys.executable, ROOT / "examples" / "make_year.py", tmp_path], check=True)
    assert contents(tmp_path) == contents(YEAR)


def test_every_store_in_every_period_agrees_with_the_plain_calculation(results, plain):
    assert len(results) == len(plain) == 13
    for result in results:
        expected = plain[result.id]
        assert Counter({s.store: dollars(s.required_cents) for s in result.stores}) == expected["required"]
        assert Counter({s.store: dollars(s.received_cents) for s in result.stores}) == expected["received"]
        assert dollars(result.ineligible_spend_cents) == expected["ineligible"]
        assert dollars(result.totals.closing_balance_cents) == expected["closing"]


def test_the_statement_agrees_with_the_plain_calculation(results, plain):
    arrears, spend = Counter({"1009": Decimal("1240.50"), "1026": Decimal("312.75")}), Counter()
    for period in plain.values():
        arrears.update(period["required"])
        arrears.subtract(period["received"])
        spend.update(period["spend"])
    year = fund.statement(results)
    assert len(year.stores) == 40
    assert {store.store: dollars(store.closing_arrears_cents) for store in year.stores} == arrears
    assert {group.group: dollars(group.amount_cents) for group in year.spend} == spend
    assert [group.percent for group in year.spend] == [
        round(spend[g.group] * 100 / spend.total(), 2) for g in year.spend
    ]
    assert (dollars(year.closing_balance_cents), year.breaks) == (plain["P13"]["closing"], ())


def test_the_planted_faults_are_raised_and_nothing_else(results):
    assert [(result.id, each.finding, each.subject) for result in results for each in result.findings] == [
        ("P02", "contribution_short", "1007"),
        ("P03", "sales_base_wrong", "1019"),
        ("P05", "settled_remittance", "1027"),
        ("P06", "spend_ineligible", "INV-25065"),
        ("P07", "rate_wrong", "1014"),
        ("P08", "rate_wrong", "1014"),
        ("P10", "unbanked_remittance", "1039"),
        ("P13", "admin_fee_over_cap", "INV-25135"),
    ]
    assert [(result.id, item.kind, item.subject) for result in results for item in result.needs_review] == [
        ("P08", "related_party", "INV-25085"),
        ("P11", "spend_uncategorised", "INV-25115"),
        ("P12", "no_sales_report", "1033"),
    ]


def test_each_kind_of_term_takes_effect(results):
    workings = " ".join(each.arithmetic for result in results for store in result.stores for each in store.working)
    for words in ("to the minimum", "to the maximum", "flat fee", "40,000.00 × 3.00% +", "estimate", "waiver"):
        assert words in workings
    assert any(result.totals.tolerated_cents for result in results)


@needs_libreoffice
def test_every_formula_gives_the_same_after_libreoffice_recalculates(results, tmp_path):
    yen = checked(tmp_path / "yen", {"Currency": "JPY"}, spend="Category,Amount\n")
    paths = [tmp_path / f"{name}.xlsx" for name in ("one", "many", "statement", "broken")]
    write_workbook(results[9:10], paths[0])
    write_workbook([results[4], yen, results[0]], paths[1])
    annual.write_workbook(fund.statement(results), paths[2])
    annual.write_workbook(fund.statement(results[::6], audience="association"), paths[3])
    for path, after in zip(paths, recalculated(paths, tmp_path), strict=True):
        live, before = formulas(path), values(path)
        assert len(live) > 20
        assert {cell: after[cell] for cell in live} == {cell: before[cell] for cell in live}
