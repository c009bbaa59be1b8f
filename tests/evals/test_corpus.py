import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from crossfoot import evals
from crossfoot.evals.corpus import load_corpus
from crossfoot.evals.generate import build
from crossfoot.evals.generate.families import FAMILIES
from tests import SHARED, needs_shared


def test_the_default_corpus_follows_its_plan(built):
    packs, statistics = load_corpus(built).packs, json.loads((built / "stats.json").read_text())
    assert len(packs) == statistics["packs"] == 62
    assert Counter(pack.label.family for pack in packs) == {family.name: family.count for family in FAMILIES}
    assert len(statistics["families"]) >= 19
    assert (statistics["families"]["clean"], statistics["findings"]["settled_remittance"]) == (5, 12)
    assert statistics["registers"].keys() == {"active", "in_audit", "disputed", "expired", "none"}
    for pack in packs:
        label = pack.label
        assert label.finding == "none" or pack.text[label.citation_start : label.citation_end] == label.citation


def test_the_seed_alone_decides_the_bytes(cli):
    ran = cli("eval", "build", "--out", "a", "--packs", 70, "--check", "--format", "json")
    statistics = json.loads(ran.out)
    assert (ran.code, statistics["reproducible"], len(list(Path("a/packs").iterdir()))) == (0, True, 70)
    assert statistics["sha256"] == load_corpus("a").sha256 != evals.build_corpus("b", 70, seed=1).sha256


def test_the_check_of_the_bytes_can_fail(cli, monkeypatch):
    monkeypatch.setattr(build, "render", lambda draft, render=build.render: render(draft) + "\n")
    ran = cli("eval", "build", "--packs", 1, "--check")
    assert (ran.code, "DIFFER" in ran.out) == (1, True)


def test_building_and_checking_the_key_never_import_the_checker():
    program = "import sys; from crossfoot.evals import check_labels; check_labels(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "crossfoot.evals.generate.build" in modules
    assert "crossfoot.fund" not in modules


def test_a_rebuild_replaces_an_untouched_build_and_nothing_else(cli):
    evals.build_corpus("out", 5)
    evals.build_corpus("out", 2)
    assert len(load_corpus("out").packs) == 2
    Path("out/packs/AFP-0001.txt").write_text("my own pack")
    assert cli("eval", "build", "--out", "out").code == 2
    assert Path("out/packs/AFP-0001.txt").read_text() == "my own pack"


@pytest.mark.parametrize("arguments", [(), ("--out", "x", "--packs", 0), ("--out", "x", "--packs", 10**9)])
def test_a_bad_request_builds_nothing(cli, arguments):
    assert cli("eval", "build", *arguments).code == 2
    assert not Path("x").exists()


@pytest.mark.parametrize("seed", [2026, 1, 2])
def test_two_routes_reach_the_same_key(seed):
    evals.build_corpus("out", 124, seed)
    assert evals.check_labels("out") == evals.labels.LabelCheck(124, 124, (), (), ())


@needs_shared
def test_an_outside_key_is_confirmed():
    checked = evals.check_labels(SHARED / "data/fund")
    assert (checked.packs_agreeing, len(checked.on_trust), checked.personal_data) == (62, 12, ())


@pytest.mark.parametrize(
    ("family", "change"),
    [
        ("short_one_cent", {"contribution_shortfall_cents": 2}),
        ("admin_one_cent", {"ineligible_spend_cents": 0}),
        ("base_wrong", {"finding": "rate_wrong"}),
        ("prepaid", {"position": "RECONCILED"}),
        ("register_disputed", {"action": "FLAG"}),
        ("short", {"citation": "CASE NOTES"}),
        ("short", {"citation_start": 0}),
        ("settled_note_reworded", {"finding": "none", "contribution_shortfall_cents": 0}),
        ("bulletin", {"finding": "settled_remittance"}),
    ],
)
def test_a_corrupted_key_fails(cases, cli, family, change):
    own = cases("clean", family)
    assert cli("eval", "check-labels", "--corpus", own.folder).code == 0
    own.key[1] |= change
    own.save()
    ran = cli("eval", "check-labels", "--corpus", own.folder)
    assert ran.code == 1
    assert f"gold.jsonl:2: {own.key[1]['id']}" in ran.out


@pytest.mark.parametrize("data", ["jo@example.com", "415-555-0132", "account 00123456"])
def test_personal_data_is_found_and_not_repeated(cases, cli, data):
    own = cases("clean")
    own.paths[0].write_text(f"{own.paths[0].read_text()}  Queries: {data}\n")
    ran = cli("eval", "check-labels", "--corpus", own.folder)
    assert (ran.code, "personal data" in ran.out, data in ran.out) == (1, True, False)


def test_a_pack_in_another_layout_is_not_passed(cases):
    own = cases("clean")
    own.paths[0].write_text(own.paths[0].read_text().replace(" pct", "%"))
    [problem] = evals.check_labels(own.folder).disagreements
    assert "not checked" in problem.message
