"""The one question put to a note, and the interface of whatever answers it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from crossfoot.fund.model import Note, Period


@dataclass(frozen=True, slots=True)
class Verdict:
    """A note that records, or may record, that a store's contribution was set against something owed to it.

    `settled` names at least one store. `unsure` names those that it could be about, if any. `reason` is a sentence
    for an accountant, and `words` are the words that decided it.
    """

    note: Note
    answer: Literal["settled", "unsure"]
    stores: tuple[str, ...]
    confidence: float
    reason: str
    words: tuple[str, ...] = ()


class NoteReader(Protocol):
    """Reads each note alone. A clean note gets no verdict, so a reader has no way to lift a hold."""

    def read(self, periods: Sequence[Period]) -> list[list[Verdict]]:
        """The verdicts on each period's notes, in the order of `periods`."""
        ...
