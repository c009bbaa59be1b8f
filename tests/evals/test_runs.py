import json
from dataclasses import replace
from pathlib import Path

import pytest

from crossfoot import evals, fund
from crossfoot.core.errors import InputError
from crossfoot.evals.scoring import FIELDS
from tests import SHARED, needs_shared


def test_the_default_reader_is_right_on_every_pack(cli):
    ran = cli("eval", "run", "--arm", "local", "--format", "json")
    run = json.loads(ran.out)
    assert [(each["expected"]["id"], each["grade"]["cause"]) for each in run["results"] if each["grade"]["cause"]] == []
    assert (ran.code, run["packs"], run["packs_right"]) == (0, 62, 62)
    assert json.loads(Path("eval-runs/local.json").read_text()) == run
    assert list(run["timings"]) == ["read", "notes", "check", "total"]
    assert (run["model"], run["cost"], run["tokens"]["input"]) == (None, None, None)


def test_the_local_arm_answers_as_the_product_does(built):
    results = fund.check(built / "packs", register=built / "register.json")
    answers = [score.attempt.answer for score in evals.run_arm("local", built).results]
    assert [[getattr(each, name) for name in FIELDS] for each in answers] == [
        [getattr(each, name) for name in FIELDS] for each in results
    ]


@needs_shared
def test_the_offline_arms_run_on_an_outside_corpus():
    null, phrases, local = (evals.run_arm(arm, SHARED / "data/fund") for arm in ("null", "phrases", "local"))
    assert null.packs_right < phrases.packs_right < local.packs_right <= local.packs == 62
    assert all(score.right for score in phrases.results if not score.expected.family.startswith("note_"))


def test_a_users_key_needs_no_offsets_family_or_register(cases):
    own = cases("short", "clean")
    own.key = [{name: row[name] for name in ("id", *FIELDS)} for row in own.key]
    own.key[0]["citation"] = " ".join(own.key[0]["citation"].split())
    own.save()
    (own.folder / "register.json").unlink()
    own.paths[0].write_text(own.paths[0].read_text(), encoding="utf-16", newline="\r\n")
    assert evals.run_arm("phrases", own.folder).packs_right == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"action": "MAYBE"}, "action: Input should be"),
        ({"contribution_shortfall_cents": 12.5}, "contribution_shortfall_cents"),
        ({"id": "../elsewhere"}, "There is no packs/"),
        ({"citation": "a line that is not there"}, "The citation is not in"),
        ({"finding": "none"}, "must be null"),
    ],
)
def test_a_bad_key_is_refused_with_its_line(cases, cli, change, message):
    own = cases("clean", "short")
    own.key[1] |= change
    own.save()
    ran = cli("eval", "run", "--arm", "null", "--corpus", own.folder)
    assert (ran.code, "gold.jsonl:2" in ran.err, message in ran.err) == (2, True, True)


def test_a_pack_left_out_of_the_key_is_refused(cases):
    own = cases("clean", "short")
    own.key.pop()
    own.save()
    with pytest.raises(InputError, match="has no line in"):
        evals.run_arm("null", own.folder)


def test_an_unreadable_pack_counts_as_wrong(cases, cli):
    own = cases("clean", "short")
    own.paths[0].write_text("a shopping list")
    ran = cli("eval", "run", "--arm", "phrases", "--corpus", own.folder)
    assert (ran.code, "1 of 2 right" in ran.out, "no answer" in ran.out) == (1, True, True)


def test_an_interrupted_run_is_kept_and_resumed(cases):
    own, seen = cases("clean", "short", "prepaid"), []

    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        evals.run_arm("phrases", own.folder, record="run.json", progress=interrupt)
    assert (evals.load_run("run.json").packs_right, evals.load_run("run.json").packs_failed) == (1, 2)
    run = evals.run_arm("phrases", own.folder, record="run.json", resume=True, progress=lambda n, _: seen.append(n))
    assert (run.packs_right, seen) == (3, [2, 3])
    with pytest.raises(InputError, match="another corpus"):
        evals.run_arm("phrases", record="run.json", resume=True)


def test_rescoring_follows_a_corrected_key_and_refuses_other_packs(cases):
    own = cases("short")
    assert evals.run_arm("phrases", own.folder, record="run.json").packs_right == 1
    own.key[0]["contribution_shortfall_cents"] += 1
    own.save()
    assert evals.rescore("run.json", own.folder).packs_right == 0
    own.paths[0].write_text(own.paths[0].read_text() + "  One more note.\n")
    with pytest.raises(InputError, match="other packs"):
        evals.rescore("run.json", own.folder)


@pytest.fixture
def records(cases, cli):
    own = cases("clean", "short", "settled_row_plain")
    assert cli("eval", "run", "--arm", "null", "--arm", "phrases", "--corpus", own.folder).code == 0
    return "eval-runs/null.json", "eval-runs/phrases.json"


def test_compare_exits_1_when_a_figure_leaves_its_band(records, cli):
    null, phrases = records
    assert cli("eval", "compare", null, phrases).code == 0
    ran = cli("eval", "compare", phrases, null, "--format", "json", "--band", "packs_right=2")
    result = json.loads(ran.out)
    status = {change["figure"]: change["status"] for change in result["changes"]}
    assert (ran.code, status["packs_right"], status["settlements_missed"]) == (1, "within band", "left band")
    assert result["paired"] == {"only_a": 2, "only_b": 0, "p_value": 0.5}


def test_a_band_can_be_a_percentage(records):
    before = evals.load_run(records[1])
    slower = [replace(before, timings={"total": evals.record.Timing(1, p95)}) for p95 in (10, 12.5, 12.6)]
    assert [evals.compare(slower[0], run, {"p95_ms": "25%"}).passed for run in slower] == [True, True, False]


def test_an_unmeasured_figure_is_not_zero_and_passes_no_band(records, cli):
    ran = cli("eval", "compare", *records, "--band", "cost=10%")
    [line] = [line.split() for line in ran.out.splitlines() if line.startswith("  cost")]
    assert (ran.code, line) == (1, ["cost", "unmeasured", "unmeasured", "10%", "unmeasured"])


@pytest.mark.parametrize("fingerprint", ["dataset", "rulebook"])
def test_compare_refuses_other_fingerprints(records, cli, fingerprint):
    other = json.loads(Path(records[0]).read_text()) | {f"{fingerprint}_sha256": "0" * 64}
    Path("other.json").write_text(json.dumps(other))
    ran = cli("eval", "compare", records[0], "other.json")
    assert (ran.code, f"different {fingerprint} fingerprints" in ran.err) == (2, True)


@pytest.mark.parametrize("band", ["speed=1", "cost", "cost=-1"])
def test_a_bad_band_is_refused(records, cli, band):
    assert cli("eval", "compare", *records, "--band", band).code == 2
