"""The reader's word lists, loaded on first use so that a pack of routine notes never pays for them."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from crossfoot.prose.cues import Cues, spellings

PACKAGE = "crossfoot.fund.notes"


@dataclass(frozen=True, slots=True)
class Lexicon:
    """`words.toml` describes the sets, and `concepts.toml` the concepts. `words` are all that the concepts use."""

    concepts: Cues
    words: frozenset[str]
    shorthand: dict[str, list[str]]
    store_words: frozenset[str]
    paper_words: frozenset[str]
    company_words: frozenset[str]
    common_words: frozenset[str]
    openers: frozenset[str]
    foreign: frozenset[str]
    office_words: frozenset[str]


@cache
def lexicon() -> Lexicon:
    concepts, lists = _load("concepts.toml"), _load("words.toml")
    choices = {choice for phrases in concepts.values() for phrase in phrases for choice in phrase.split()}
    words = frozenset(word for choice in choices for word in spellings(choice))
    shorthand = {short: full.split() for full, shorts in lists.pop("shorthand").items() for short in shorts}
    return Lexicon(Cues(concepts), words, shorthand, **{name: frozenset(listed) for name, listed in lists.items()})


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(files(PACKAGE).joinpath(name).read_text(encoding="utf-8"))
