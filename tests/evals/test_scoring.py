from dataclasses import replace
from pathlib import Path

import pytest

from crossfoot.core.evidence import Evidence
from crossfoot.evals.corpus import Label, Pack
from crossfoot.evals.scoring import FIELDS, Rate, cites_the_line, grade, paired_test, rate, summarise

LINE = "abcdefghijklmnopqrstuvwxyz0123"
BEFORE = "".join(map(chr, range(0x100, 0x150)))
HELD = Label(500, 0, "settled_remittance", "EVIDENCE-SHORT", "HOLD", LINE, "A")
CLEAN = Label(0, 0, "none", "RECONCILED", "NO-FLAG", None, "B")


def pack(label, text=f"{BEFORE}\n   {LINE}\n"):
    return Pack(Path("pack.txt"), text, label, Evidence("gold.jsonl", 1, ""))


@pytest.mark.parametrize(
    ("quote", "right"),
    [
        (f"  {LINE}\n", True),
        (LINE[:18], True),
        (LINE[:17], False),
        (f"{BEFORE[-69:]}\t\t{LINE}", True),
        (f"{BEFORE[-70:]}\t\t{LINE}", False),
        (f"{LINE} and words that are not in the pack", False),
        (BEFORE[:30], False),
        ("", False),
        (None, False),
    ],
)
def test_a_quote_covers_60_percent_of_the_line_and_is_30_percent_line(quote, right):
    assert cites_the_line(pack(HELD), quote) is right


def test_a_quote_where_there_is_no_finding_is_wrong():
    assert cites_the_line(pack(CLEAN), None)
    assert not cites_the_line(pack(CLEAN), LINE)


def test_offsets_choose_between_repeats_of_a_line():
    twice = pack(replace(HELD, citation_start=37, citation_end=67), f"{LINE}\n  one\n{LINE}\n  two\n")
    assert cites_the_line(twice, f"{LINE} two")
    assert not cites_the_line(twice, f"{LINE} one")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({}, None),
        ({"contribution_shortfall_cents": 501}, "wrong shortfall"),
        ({"ineligible_spend_cents": 1}, "wrong ineligible spend"),
        ({"position": "FROZEN"}, "wrong position"),
        ({"action": "FLAG"}, "wrong action"),
        ({"citation": None}, "wrong citation"),
        ({"contribution_shortfall_cents": 0, "finding": "none"}, "settlement missed"),
    ],
)
def test_each_field_is_graded_alone_and_a_miss_has_one_cause(change, cause):
    mark = grade(pack(HELD), replace(HELD, **change))
    assert {name for name in FIELDS if not mark.fields[name]} == change.keys()
    assert mark.cause == cause


def test_the_two_harms_are_counted_apart_and_no_answer_is_wrong():
    answers = [(HELD, HELD), (HELD, None), (HELD, CLEAN), (CLEAN, replace(CLEAN, action="FLAG")), (CLEAN, HELD)]
    scores = summarise([(label, grade(pack(label), answer)) for label, answer in answers])
    rates = scores.all_six, scores.settlements_missed, scores.wrongly_flagged, scores.unanswered
    assert [(each.count, each.of) for each in rates] == [(1, 5), (2, 3), (1, 5), (1, 5)]
    assert scores.causes == {"no answer": 1, "settlement missed": 1, "wrong action": 1, "settlement invented": 1}


def test_wilson_intervals():
    assert rate([True] * 81 + [False] * 182) == Rate(81, 263, 0.2553, 0.3662)
    assert rate([False] * 20) == Rate(0, 20, 0, 0.1611)
    assert rate([]) == Rate(0, 0, None, None)


@pytest.mark.parametrize(("only_a", "only_b", "p"), [(0, 0, 1), (3, 3, 1), (0, 7, 2 / 128), (9, 1, 22 / 1024)])
def test_the_paired_test_is_exact_and_ignores_agreements(only_a, only_b, p):
    pairs = [(True, False)] * only_a + [(False, True)] * only_b + [(True, True), (False, False)] * 9
    assert paired_test(pairs).p_value == p
