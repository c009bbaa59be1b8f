import json
from decimal import Decimal
from pathlib import Path

import pytest

from crossfoot import evals
from crossfoot.core.errors import InputError
from crossfoot.evals.corpus import load_corpus
from crossfoot.evals.scoring import FIELDS
from crossfoot.fund.notes.masking import Mask
from crossfoot.fund.reading import read_period
from tests.llm.server import KEY, Raw, Said

PRICES = {"currency": "USD", "models": {"mock": {"input": 2, "cached": 0.5, "output": 10}}}


def oracle(own, **wrong):
    """A model that knows the key, and quotes the cited line as it was shown."""

    def reply(request):
        row = next(row for row in own.key if row["id"] in request.user)
        lines = [line for line in request.user.splitlines() if row["citation"] and row["citation"][-40:] in line]
        answer = {name: row[name] for name in FIELDS} | {"citation": next(iter(lines), None)}
        return Said(answer | {"reason": "See [FRANCHISEE-1].", "confidence": 0.8} | wrong)

    return reply


def test_the_whole_pack_is_masked_behind_a_stable_prefix(either, cases):
    own = cases("short", "settled_row_reworded", "register_in_audit")
    either.reply = oracle(own)
    run = evals.run_arm("llm-whole-pack", own.folder)
    assert (run.model, run.packs_right, run.rechecked.all_six.count) == ("mock", 3, 3)
    [prefix] = {request.system for request in either.requests}
    assert "AF-14" in prefix
    assert any(request.user.startswith("Register: in_audit") for request in either.requests)
    stores = [store for path in own.paths for store in read_period(path).stores]
    assert not any(store.franchisee.split()[0] in str(either.requests) for store in stores)
    attempt = run.results[0].attempt
    assert (attempt.answer.citation, attempt.confidence) == (own.key[0]["citation"], 0.8)
    assert attempt.reason == f"See {stores[0].franchisee}."


def test_masking_takes_nothing_but_names_from_a_pack(built):
    for pack in load_corpus(built).packs:
        stores, expected = read_period(pack.path).stores, pack.text
        for number, store in enumerate(stores, 1):
            expected = expected.replace(store.franchisee, f"[FRANCHISEE-{number}]")
        assert Mask(stores).hide(pack.text) == expected


def test_the_recheck_mends_position_and_action_only(server, cases, cli):
    own = cases("clean", "prepaid", "register_disputed", "spend_ineligible")
    server.reply = oracle(own, position="RECONCILED", action="NO-FLAG", ineligible_spend_cents=0)
    ran = cli("eval", "run", "--arm", "llm-whole-pack", "--corpus", own.folder)
    run = evals.load_run("eval-runs/llm-whole-pack.json")
    assert (run.packs_right, run.rechecked.all_six.count, run.rechecked.fields["action"].count) == (1, 3, 4)
    assert "llm-whole-pack rechecked" in ran.out


def test_the_llm_arm_asks_only_about_notes(either, cases):
    own = cases("settled_row_plain", "question_answered")
    run = evals.run_arm("llm", own.folder)
    assert run.results[0].right
    assert run.calls == len(either.requests) > 0
    assert all("note" in json.loads(request.user) for request in either.requests)
    assert run.tokens.input == 1000 * run.calls


@pytest.mark.parametrize("arm", ["llm", "llm-whole-pack"])
def test_a_failed_call_fails_the_run(server, cases, cli, arm):
    server.reply = Raw(500, KEY)
    ran = cli("eval", "run", "--arm", arm, "--corpus", cases("bulletin").folder)
    assert (ran.code, "HTTP 500" in ran.out) == (1, True)
    assert KEY not in ran.out + Path(f"eval-runs/{arm}.json").read_text()


def test_resuming_buys_only_what_is_missing_and_rescoring_nothing(server, cases, cli, monkeypatch):
    own = cases("clean", "short", "prepaid")
    command = "eval", "run", "--arm", "llm-whole-pack", "--corpus", own.folder, "--format", "json"
    server.reply = oracle(own)
    monkeypatch.setenv("CROSSFOOT_DAILY_CALLS", "2")
    first = json.loads(cli(*command).out)
    assert (first["packs_right"], first["scores"]["causes"], first["cost"]) == (2, {"no answer": 1}, None)

    monkeypatch.setenv("CROSSFOOT_CACHE", "an-empty-cache")
    assert json.loads(cli(*command, "--resume").out)["packs_right"] == len(server.requests) == 3

    monkeypatch.delenv("MODEL")
    Path("prices.json").write_text(json.dumps(PRICES))
    run = json.loads(cli(*command, "--rescore", "--prices", "prices.json").out)
    assert run["tokens"] == {"input": 3000, "cached": 2400, "cache_write": None, "output": 150, "reasoning": 30}
    assert (Decimal(run["cost"]), run["currency"], len(server.requests)) == (Decimal("0.0039"), "USD", 3)


@pytest.mark.parametrize(
    "models",
    [
        {"other": {"input": 1, "output": 1}},
        {"mock": {"input": -1, "output": 1}},
        {"mock": {"input": 1, "output": 1, "cahced": 0}},
    ],
)
def test_a_bad_price_file_is_refused_before_any_call(server, cases, models):
    Path("prices.json").write_text(json.dumps(PRICES | {"models": models}))
    with pytest.raises(InputError, match=r"prices\.json"):
        evals.run_arm("llm", cases("bulletin").folder, prices="prices.json")
    assert server.requests == []
