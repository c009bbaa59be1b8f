"""The English that the reader knows: a vector for each word, and what it does with a word that it does not know."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from crossfoot.fund.notes.lexicon import PACKAGE, lexicon

Floats = NDArray[np.float32]

_ENDING = re.compile(r"(?:s|es|d|ed|ing|ly|er|ers|able|ment|ments)\Z")
_PREFIX = re.compile(r"\A(?:un|re|mis|over|under|pre|non)")
_STEM_CHARS_MIN = 3
_MENDED_CHARS = range(5, 20)
_WORD_CHARS_MAX = 30
_VECTOR_SCALE = 127


def load_arrays(name: str) -> dict[str, NDArray[np.generic]]:
    with files(PACKAGE).joinpath(name).open("rb") as file, np.load(file) as arrays:
        return dict(arrays)


def unpack_words(array: NDArray[np.generic]) -> dict[str, int]:
    """Words are stored as one UTF-8 text, a word a line. Each maps to its row."""
    return {word: row for row, word in enumerate(array.tobytes().decode().split("\n"))}


@cache
def _table() -> tuple[dict[str, int], NDArray[np.generic]]:
    arrays = load_arrays("vectors.npz")
    return unpack_words(arrays["words"]), arrays["vectors"]


@lru_cache(maxsize=65_536)
def is_english(word: str) -> bool:
    if word in lexicon().foreign:
        return False
    stem = _ENDING.sub("", word)
    stems = (stem, f"{stem}e", _PREFIX.sub("", word), _PREFIX.sub("", stem))
    return _is_listed(word) or any(len(stem) > _STEM_CHARS_MIN and _is_listed(stem) for stem in stems)


def _is_listed(word: str) -> bool:
    return word in _table()[0] or word in lexicon().words or word in lexicon().office_words


@lru_cache(maxsize=16_384)
def mended(word: str) -> str:
    """The word of the lexicon that is one slip of the fingers from an unknown word, or else the word itself."""
    if len(word) not in _MENDED_CHARS or not word.isascii() or is_english(word):
        return word
    return next((slip for slip in _slips(word) if slip in lexicon().words), word)


def _slips(word: str) -> Iterator[str]:
    cuts = [(word[:at], word[at:]) for at in range(1, len(word) + 1)]
    yield from (head + tail[1] + tail[0] + tail[2:] for head, tail in cuts[:-2])
    yield from (head + letter + tail for head, tail in cuts for letter in ascii_lowercase)
    # A changed ending is how "credito" differs from "credit", so the last letter is left alone.
    yield from (head + letter + tail[1:] for head, tail in cuts[:-2] for letter in ("", *"aeiou"))


@lru_cache(maxsize=16_384)
def vector(word: str) -> Floats:
    """The mean of a word's longest known pieces. Zero for a mark, or a word with a letter that English lacks."""
    known, vectors = _table()
    rows, start = [], 0
    while start < len(word) <= _WORD_CHARS_MAX:
        pieces = ((end, "##" * bool(start) + word[start:end]) for end in range(len(word), start, -1))
        start, piece = next(((end, piece) for end, piece in pieces if piece in known), (0, ""))
        if not piece:
            break
        rows.append(known[piece])
    if start < len(word):
        return np.zeros(vectors.shape[1], np.float32)
    mean: Floats = vectors[rows].sum(axis=0, dtype=np.float32) / (len(rows) * _VECTOR_SCALE)
    return mean
