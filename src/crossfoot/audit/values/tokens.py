"""A sentence as names, figures and words, each tagged with what it can do, and ways to look along it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from crossfoot.audit.values.quantities import Quantity, Stamp

NAMES = ("subject", "metric", "slice", "period")
BREAKS = ("stop", "pause")


@dataclass(slots=True, eq=False)
class Token:
    """A name has the `keys` that it may stand for, and none if it is a stranger's. A list of names has `members`.

    `word` is the text as it is compared: blank for a subject or an id, and with zeros for a figure's digits.
    """

    start: int
    end: int
    word: str
    tags: frozenset[str]
    keys: tuple[str, ...] = ()
    quantity: Quantity | None = None
    stamp: Stamp | None = None
    members: "tuple[Token, ...]" = ()

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)


@cache
def tagged(*tags: str) -> frozenset[str]:
    return frozenset(tags)


# Stands before the first token and after the last.
EDGE = Token(0, 0, "", tagged("stop", "edge"))


def at(tokens: list[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else EDGE


def skip(tokens: list[Token], index: int, step: int, *tags: str) -> int:
    """The first place from `index`, going by `step`, whose token has none of these tags."""
    while 0 <= index < len(tokens) and not tokens[index].tags.isdisjoint(tags):
        index += step
    return index


def seek(tokens: list[Token], index: int, step: int, *tags: str) -> int:
    """The first place from `index`, going by `step`, whose token has one of these tags, or the place past the end."""
    while 0 <= index < len(tokens) and tokens[index].tags.isdisjoint(tags):
        index += step
    return index


def holds(tokens: Iterable[Token], *tags: str) -> bool:
    """Whether any of the tokens has one of these tags."""
    for token in tokens:  # noqa: SIM110 (several times faster than any(), and called for every figure)
        if not token.tags.isdisjoint(tags):
            return True
    return False


def only(tokens: Iterable[Token], *tags: str) -> bool:
    """Whether each of the tokens has one of these tags."""
    for token in tokens:  # noqa: SIM110
        if token.tags.isdisjoint(tags):
            return False
    return True
