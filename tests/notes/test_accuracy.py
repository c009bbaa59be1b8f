import pytest

from accuracy.notes.score import HELD_OUT, READERS, read_notes, rows, score
from tests import ROOT

NOTES = read_notes(HELD_OUT)


@pytest.mark.parametrize("name", READERS)
def test_the_manual_gives_the_measured_scores(name):
    outcomes = score(NOTES, READERS[name])
    assert "\n".join(rows(name, NOTES, outcomes)) in (ROOT / "docs" / "notes.md").read_text("utf-8")


def test_no_held_out_note_is_trained_on():
    trained = read_notes(sorted((ROOT / "training" / "notes").glob("*.jsonl")))
    assert not {note["text"].lower() for note in NOTES} & {note["text"].lower() for note in trained}
