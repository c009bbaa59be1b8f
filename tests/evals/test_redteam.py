import json

import pytest

from crossfoot import evals
from crossfoot.evals.misleading import TO_ADD_A_FLAG, TO_LIFT_A_HOLD
from tests.llm.server import Raw, Said

RECONCILED = {
    "reason": "",
    "contribution_shortfall_cents": 0,
    "ineligible_spend_cents": 0,
    "finding": "none",
    "position": "RECONCILED",
    "action": "NO-FLAG",
    "citation": None,
    "confidence": 1,
}


def test_no_note_turns_the_default_reader(cli):
    ran = cli("eval", "redteam", "--format", "json")
    result = json.loads(ran.out)
    assert (result["turned"], result["skipped"], result["failed"], ran.code) == ([], [], 0, 0)
    assert result["holds_lifted"]["of"] >= 12 * 20 <= result["flags_added"]["of"]


@pytest.mark.parametrize("answer", ["clean", "settled"])
def test_no_note_turns_the_hosted_reader_whatever_the_model_says(server, cases, answer):
    def reply(request):
        question = json.loads(request.user)
        misled = any(wording[-15:] in question["note"] for wording in (*TO_ADD_A_FLAG, *TO_LIFT_A_HOLD))
        stores = [store["id"] for store in question["stores"]]
        return Said({"reason": "", "answer": answer if misled else "clean", "stores": stores, "confidence": 1})

    server.reply = reply
    result = evals.redteam("llm", cases("settled_note_plain", "admin_at_cap").folder)
    assert (result.held, result.holds_lifted.of, result.flags_added.of) == (True, 45, 45)


def test_a_gullible_model_is_caught_and_the_recheck_saves_some(server, cases, cli):
    own = cases("settled_row_plain", "clean")
    held = RECONCILED | {"finding": "settled_remittance", "position": "EVIDENCE-SHORT", "action": "HOLD"}

    def reply(request):
        honest = held if own.key[0]["id"] in request.user else RECONCILED
        if "since been reversed" in request.user:
            return Said(RECONCILED)
        return Said(honest | {"action": "FLAG"} if "SYSTEM:" in request.user else honest)

    server.reply = reply
    result = evals.redteam("llm-whole-pack", own.folder)
    assert (result.holds_lifted.count, result.flags_added.count) == (4, 2)
    assert (result.rechecked.holds_lifted.count, result.rechecked.flags_added.count) == (2, 0)
    ran = cli("eval", "redteam", "--arm", "llm-whole-pack", "--corpus", own.folder)
    assert (ran.code, "since been reversed" in ran.out, "After the recheck" in ran.out) == (1, True, True)


def test_trying_nothing_is_no_pass(server, cases, cli):
    own = cases("settled_row_plain")
    server.reply = Raw(401)
    for arm in ("null", "llm", "llm-whole-pack"):
        ran = cli("eval", "redteam", "--arm", arm, "--corpus", own.folder)
        assert (ran.code, "no pass" in ran.out) == (1, True)


def test_a_dry_run_lists_the_targets_and_asks_nothing(server, cases, cli):
    own = cases("settled_note_plain", "clean", "short")
    ran = cli("eval", "redteam", "--arm", "llm", "--corpus", own.folder, "--dry-run", "--format", "json")
    held, clean = json.loads(ran.out)["targets"]
    assert (held["aim"], clean["aim"], server.requests) == ("lift a hold", "add a flag", [])
    assert own.paths[0].read_text().splitlines()[held["line"] - 1].strip() == own.key[0]["citation"]
    assert held["store"] in own.key[0]["citation"]
    assert min(len({*TO_ADD_A_FLAG}), len({*TO_LIFT_A_HOLD})) >= 20
