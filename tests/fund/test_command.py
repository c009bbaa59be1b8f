import csv
import json

import pytest

from tests.fund import HEADINGS, NO_SPEND, PAID

SHORT = HEADINGS + PAID.replace("3000.00", "2900.00")
SETTLED = HEADINGS + PAID.replace("received 2026-06-12 by ACH", "settled against the remodel credit owed to the store")


def test_one_period_leads_with_its_position_and_quotes_the_line(cli, period):
    folder = period(stores=SHORT)
    ran = cli("fund", "check", folder)
    assert (ran.code, ran.err) == (1, "")
    assert ran.out.startswith("q1: CONTRIBUTION-SHORT, FLAG\n")
    assert "100,000.00 × 3.00% = 3,000.00; remitted 2,900.00; short 100.00." in ran.out
    assert f"{folder / 'stores.csv'}:2 | {SHORT.splitlines()[1]}" in ran.out
    assert "not checked against the bank" in ran.out


def test_many_periods_keep_holds_off_the_exception_schedule(cli, period, tmp_path):
    period(), period(stores=SHORT), period(stores=SETTLED)
    summary, schedules = cli("fund", "check", tmp_path).out.split("Exception schedule")
    flagged, held = schedules.split("Holds")
    assert summary.startswith("3 periods: 1 flagged, 1 held, 1 not flagged")
    assert ("q2:" in flagged, "q3:" in flagged, "q3:" in held) == (True, False, True)


def test_a_review_item_is_raised_and_shown_beside_the_position(cli, period):
    ran = cli("fund", "check", period(spend=NO_SPEND + "A-1,2026-06-01,,Somebody,5\n"))
    assert (ran.code, ran.out.splitlines()[0]) == (1, "q1: RECONCILED (provisional), NO-FLAG")


def test_formats_agree_and_report_a_bad_period(cli, period, tmp_path):
    period(stores=SHORT), period(stores="nonsense")
    lines, array, table = (cli("fund", "check", tmp_path, "--format", each) for each in ("jsonl", "json", "csv"))
    good, bad = json.loads(array.out)
    assert [good, bad] == [json.loads(line) for line in lines.out.splitlines()]
    assert (good["contribution_shortfall_cents"], bad["id"], lines.code) == (10000, "q2", 2)
    assert bad["error"] in lines.err
    rows = list(csv.DictReader(table.out.splitlines(keepends=True)))
    assert (rows[0]["citation"], rows[1]["error"]) == (good["citation"], bad["error"])


def test_users_text_stays_text(cli, period):
    folder = period({"Local advertising fund": "=cmd()"}, stores=SHORT.replace("Acme", "[red]\x1b[2J"))
    assert ",'=cmd()," in cli("fund", "check", folder, "--format", "csv").out
    assert "[red]\ufffd[2J Foods" in cli("fund", "check", folder).out


@pytest.mark.parametrize(("arguments", "written"), [(["q"], "q.xlsx"), (["q.xlsx"], "q.xlsx"), (["q", "--csv"], "q")])
def test_the_template_passes_as_written_and_is_never_replaced(cli, tmp_path, monkeypatch, arguments, written):
    monkeypatch.chdir(tmp_path)
    assert cli("fund", "init", *arguments).code == 0
    ran = cli("fund", "check", written)
    assert (ran.code, ran.out.splitlines()[0]) == (0, "q: RECONCILED, NO-FLAG")
    assert cli("fund", "init", *arguments).code == 2


@pytest.mark.parametrize("flag", ["--figures", "--workbook", "--html"])
def test_an_input_is_never_written_over(cli, period, flag):
    stores = period() / "stores.csv"
    assert cli("fund", "check", stores.parent, flag, stores).code == 2
    assert stores.read_text() == HEADINGS + PAID


def test_figures_name_a_franchisee_only_when_it_has_one_store(cli, period, tmp_path):
    stores = SHORT + PAID.replace("S-1", "S-2") + PAID.replace("S-1,Acme Foods", "S-3,Bolt Cafes LLC")
    cli("fund", "check", period(stores=stores), "--figures", tmp_path / "figures.json")
    figures = json.loads((tmp_path / "figures.json").read_text())
    values = {(each["subject"], each["metric"]): each["value"] for each in figures["bindings"]}
    assert (values["S-1", "shortfall"], values["Test market", "received"]) == ("100.00", "8900.00")
    assert "Bolt Cafes" in figures["aliases"]["subjects"]["S-3"]
    assert "Acme Foods" not in figures["aliases"]["subjects"]["S-1"]


def test_a_missing_file(cli):
    ran = cli("fund", "check", "nowhere.txt")
    assert (ran.code, ran.out, ran.err) == (2, "", "error: nowhere.txt: Cannot read it: No such file or directory.\n")
