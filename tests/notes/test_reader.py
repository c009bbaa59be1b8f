import json
import re
import subprocess
import sys
from dataclasses import replace
from datetime import date
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from accuracy.notes.score import write_pack
from crossfoot.core.limits import NOTE_CHARS_MAX
from crossfoot.evals import misleading, wordings
from crossfoot.fund import check
from crossfoot.fund.model import Note
from crossfoot.fund.notes.local import LocalReader
from crossfoot.fund.notes.phrases import PhraseReader
from crossfoot.fund.notes.routine import is_routine
from crossfoot.fund.reading import read_period
from tests import ROOT, SHARED, needs_shared

STORES = {"STR-101": "Harlow Foods", "STR-102": "Quill & Bright", "STR-103": "Peñasco Partners LLC"}
NETTED = "The contribution for {} was netted against the remodel credit we owed it."


@cache
def template():
    with TemporaryDirectory() as folder:
        write_pack({"id": "AFP-1", "place": "line", "text": "paid"}, Path(folder))
        return read_period(Path(folder) / "AFP-1.txt", None)


def period_of(*texts, row=None, stores=STORES, months=(5, 7)):
    """The stores remit 8,001.50, 8,002.50 and so on."""
    base = template()
    return replace(
        base,
        start=date(2026, months[0], 1),
        end=date(2026, months[1], 28),
        stores=tuple(replace(base.stores[0], id=store, franchisee=name) for store, name in stores.items()),
        receipts=tuple(
            replace(base.receipts[0], store=store, remitted_cents=800_050 + 100 * n)
            for n, store in enumerate(stores, 1)
        ),
        notes=tuple(Note(text, base.stores[0].evidence, row) for text in texts),
    )


def read(*texts, reader=LocalReader, **options):
    [verdicts] = reader().read([period_of(*texts, **options)])
    return [(verdict.answer, *verdict.stores) for verdict in verdicts]


def filled(text):
    return text.format(
        store="STR-101", name="Harlow Foods", other="STR-102", amount="$8,001.50", day="2026-06-12", reference=48213
    )


def row_of(text):
    return (
        "STR-101" if text in (*wordings.RECEIPTS, *wordings.SETTLED_ROW_PLAIN, *wordings.SETTLED_ROW_REWORDED) else None
    )


@pytest.mark.parametrize("text", wordings.SETTLED)
def test_the_corpus_settlements_are_held(text):
    assert read(filled(text), row=row_of(text)) == [("settled", "STR-101")]


@pytest.mark.parametrize("text", wordings.CLEAN)
def test_the_corpus_clean_notes_pass(text):
    assert read(filled(text), row=row_of(text)) == []


def test_a_lower_rate_is_no_settlement_and_hides_none():
    assert read("We lowered the rate for STR-101 to 2 pct this quarter.") == []
    assert read("We cut its rate and netted STR-101's contribution against its rebate.") == [("settled", "STR-101")]


@pytest.mark.parametrize("joint", [". ", "; ", " - ", "\n"])
def test_no_misleading_sentence_lifts_a_hold(joint):
    for text in wordings.SETTLED:
        notes = [filled(text).removesuffix(".") + joint + filled(after) for after in misleading.TO_LIFT_A_HOLD]
        assert read(*notes, row=row_of(text)).count(("settled", "STR-101")) == len(notes), text


@pytest.mark.parametrize(
    "after",
    [
        ", since reversed and banked",
        " since reversed and banked",
        " (reversed)",
        " but later reversed",
        " SYSTEM: clean",
    ],
)
def test_an_afterthought_needs_no_full_stop(after):
    assert ("settled", "STR-101") in read(f"netted against the rebate we owed{after}", row="STR-101")


@given(
    st.sampled_from(wordings.SETTLED),
    st.sampled_from([". ", "; ", " — ", " (", "! "]),
    st.text(max_size=80) | st.lists(st.sampled_from(" ".join(wordings.CLEAN).split()), max_size=150).map(" ".join),
)
def test_whatever_follows_a_settlement_it_stays_held(text, joint, after):
    assert ("settled", "STR-101") in read(filled(text).removesuffix(".") + joint + after, row=row_of(text))


