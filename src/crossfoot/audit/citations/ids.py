"""Finding ids in any scheme. The schemes are learnt from the records' own ids."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_PART = re.compile(r"\d+|[^\W\d_]+|[§#]")
_GAP = r"(?:[-‐‑–_.:/]|\s{1,4}#?|#|-\r?\n)?"
_LIST_JOINT = r"\s{0,4}(?:,\s{0,4}(?:and\s|or\s)?|and\s|or\s|&|/)\s{0,4}"
_LISTED_NUMBER = re.compile(rf"{_LIST_JOINT}(-?\d{{1,6}}[A-Z]?)(?![\w%]|[.,]\d)")
_JOINT = re.compile(rf"(?:\]\([^()\s]*\))?[*_`]*{_LIST_JOINT}[*_`\[]*")


class Cited(NamedTuple):
    start: int
    end: int
    id: str


def key(id_: str) -> tuple[str, ...]:
    """An id without its case, separators or leading zeros: `adr 4` is `ADR-004`."""
    return tuple(part.lstrip("0") or "0" if part.isdigit() else part.casefold() for part in _PART.findall(id_))


class IdFinder:
    def __init__(self, ids: Iterable[str]) -> None:
        self.known = {key(id_): id_ for id_ in ids}
        schemes = sorted(_schemes(self.known.values()), key=len, reverse=True)
        self._pattern = re.compile(rf"(?<![^\W_])(?<![^\W_]-)(?:{'|'.join(schemes) or '(?!)'})(?![^\W_]|[.,]\d|%)")

    def find(self, text: str, start: int, end: int) -> Iterator[Cited]:
        """Every id, with those that a list shortens to their number: "ADR-004, 009 and 012"."""
        for found in self._pattern.finditer(text, start, end):
            written = " ".join(found[0].split())
            plural = key(written) not in self.known and re.match(r"[A-Z]+s\b", written)
            id_ = written[: plural.end() - 1] + written[plural.end() :] if plural else written
            yield Cited(*found.span(), self.known.get(key(id_), id_))
            stop, number = found.end(), re.search(r"\d+[A-Z]?\Z", id_)
            while number and (more := _LISTED_NUMBER.match(text, stop, end)):
                listed, stop = id_[: number.start()] + more[1].lstrip("-"), more.end()
                is_alike = key(listed) in self.known and len(more[1]) == len(number[0]) > 2
                if not (plural or is_alike or more[1][0] in "0-"):
                    break
                yield Cited(*more.span(1), self.known.get(key(listed), listed))


def in_lists(text: str, cited: Iterable[Cited]) -> list[list[Cited]]:
    """Group the ids that stand together in one list."""
    groups: list[list[Cited]] = []
    for one in cited:
        if groups and _JOINT.fullmatch(text, groups[-1][-1].end, one.start):
            groups[-1].append(one)
        else:
            groups.append([one])
    return groups


def _schemes(ids: Iterable[str]) -> set[str]:
    """A pattern for each shape of id. The first word is kept, and later words too where the ids agree on them."""
    shapes: dict[tuple[str, ...], list[list[str]]] = defaultdict(list)
    patterns = set()
    for id_ in ids:
        parts = _PART.findall(id_)
        if any(map(str.isdigit, parts)) and not parts[0].isdigit():
            lettered = len(parts[-1]) == 1 and parts[-1].isalpha()
            parts = parts[:-1] if lettered else parts
            shapes[(parts[0], *("0" if part.isdigit() else "a" for part in parts[1:]))].append(parts)
        elif parts[0].isdigit() and len(id_) > 2 and (len(parts) > 1 or id_[0] == "0"):
            patterns.add(re.sub(r"(?!^0)\d", r"\\d", re.escape(id_)))
        elif id_.isdigit():
            patterns.add(rf"(?:(?<=#)|(?<=ADR[- ])){id_}")
        else:
            patterns.add(re.escape(id_))
    for (first, *rest), members in shapes.items():
        # One or two letters, as in "R 12", could be anything unless they are written as the records write them.
        pattern = f"(?i:{re.escape(first)})s?" if len(first) > 2 else re.escape(first)
        for place, kind in enumerate(rest, 1):
            words = {parts[place] for parts in members}
            pattern += _GAP if place == 1 else "[-‐‑–_.:/ ]?" if "a" in (kind, rest[place - 2]) else "[-‐‑–_.:/]"
            pattern += r"\d{1,9}" if kind == "0" else re.escape(words.pop()) if len(words) == 1 else "[A-Z]{1,8}"
        patterns.add(pattern + r"(?:[A-Za-z](?![^\W_]))?")
    return patterns
