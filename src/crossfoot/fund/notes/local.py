"""The default reader: offline, with no download and no key."""

from collections.abc import Sequence

from crossfoot.fund.model import Period
from crossfoot.fund.notes.phrases import PhraseReader
from crossfoot.fund.notes.reader import Verdict


class LocalReader:
    def read(self, periods: Sequence[Period]) -> list[list[Verdict]]:
        return PhraseReader().read(periods)
