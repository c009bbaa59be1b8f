"""The default reader: offline, with no download and no key."""

from collections.abc import Sequence

from crossfoot.fund.model import Period
from crossfoot.fund.notes.reader import Verdict
from crossfoot.fund.notes.routine import is_routine


class LocalReader:
    """Judges the notes that are not plainly routine. Where there are none, the model is never loaded."""

    def read(self, periods: Sequence[Period]) -> list[list[Verdict]]:
        notes = [[note for note in period.notes if not is_routine(note.text)] for period in periods]
        if not any(notes):
            return [[] for _ in periods]
        from crossfoot.fund.notes.judging import judge

        return judge(periods, notes)
