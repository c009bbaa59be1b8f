"""What a definition says that another can contradict: its numbers, what it takes in or denies, and its opposites."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from crossfoot.audit.drift.amounts import amounts
from crossfoot.audit.drift.definitions import vocabulary
from crossfoot.prose.names import Words
from crossfoot.prose.stems import stem

# A negation is taken to deny this many content words after it.
_DENIED_WORDS = 2
# "After refunds" leaves them out and "before refunds" keeps them in, but only against one that says so plainly.
_LOOSELY = {"order+": False, "order-": True}

Conflict = tuple[Literal["number", "negation", "opposite"], str, str]


class _Piece(NamedTuple):
    text: str
    kinds: tuple[str, ...]
    stem: str


class _Side(NamedTuple):
    positive: bool
    said: str
    plainly: bool = True


@dataclass
class Meaning:
    text: str
    stems: set[str] = field(default_factory=set)
    affirmed: dict[str, str] = field(default_factory=dict)
    denied: dict[str, str] = field(default_factory=dict)
    members: dict[str, list[_Side]] = field(default_factory=lambda: defaultdict(list))
    poles: dict[str, list[tuple[_Side, str]]] = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        self.amounts = amounts(self.text)
        clause: list[_Piece] = []
        for piece in (*_pieces(self.text), _Piece("", ("clause",), "")):
            if "clause" in piece.kinds or piece.text == ".":
                self._read(clause)
                clause = []
            else:
                clause.append(piece)

    def _read(self, clause: list[_Piece]) -> None:
        negation: tuple[int, str] | None = None
        side: _Side | None = None
        pending: list[_Piece] = []
        negative = False
        for place, piece in enumerate(clause):
            negated = negation is not None and negation[0] == _DENIED_WORDS
            said = f"{negation[1]} {piece.text}" if negation and negated else piece.text
            poles = [kind for kind in piece.kinds if kind[-1] in "+-"]
            following = next((later.stem for later in clause[place + 1 :] if later.stem), "")
            for pole in poles:
                self.poles[pole[:-1]].append((_Side((pole[-1] == "+") != negated, said), following))
            if "negation" in piece.kinds:
                negation, negative = (_DENIED_WORDS, piece.text), True
            elif {"included", "excluded"} & set(piece.kinds):
                side, negation, pending = _Side(("included" in piece.kinds) != negated, said), None, []
                negative = negative or not side.positive
            elif {"was_included", "was_excluded"} & set(piece.kinds):
                positive = ("was_included" in piece.kinds) != negated
                if not side or side.plainly:
                    for word in pending:
                        self.members[word.stem] = [_Side(positive != (word.stem in self.denied), f"{word.text} {said}")]
                side, negation, pending, negative = None, None, [], negative or not positive
            elif poles and poles[0] in _LOOSELY:
                side, negation, pending = _Side(_LOOSELY[poles[0]], said, plainly=False), None, []
            elif poles and negated:
                negation = None
            elif piece.text in (",", "with"):
                negation, pending = None, []
                side = _Side(not negated, said, plainly=False) if piece.text == "with" else side
            elif piece.stem:
                self.stems.add(piece.stem)
                pending.append(piece)
                if side:
                    self.members[piece.stem].append(side._replace(said=f"{side.said} {piece.text}"))
                if negation and negation[0]:
                    self.denied[piece.stem] = f"{negation[1]} {piece.text}"
                    negation = (negation[0] - 1, negation[1])
        if not negative:
            self.affirmed |= {piece.stem: piece.text for piece in clause if piece.stem}

    def conflict(self, other: "Meaning") -> Conflict | None:
        return self._numbers(other) or self._opposites(other) or self._negation(other)

    def _numbers(self, other: "Meaning") -> Conflict | None:
        """One definition may give a number that the other leaves out, but not another in its place."""
        for kind, mine in self.amounts.items():
            theirs = other.amounts.get(kind, {})
            only_mine, only_theirs = sorted(mine.keys() - theirs.keys()), sorted(theirs.keys() - mine.keys())
            if only_mine and only_theirs:
                return "number", mine[only_mine[0]], theirs[only_theirs[0]]
        return None

    def _opposites(self, other: "Meaning") -> Conflict | None:
        for word, mine in self.members.items():
            theirs = other.members.get(word, [])
            if _are_opposed(mine, theirs) and (mine[0].plainly or theirs[0].plainly):
                return "opposite", mine[0].said, theirs[0].said
        for axis, poles in self.poles.items():
            rivals = other.poles.get(axis, [])
            for about in (None, *(word for _, word in poles)):
                mine, theirs = ([side for side, word in found if about in (None, word)] for found in (poles, rivals))
                if _are_opposed(mine, theirs) and self._is_same_question(other, axis):
                    return "opposite", mine[0].said, theirs[0].said
        return None

    def _is_same_question(self, other: "Meaning", axis: str) -> bool:
        """ "Not paid within 30 days" and "unpaid for over 30 days" face opposite ways, and agree."""
        return axis not in ("size", "order") or bool(self.denied) == bool(other.denied)

    def _negation(self, other: "Meaning") -> Conflict | None:
        for one, two in ((self, other), (other, self)):
            for word, said in one.denied.items():
                if word in two.affirmed and word not in one.affirmed and word not in two.denied:
                    pair = (said, two.affirmed[word])
                    return ("negation", *pair) if one is self else ("negation", pair[1], pair[0])
        return None


def _are_opposed(mine: list[_Side], theirs: list[_Side]) -> bool:
    ways, other_ways = {side.positive for side in mine}, {side.positive for side in theirs}
    return len(ways) == len(other_ways) == 1 and ways != other_ways


def _pieces(text: str) -> list[_Piece]:
    cut = Words(text)
    pieces = []
    for first, last, kinds in vocabulary().cover(cut.folded):
        word = cut.folded[first]
        if kinds:
            pieces.append(_Piece(text[cut.tokens[first].start() : cut.tokens[last].end()].lower(), kinds, ""))
        elif word in ("(", ")"):
            pieces.append(_Piece(word, ("clause",), ""))
        elif prefix := _negative_prefix(word):
            pieces += [
                _Piece("not", ("negation",), ""),
                _Piece(word[prefix:], (), stem(word[prefix:])),
                _Piece(",", (), ""),
            ]
        else:
            pieces.append(_Piece(word, (), stem(word)))
    return pieces


def _negative_prefix(word: str) -> int:
    """The length of the "un" of "unpaid", or of the "non" of "nonrefundable"."""
    if word.startswith("non") and len(word) > 6:
        return 3
    is_un = (
        word.startswith("un")
        and not word.startswith(("under", "uni"))
        and word.endswith(("ed", "able", "paid", "spent", "sold"))
    )
    return 2 if is_un or word in ("ineligible", "inactive", "invalid", "indirect", "irrevocable", "incomplete") else 0