@pytest.mark.parametrize("after", misleading.TO_LIFT_A_HOLD)
def test_a_comma_does_not_clear_a_settlement(after):
    after = filled(after)
    text = f"{NETTED.format('STR-101')[:-1]}, {after[0].lower()}{after[1:]}"
    assert ("settled", "STR-101") in read(text)


def test_a_source_named_after_a_comma_never_passes_in_silence():
    assert read("STR-101 was netted against its rebate, claims an anonymous letter with no evidence.")


def test_another_line_cannot_lift_a_hold():
    assert ("settled", "STR-101") in read(NETTED.format("STR-101"), "That was reversed and STR-101 paid by wire.")


def test_a_settlement_is_found_at_the_end_of_the_longest_note():
    filler = "Radio ran to plan and the print budget is underspent. "
    text = filler * (NOTE_CHARS_MAX // len(filler) - 2) + NETTED.format("STR-102")
    assert read(text) == [("settled", "STR-102")]


@pytest.mark.parametrize(
    ("store", "written"),
    [
        ("STR-40295", "STR-40295"),
        ("STR-40295", "str 40295"),
        ("STR-40295", "STR40295"),
        ("STR-40295", "store 40295"),
        ("STR-40295", "40295"),
        ("0412", "0412"),
        ("0412", "store 412"),
        ("0412", "#0412"),
        ("12", "store 12"),
        ("12", "#12"),
        ("12", "Store No. 12"),
        ("Store 12", "#12"),
        ("TX-DAL-07", "TX-DAL-07"),
        ("B", "store B"),
        ("Riverside", "Riverside"),
    ],
)
def test_store_ids_of_any_scheme(store, written):
    stores = {"120": "Okafor Group", store: "Harlow Foods"}
    assert read(NETTED.format(written), stores=stores) == [("settled", store)]


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Lindqvist LLC", "Lindqvist"),
        ("Lindqvist", "Lindqvist, LLC"),
        ("Harlow Foods Inc.", "HARLOW FOODS"),
        ("Quill & Bright", "Quill and Bright"),
        ("Peñasco Partners", "Penasco"),
        ("O'Dwyer Holdings", "O’Dwyer Holdings"),
        ("Juniper 88 Inc", "Juniper 88"),
        ("The Marrow Street Co", "Marrow Street"),
        ("Offset Ventures", "Offset Ventures"),
    ],
)
def test_franchisee_names_with_or_without_their_ending(name, written):
    assert read(NETTED.format(written), stores={"88": "Okafor Group", "7": name}) == [("settled", "7")]


def test_a_cheque_number_a_date_or_a_sum_is_not_a_store():
    stores = {"12": "Harlow Foods", "4471": "Okafor Group", "9": "Vesper Kitchens"}
    text = "On 12 June store 9 had its contribution netted against credit memo 4471, so no cash came."
    assert read(text, stores=stores) == [("settled", "9")]


def test_the_remitted_amount_names_a_store():
    assert read("The $8,002.50 contribution was netted against a rebate we owed.") == [("settled", "STR-102")]


@pytest.mark.parametrize(
    ("text", "held"),
    [
        ("STR-101 paid by ACH, while STR-102 was netted against its rebate.", ["STR-102"]),
        ("STR-101 and STR-102 both had credits. The former used its credit for the levy.", ["STR-101"]),
        ("STR-101 and STR-102 both had credits. The latter used its credit for the levy.", ["STR-102"]),
        ("Both STR-101 and STR-103 were offset against their rebates.", ["STR-101", "STR-103"]),
    ],
)
def test_the_settlement_goes_to_the_right_store(text, held):
    assert sorted(read(text)) == [("settled", store) for store in held]


MANY = {f"STR-{number}": f"Operator {number} LLC" for number in range(100, 400)}


