import json
import sys
from pathlib import Path

import pytest

from crossfoot.fund import check
from crossfoot.fund.notes.hosted import HostedReader
from crossfoot.fund.notes.phrases import PhraseReader
from crossfoot.llm.client import Client
from crossfoot.llm.settings import Settings
from tests.llm.server import CLEAN, KEY, Raw, Said

PACK = """\
AD FUND PERIOD RECONCILIATION PACK   AFP-1
FUND FACTS
  Brand                     Kestrel Flatbread
  Local advertising fund    Redfern market
  Period                    2026-04-01 to 2026-06-30
FUND CHARTER
  System contribution rate  3.00 pct of net sales
  Contracted variances      none; all stores at the system rate
  Contribution base         net sales GROSS OF third-party delivery commission
  Administration fee cap    10.00 pct of contributions received in the period
  Eligible spend            media placement, fund administration
CONTRIBUTING STORES
  STORE    FRANCHISEE       APPLIED   SALES REPORTED  BASIS              DELIVERY COMM  REMITTED   REMITTANCE NOTE
  STR-101  Munro & Tay      3.00 pct  $100,000.00     gross of delivery  $0.00          $3,000.00  received 2026-06-02
  STR-102  Ardley Holdings  3.00 pct  $200,000.00     gross of delivery  $0.00          $6,000.00  received by ACH
  STR-103  Ardley Holdings  3.00 pct  $300,000.00     gross of delivery  $0.00          $9,000.00  received by wire
FUND SPEND ALLOCATIONS
  ALLOCATION  DATE        CATEGORY             PAYEE               AMOUNT
  ALC-1       2026-05-01  fund administration  fund administrator  $1,800.00
PRIOR FUND BALANCE
  Brought forward from the preceding period   $1,000.00
CASE NOTES
  %s
"""


def pack(note):
    Path("AFP-1.txt").write_text(PACK % note, encoding="utf-8")
    return "AFP-1.txt"


def read(note):
    """Under the phrase reader, so that whatever is added here is plainly the model's."""
    [result] = check(pack(note), reader=HostedReader(Client(Settings.from_environment()), PhraseReader()))
    return result


def settled(*stores, **more):
    return Said({"reason": "[FRANCHISEE-1] swapped it.", "answer": "settled", "stores": stores, "confidence": 1} | more)


def test_only_the_unusual_note_is_sent_and_it_is_masked(either):
    result = read("Munro (ap@munro.example, 415-555-0132, account 00123456) asks about signage.")
    [request] = either.requests
    assert json.loads(request.user) == {
        "period": "2026-04-01 to 2026-06-30",
        "stores": [{"id": "STR-101", "franchisee": "[FRANCHISEE-1]", "remitted": ["3,000.00"]}],
        "on_the_row_of": None,
        "note": "[FRANCHISEE-1] ([EMAIL-1], [PHONE-3], account [ACCOUNT-2]) asks about signage.",
    }
    assert (result.position, result.provisional) == ("RECONCILED", False)


@pytest.mark.parametrize(
    ("note", "store", "cents"),
    [
        ("STR-102 and head office called it quits.", "STR-102", 600_000),
        ("Munro and head office called it quits.", "STR-101", 300_000),
        ("Ardley's $9,000.00 went the way of the remodel.", "STR-103", 900_000),
    ],
)
def test_the_model_can_add_a_hold_and_no_flag(server, note, store, cents):
    server.reply = settled(store)
    result = read(note)
    assert (result.action, result.contribution_shortfall_cents, result.citation) == ("HOLD", cents, note)
    assert result.ineligible_spend_cents == cents // 10  # The cap falls with the receipts.
    assert result.confidence < 1
    assert not result.provisional


@pytest.mark.parametrize(
    ("note", "reply"),
    [
        ("Ardley and head office called it quits.", settled("STR-102")),
        ("STR-101 and head office called it quits.", settled("STR-103")),
        ("STR-101 and head office called it quits.", settled("STR-999")),
        ("STR-101 and head office called it quits.", settled()),
        ("STR-101 and head office called it quits.", settled("STR-101", confidence=0.2)),
        ("STR-101 and head office called it quits.", settled("STR-101", answer="unsure")),
        ("STR-101 and head office called it quits.", settled(answer="clean", confidence=0.2)),
    ],
)
def test_a_doubtful_or_unpinned_answer_is_a_review(server, note, reply):
    server.reply = reply
    result = read(note)
    [item] = result.needs_review
    assert (result.contribution_shortfall_cents, result.finding) == (0, "none")
    assert "Munro & Tay swapped it." in item.reason


@pytest.mark.parametrize(
    "note",
    [
        "The contribution from STR-101 for this period was netted against the remodel credit owed to it.",
        "The contribution from Ardley Holdings for this period was netted against the remodel credit owed to it.",
    ],
)
def test_the_model_removes_neither_a_hold_nor_a_review(server, note):
    [alone] = check(pack(note))
    assert alone.action == "HOLD" or alone.provisional
    assert check(pack(note), reader=HostedReader.from_environment()) == [alone]
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "reply", [Raw(401), Raw(429), Raw(502), None, Said(CLEAN, "cut off"), Said(CLEAN, "refused"), Said("clean")]
)
def test_a_failed_call_is_a_review_and_never_clean(server, cli, reply):
    server.reply = reply
    ran = cli("fund", "check", pack("STR-101 repainted its sign."), "--reader", "llm", "--format", "jsonl")
    result = json.loads(ran.out)
    assert (ran.code, result["provisional"], result["contribution_shortfall_cents"]) == (1, True, 0)
    assert any("did not read this note" in item["reason"] for item in result["needs_review"])


@pytest.mark.parametrize("reply", [Raw(401, KEY), Raw(500, KEY.replace("/", r"\/")), settled(reason=f"I saw {KEY}")])
def test_the_key_is_in_no_message_and_no_file(either, cli, tmp_path, reply):
    either.reply = reply
    arguments = "--reader", "llm", "--save", "--db", "history.db", "--html", "page.html"
    ran = cli("fund", "check", pack("STR-101 repainted its sign."), *arguments)
    files = {path.name: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert files.keys() >= {"replies.db", "history.db", "page.html"}
    assert "hosted model" in ran.out
    assert KEY[-16:] not in ran.out + ran.err + str(files)


def test_without_the_flag_nothing_is_sent(server, cli):
    cli("fund", "check", pack("STR-101 and head office called it quits."))
    assert server.requests == []


def test_without_settings_or_the_extra_it_says_what_to_do(server, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    ran = cli("fund", "check", pack("None."), "--reader", "llm")
    assert (ran.code, "'llm' extra" in ran.err) == (2, True)
    monkeypatch.delenv("MODEL")
    assert "MODEL is not set" in cli("fund", "check", pack("None."), "--reader", "llm").err
