import runpy

import pytest

from tests import ROOT

SCORING = runpy.run_path(str(ROOT / "accuracy" / "notes" / "score.py"))
HELD_OUT = SCORING["read_notes"](SCORING["HELD_OUT"])


@pytest.mark.parametrize("name", SCORING["READERS"])
def test_the_manual_gives_the_measured_scores(name):
    outcomes = SCORING["score"](HELD_OUT, SCORING["READERS"][name])
    assert "\n".join(SCORING["rows"](name, HELD_OUT, outcomes)) in (ROOT / "docs" / "notes.md").read_text("utf-8")


def test_no_held_out_note_is_trained_on():
    trained = SCORING["read_notes"](sorted((ROOT / "training" / "notes").glob("*.jsonl")))
    assert not {note["text"].lower() for note in HELD_OUT} & {note["text"].lower() for note in trained}