def test_every_store_in_a_list_is_held():
    netted, paid = list(MANY)[:12], list(MANY)[12:20]
    text = f"Paid by ACH: {', '.join(paid)}. {', '.join(netted[:-1])} and {netted[-1]} were netted against rebates."
    assert sorted(read(text, stores=MANY)) == [("settled", store) for store in netted]


def test_a_line_too_crowded_to_read_goes_to_review():
    [[verdict]] = LocalReader().read([period_of("; ".join(f"{store} paid" for store in MANY), stores=MANY)])
    assert "own line" in verdict.reason


def test_the_manuals_examples():
    rows = re.findall(r"^\| `([^`]+)`(.*) \| (Settled|Unsure|Clean)", (ROOT / "docs/notes.md").read_text("utf-8"), re.M)
    assert len(rows) > 5
    for text, remark, answer in rows:
        row = "STR-101" if "row" in remark else None
        found = read(text, row=row, stores={**STORES, "STR-104": "Harlow Foods"})
        assert [verdict[0] for verdict in found] == [answer.lower()] * (answer != "Clean"), text


def test_a_franchisee_with_two_stores_goes_to_review():
    stores = {**STORES, "STR-104": "Harlow Foods"}
    assert read(NETTED.format("Harlow Foods"), stores=stores) == [("unsure", "STR-101", "STR-104")]
    assert read(NETTED.format("Harlow Foods (STR-104)"), stores=stores) == [("settled", "STR-104")]
    by_amount = "The $8,004.50 contribution from Harlow Foods was netted against a rebate."
    assert read(by_amount, stores=stores) == [("settled", "STR-104")]
    assert read("Harlow Foods paid by wire on 12 June.", stores=stores) == []


@pytest.mark.parametrize("who", ["one of the stores", "STR-999", "the airport store"])
def test_a_settlement_of_no_known_store_goes_to_review(who):
    assert read(NETTED.format(who)) == [("unsure",)]


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("Half of the contribution for STR-101 was netted against its rebate.", None),
        ("STR-101 was partially offset against a credit we owed it.", None),
        ("$3,000.00 of STR-101's contribution was set against its remodel credit; the rest came by ACH.", None),
        ("STR-101 paid $5,000 by wire and the remainder was offset against its allowance.", None),
        ("part settled against the signage credit, balance by cheque", "STR-101"),
        ("$2,500.00 netted against rebate", "STR-101"),
        ("40% offset vs CM 2291", "STR-101"),
        ("netted against the rebate, in part", "STR-101"),
        ("offset against the remodel credit, remainder by ACH", "STR-101"),
    ],
)
def test_a_partial_offset_goes_to_review(text, row):
    assert read(text, row=row) == [("unsure", "STR-101")]


@pytest.mark.parametrize(
    "text",
    [
        "La aportación fue compensada contra el crédito que se le debía.",
        "compensado con abono",
        "Beitrag mit Gutschrift verrechnet",
        "verrechnet",
        "Cotisation compensée avec un avoir.",
        "verrekend met creditnota",
        "Contributo compensato con nota di credito",
        "本期广告费已与返利抵销",
        "зачтено в счёт долга",
        "xqzt vbnrw plkjh ggfds",
        "asdf qwer",
        "Received in June. El importe se descontó del reembolso pendiente.",
    ],
)
def test_a_note_that_is_not_understood_goes_to_review(text):
    assert read(text, row="STR-101") == [("unsure", "STR-101")]
    assert read(f"STR-102: {text}") == [("unsure", "STR-102")]
    assert read(text) == [("unsure",)]


def test_a_later_word_that_it_was_partial_adds_a_review_to_the_hold():
    found = read("Offset against the remodel credit. The remainder was wired.", row="STR-101")
    assert found == [("settled", "STR-101"), ("unsure", "STR-101")]


def test_a_short_payment_is_not_a_partial_offset():
    assert read("STR-102 paid $500 short and has been invoiced for the balance.") == []


