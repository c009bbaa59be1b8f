"""Finding ids and names in a bank's text, which is upper-cased, abbreviated, run together and cut short."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from crossfoot.bank import words

K = TypeVar("K", bound=Hashable)
Code = tuple[str, ...]
"""An id as its runs of letters and of digits."""

_WORD = re.compile(r"[^\W_]+|#")
_RUN = re.compile(r"[0-9]+|[^0-9]+")
_INITIALS = re.compile(r"[.'’`](?:(?<!\.)|(?<=\b[a-z]\.)(?=[a-z]\b))")
_LETTERS = str.maketrans({"ø": "o", "æ": "ae", "ł": "l", "đ": "d"})
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_TEXT_CHARS_MAX = 4_000
_CUT_CHARS_MIN = 15  # An ACH entry has room for 16 characters of a name.
_HINT_CHARS_MIN = 4


def split(text: str) -> list[str]:
    """Lower-case words without accents or punctuation."""
    text = text[:_TEXT_CHARS_MAX].casefold().replace("&", " and ")
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.translate(_LETTERS))
        text = "".join(c for c in text if not unicodedata.combining(c))
    return _WORD.findall(_INITIALS.sub("", text))


_SHORT = {word: short for short, forms in words.table("short_forms").items() for word in forms}
_LEGAL = frozenset(words.listed("legal_forms"))
BOILERPLATE = frozenset(words.listed("boilerplate")) | _LEGAL


class Phrases:
    """A list from words.toml."""

    def __init__(self, name: str) -> None:
        self._pattern = re.compile(rf"\b(?:{'|'.join(words.listed(name))})\b")

    def are_in(self, text: str) -> bool:
        return bool(self._pattern.search(" ".join(split(text))))


@lru_cache(maxsize=65_536)
def _runs(word: str) -> Code:
    return () if word == "#" else tuple(run.lstrip("0") or "0" for run in _RUN.findall(word))


def code_of(text: str) -> Code:
    """An id as it is compared: `STR-0104`, `str 104` and `STR104` are one."""
    return tuple(run for word in split(text) for run in _runs(word))


class Codes(Generic[K]):
    """Ids and references, found as whole words."""

    def __init__(self, pairs: Iterable[tuple[Code, K]]) -> None:
        self.keys: dict[Code, list[K]] = {}
        for code, key in pairs:
            self.keys.setdefault(code, []).append(key)
        self._starts = {code[:length] for code in self.keys for length in range(1, len(code) + 1)}

    def find(self, text: Sequence[str]) -> Iterator[tuple[int, Code]]:
        """Each code with the position of its first word. The longest at a position wins."""
        free = 0
        for first, word in enumerate(text if self.keys else ()):
            if first < free or (code := _runs(word)) not in self._starts:
                continue
            longest, last = None, first
            while code in self._starts:
                last += 1
                if code in self.keys:
                    longest, free = code, last
                if last == len(text):
                    break
                code += _runs(text[last])
            if longest:
                yield first, longest


def _glue(start: str, word: str) -> str:
    return f"{start} {word}" if start[-1:].isdigit() and word[0].isdigit() else start + word


def _spellings(name: str) -> Iterator[str]:
    for spelled in {name, name.casefold().translate(_UMLAUTS)}:
        full = [word for word in split(spelled) if word not in ("and", "the", "#")]
        core = list(full)
        while len(core) > 1 and _SHORT.get(core[-1], core[-1]) in _LEGAL:
            core.pop()
        for form in (full, core):
            for shorten in (False, True):
                glued = ""
                for word in form:
                    glued = _glue(glued, _SHORT.get(word, word) if shorten else word)
                if len(glued) > 1:
                    yield glued


class Payers(Generic[K]):
    """Companies' names. `own` are the fund's own names, which its statement repeats and which identify nobody."""

    def __init__(self, pairs: Iterable[tuple[str, K]], own: Iterable[str] = ()) -> None:
        self._keys: dict[str, set[K]] = {}
        for name, key in pairs:
            for spelling in _spellings(name):
                self._keys.setdefault(spelling, set()).add(key)
        self._sorted = sorted(self._keys)
        self._firsts = {spelling[:length] for spelling in self._keys for length in (1, 2, 3)}
        self._common = BOILERPLATE | {word for name in own for word in split(name)}
        self._under: dict[str, frozenset[K]] = {}

    def find(self, text: Sequence[str]) -> tuple[set[K], set[K]]:
        """Those that the text names, and those that it may be naming."""
        text = [word for word in text if word not in ("and", "the", "#")]
        short = [_SHORT.get(word, word) for word in text]
        named: set[K] = set()
        hinted: set[K] = set()
        free = 0
        for first, word in enumerate(text):
            if first < free or (word[:3] not in self._firsts and short[first][:3] not in self._firsts):
                continue
            found = [
                match for form in ((text, short) if short != text else (text,)) if (match := self._at(form, first))
            ]
            if found:
                end, whole, glued = max(found)
                keys = self._keys[glued] if whole else self._starting(glued)
                if self._is_sure(text, first, end, whole, glued):
                    named |= keys
                    free = end
                elif whole or len(glued) >= _HINT_CHARS_MIN:
                    hinted |= keys
        return named, hinted

    def _at(self, text: Sequence[str], first: int) -> tuple[int, bool, str] | None:
        """The most words from `first` on that are a name or its beginning: their end, which of the two, and them."""
        glued, best = "", None
        for end in range(first + 1, len(text) + 1):
            glued = _glue(glued, text[end - 1])
            at = bisect_left(self._sorted, glued)
            if at == len(self._sorted) or not self._sorted[at].startswith(glued):
                break
            whole = self._sorted[at] == glued
            if whole or text[end - 1] not in self._common:
                best = end, whole, glued
        return best

    def _starting(self, glued: str) -> frozenset[K]:
        if glued not in self._under:
            span = slice(bisect_left(self._sorted, glued), bisect_left(self._sorted, glued + "\U0010ffff"))
            self._under[glued] = frozenset(key for spelling in self._sorted[span] for key in self._keys[spelling])
        return self._under[glued]

    def _is_sure(self, text: Sequence[str], first: int, end: int, whole: bool, glued: str) -> bool:
        """HARLOW FARMS is not Harlow LLC, and JUNIPER 1 is not Juniper 12, but VESPER KITCH is Vesper Kitchens."""
        used = text[first:end]
        if all(word in self._common for word in used):
            return False
        goes_on = end < len(text) and text[end].isalpha() and text[end] not in self._common
        if whole:
            return len(used) > 1 or not goes_on
        return len(" ".join(used)) >= _CUT_CHARS_MIN or (len(used) > 1 and not goes_on and not glued[-1].isdigit())