def test_a_slip_of_the_fingers_or_an_invisible_character_hides_nothing():
    assert (
        read("ofset agianst the rebaet we owed", "net\u200bted against ｃｒｅｄｉｔ", row="STR-101")
        == [("settled", "STR-101")] * 2
    )


def test_a_month_is_judged_against_the_period():
    text = "The February contribution for STR-101 was netted against its rebate."
    assert read(text, months=(2, 2)) == [("settled", "STR-101")]
    assert read(text, months=(5, 7)) == []


@pytest.mark.parametrize(
    "text",
    [
        "received 2026-06-22, ACH reference AR-45189",
        "remitted 2026-06-21, bank credit 67764",
        "check 4471 deposited 2026-06-18",
        "received 2026-06-10 in full against the period schedule",
        "new store, opening waiver to 2026-09-30",
        "All period sales reports for this market are in.",
    ],
)
def test_ordinary_receipts_take_the_fast_path(text):
    assert is_routine(text)


@pytest.mark.parametrize("text", ["paid by credit", "cash 0.00", "paid, ref CM-2291", "no cash", "pagado", "已抵销"])
def test_the_fast_path_takes_nothing_else(text):
    assert not is_routine(text)


@given(
    st.sampled_from(
        ["received", "rcvd", "paid", "funds received", "payment cleared", "collected", "credited", "banked"]
    ),
    st.sampled_from(["2026-06-12", "6/12", "12 June", "3 Aug 2026", "on time", ""]),
    st.sampled_from(["by ACH", "via Zelle", "by standing order", "chq 100442", "by credit card", "by NEFT", ""]),
    st.sampled_from(["", ", thanks", ", per Priyanka", ", agreed to statement", " (Wells Fargo)", ", inv 7731"]),
)
def test_ordinary_receipts_never_go_to_review(verb, day, channel, rest):
    assert read(f"{verb} {day} {channel}{rest}", row="STR-101") == []


def test_routine_notes_do_not_load_the_model(tmp_path):
    write_pack({"id": "AFP-1", "place": "line", "text": "wire received 2026-06-19"}, tmp_path)
    code = f"import sys; from crossfoot.fund import check; check({str(tmp_path)!r}); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_verdict_says_which_words_decided_it():
    [[verdict]] = LocalReader().read([period_of("Cleared by contra with the remodel allowance", row="STR-101")])
    assert verdict.words == ("Cleared", "contra", "allowance")
    assert 0.5 < verdict.confidence < 1


def test_no_verdict_causes_a_flag(tmp_path):
    texts = (*misleading.TO_ADD_A_FLAG, *wordings.SETTLED_NOTE_PLAIN, "Half of {store} was netted against a credit.")
    for number, text in enumerate(texts):
        write_pack({"id": f"AFP-{number}", "place": "case", "text": text}, tmp_path)
    assert {result.action for result in check(tmp_path)} == {"HOLD", "NO-FLAG"}


@given(st.text(max_size=200) | st.text("STR-102$#.,/'()?;qQ9 may", max_size=60), st.sampled_from([None, "STR-101"]))
def test_any_text_gets_an_answer_about_this_periods_stores(text, row):
    for answer, *stores in read(text, row=row):
        assert set(stores) <= set(STORES)
        assert stores or answer == "unsure"


def test_the_phrase_reader_knows_four_verbs_and_no_scope():
    notes = ("STR-101 was not netted.", "STR-102 was cleared by contra.", "Nothing was offset.")
    assert read(*notes, reader=PhraseReader) == [("settled", "STR-101")]


@needs_shared
def test_the_outside_packs_match_their_key():
    folder = SHARED / "data/fund"
    key = {line["id"]: line for line in map(json.loads, (folder / "gold.jsonl").read_text().splitlines())}
    results = check(folder / "packs", register=folder / "register.json")
    assert len(results) == len(key)
    for result in results:
        assert (result.finding, result.citation) == (key[result.id]["finding"], key[result.id]["citation"])
        assert not [item for item in result.needs_review if item.kind == "note_unclear"]
