"""A sentence's main line and its asides, each as one run of tokens, so that grammar can be read by looking sideways.

In "Oak, unlike Elm ($40), took $50" the main line is "Oak took $50". An aside is read after the words before it.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from crossfoot.audit.values.quantities import Quantity
from crossfoot.audit.values.tokens import BREAKS, NAMES, Token, at, holds, only, seek, skip, tagged

LISTED = (*NAMES, "time")

_ASIDE = Token(0, 0, "(", tagged("pause", "aside"))
_NOTES = (*LISTED, "earlier", "target", "now", "total", "each", "basis", "average", "change", "opening", "respectively")
_NOTE_WORDS_MAX = 4


class Spot:
    """A figure in its strand. It shares the words around it with the others from `first` to `last`: "4, 5 and 6"."""

    def __init__(self, tokens: list[Token], index: int, first: int, last: int) -> None:
        self.tokens, self.index, self.first, self.last = tokens, index, first, last
        self.token = tokens[index]
        assert self.token.quantity
        self.quantity: Quantity = self.token.quantity
        self.run = [token for token in tokens[first : last + 1] if token.quantity]
        self.before, self.after = at(tokens, first - 1), at(tokens, skip(tokens, last + 1, 1, "unit"))
        self.clause_start = seek(tokens, first - 1, -1, "stop") + 1
        # The figure's own words run from `opening` to just before `closing`.
        self.opening, self.closing = self._opening(), seek(tokens, last + 1, 1, *BREAKS, "figure")
        self.tail = tokens[last + 1 : self.closing]
        self.governor = self._governor()

    @cached_property
    def said(self) -> frozenset[str]:
        """The tags of the figure's clause, apart from those of the words that go with other figures."""
        start = seek(self.tokens, self.first - 1, -1, "stop", "figure") + 1
        if at(self.tokens, start - 1).quantity:
            start = max(start, min(seek(self.tokens, start, 1, *BREAKS), self.opening))
        return frozenset().union(*[token.tags for token in self.tokens[start : self.closing]])

    def says(self, *tags: str) -> bool:
        return not self.said.isdisjoint(tags)

    def at(self, index: int) -> "Spot":
        """Another figure of the strand, taken by itself."""
        return self if self.first == self.last == index else Spot(self.tokens, index, index, index)

    def _opening(self) -> int:
        """A label before a colon, a dash or a bracket is among the figure's own words."""
        before = skip(self.tokens, self.first - 1, -1, "filler", "hedge")
        labelled = at(self.tokens, before).word in (":", "—", "(") and not at(self.tokens, before - 1).quantity
        return seek(self.tokens, before - 1 if labelled else self.first - 1, -1, *BREAKS) + 1

    def _governor(self) -> int:
        """The word that governs the figure, past "about" and "only"."""
        index = self.first - 1
        while (word := at(self.tokens, index)).has("article", "hedge", "filler") and not word.has(
            "move", "link", "bound"
        ):
            index -= 1
        return index


def is_oblique(tokens: list[Token], index: int) -> bool:
    """Whether a token is only what something else is measured against: "ahead of plan", "than in March"."""
    before = skip(tokens, index - 1, -1, "article", "target", "earlier")
    if at(tokens, before).word in ("in", "at", "for", "of") and at(tokens, before - 1).has("oblique", "article"):
        before = skip(tokens, before - 1, -1, "article")
    return at(tokens, before).has("oblique")


def as_list(named: list[Token]) -> Token:
    """One token for these names, each counted once."""
    if len(named) == 1:
        return named[0]
    members = tuple({m.keys or id(m): m for token in named for m in token.members or (token,)}.values())
    if len(members) == 1:
        return members[0]
    tags = frozenset(tag for token in members for tag in token.tags if tag in LISTED)
    keys = tuple(key for member in members for key in member.keys)
    return Token(members[0].start, members[-1].end, "", tags, keys, members=members)


def strands(tokens: list[Token], lead: tuple[Token, ...] = ()) -> Iterator[tuple[list[Token], int]]:
    """The main line, then each aside, with the offset in the text at which its own tokens begin."""
    if not lead and not holds(tokens, "pause", "mark", "stranger"):
        yield from [(tokens, tokens[0].start)] if tokens else []
        return
    main, asides = _without_asides(tokens)
    if main:
        yield _listed(_with_strangers([*lead, *main])), main[0].start
    for host, inner in asides:
        if holds(inner, "figure"):
            yield from strands(inner, (*lead, *(token for token in main if token.start < host), _ASIDE))


def spots(tokens: list[Token], start: int) -> Iterator[Spot]:
    """The figures of a strand that stand at or after an offset in the text."""
    index = 0
    while (first := seek(tokens, index, 1, "figure")) < len(tokens):
        members = [first]
        while following := _next_in_run(tokens, members[-1]):
            members.append(following)
        for member in members:
            if tokens[member].start >= start:
                yield Spot(tokens, member, first, members[-1])
        index = members[-1] + 1


def _next_in_run(tokens: list[Token], index: int) -> int | None:
    joint = skip(tokens, index + 1, 1, "unit")
    # "400 units to 350"
    joint += at(tokens, joint).has("holder") and at(tokens, joint + 1).word == "to"
    following = joint + 1 if at(tokens, joint).word in ("/", "to", "→") else skip(tokens, joint, 1, "joiner", "versus")
    if following == joint:
        return None
    following = skip(tokens, following, 1, "hedge")
    return following if at(tokens, following).quantity else None


def _without_asides(tokens: list[Token]) -> tuple[list[Token], list[tuple[int, list[Token]]]]:
    asides = []
    marks = {token.word for token in tokens}
    for mark, find in (("(", _in_brackets), ("—", _between_dashes), (",", _between_commas)):
        index = 0
        while mark in marks and (found := find(tokens, index)):
            index, close = found
            inner = tokens[index + 1 : close]
            kept = inner if _is_note(inner, at(tokens, index - 1)) else []
            if mark == "," and len(inner) == 1 and inner[0].quantity and not at(tokens, index - 1).has("subject"):
                # "The lowest, $40, was Elm's" reads as well without its commas.
                kept = inner
            else:
                asides.append((tokens[index].start, inner))
            tokens = [*tokens[:index], *kept, *tokens[close + 1 :]]
    return tokens, asides


def _is_note(inner: list[Token], host: Token) -> bool:
    """An aside that only says whose or which figure is meant, such as "(Oak)" or "(budget)", stays in the line."""
    telling = [
        token for token in inner if not token.has("article", "preposition", "joiner", "calendar", "label", "mark")
    ]
    if not telling or len(telling) > _NOTE_WORDS_MAX or not only(telling, *_NOTES):
        return False
    renames = any(host.has(axis) and token.has(axis) for axis in NAMES for token in telling)
    return not renames or inner[0].has("joiner")


def _in_brackets(tokens: list[Token], start: int) -> tuple[int, int] | None:
    depth, opened = 0, 0
    for index in range(start, len(tokens)):
        if tokens[index].word == "(":
            depth, opened = depth + 1, opened if depth else index
        elif tokens[index].word == ")" and depth and not (depth := depth - 1):
            return opened, index
    return None


def _between_dashes(tokens: list[Token], start: int) -> tuple[int, int] | None:
    dashes = [index for index in range(start, len(tokens)) if tokens[index].word == "—"]
    is_pair = len(dashes) == 2 and dashes[0] and not at(tokens, dashes[1] + 1).has("metric", "figure")
    return (dashes[0], dashes[1]) if is_pair else None


def _between_commas(tokens: list[Token], start: int) -> tuple[int, int] | None:
    """What stands between a subject and its verb."""
    opened = None
    for index in range(start, len(tokens)):
        if tokens[index].has("stop"):
            opened = None
        elif tokens[index].word == ",":
            if opened is not None and _resumes(tokens, opened, index):
                return opened, index
            opened = index
    return None


def _resumes(tokens: list[Token], opened: int, close: int) -> bool:
    before = tokens[seek(tokens, opened - 1, -1, "stop", "figure") + 1 : opened]
    after = at(tokens, close + 1 + at(tokens, close + 1).has("now"))
    if not holds(before, *NAMES, "stranger") or before[-1].has("verb"):
        return False
    if after.has("joiner") and at(tokens, skip(tokens, close + 2, 1, "article")).has("subject"):
        # "Oak, our oldest store, and Elm"
        return before[-1].has("subject") and not holds(tokens[opened:close], "subject", "stranger")
    is_past = after.has("unknown", "metric") and after.word.partition(" ")[0].endswith("ed")
    is_finite = not after.word.endswith("ing") and not after.has("filler", "comparative")
    return is_finite and (is_past or after.has("verb", "move", "modal"))


def _with_strangers(tokens: list[Token]) -> list[Token]:
    """Make a subject, with no keys, of each stranger that stands where a subject would: "Maple's", "peers took"."""
    if not holds(tokens, "stranger"):
        return tokens
    found: list[Token] = []
    for token in tokens:
        last = at(found, len(found) - 1)
        if last.has("stranger") and token.has("stranger", "holder"):
            found[-1] = replace(last, end=token.end, tags=last.tags | (token.tags & {"outsider", "possessive"}))
        elif last.has("stranger") and token.has("subject") and not last.has("possessive"):
            found[-1] = token
        elif not (last.has("subject") and token.has("outsider") and not last.has("possessive")):
            found.append(token)
    for index, token in enumerate(found):
        if token.has("stranger") and _stands_as_subject(found, index):
            found[index] = replace(token, tags=(token.tags - {"unknown"}) | {"subject"})
    return found


def _stands_as_subject(tokens: list[Token], index: int) -> bool:
    token, after = tokens[index], at(tokens, index + 1)
    before = at(tokens, skip(tokens, index - 1, -1, "article"))
    if token.has("possessive"):
        return True
    if token.has("outsider"):
        return before.word == "for" or before.has("oblique") or not before.has("preposition")
    if before.word == ":" and at(tokens, index - 2).has("holder"):
        return True
    if before.has("preposition") or not before.has(*BREAKS, "oblique"):
        return False
    if before.word == "and" and not holds(tokens[:index], "verb", "link"):
        return False
    is_copula = after.word in ("is", "was", "are", "were") and before.has("edge")
    return (after.has("verb", "metric", "figure") and not is_copula) or after.word == ":"


def _listed(tokens: list[Token]) -> list[Token]:
    """Make one token of "Oak, Elm and Ash"."""
    # Told that a list runs in order, we can take an unknown word in it for a metric that has no figures.
    in_order = holds(tokens, "respectively")
    found, free = list[Token](), 0
    for joint in [index for index, token in enumerate(tokens) if "pause" in token.tags or token.word == "/"]:
        if joint > free and tokens[joint - 1].has(*LISTED, "stranger", "unknown"):
            lists = (_members(tokens, joint - 1, axis, in_order) for axis in LISTED)
            if members := next(filter(None, lists), None):
                found += [*tokens[free : members[0]], as_list([tokens[member] for member in members])]
                free = members[-1] + 1
    return found + tokens[free:]


def _members(tokens: list[Token], index: int, axis: str, in_order: bool) -> list[int]:
    kinds = (axis, "stranger") if axis == "subject" else (axis, "unknown") if axis == "metric" and in_order else (axis,)
    if tokens[index].tags.isdisjoint(kinds):
        return []
    members, closed = [index], 1
    while True:
        joint = members[-1] + 1
        following = joint + 1 if at(tokens, joint).word == "/" else skip(tokens, joint, 1, "joiner", "versus")
        words = [token.word for token in tokens[joint:following]]
        following += at(tokens, following).word in ("in", "at", "for")
        following += at(tokens, following).word in ("the", "a", "an", "our")
        is_new_clause = (words == [",", "and"] and len(members) == 1) or (words == [","] and closed > 1)
        if not words or not at(tokens, following).has(*kinds) or is_new_clause:
            break
        members.append(following)
        closed = closed if words == [","] else len(members)
    # Commas alone make a list only of three or more: "Unlike Oak, Elm" is none.
    members = members if closed == 1 and len(members) > 2 else members[:closed]
    is_list = len(members) > 1 and any(tokens[member].has(axis) for member in members)
    return members if is_list and not _straddles(tokens, members) else []


def _straddles(tokens: list[Token], members: list[int]) -> bool:
    """In "$40 at Oak and Elm took $50", the first name closes one statement and the second opens the next."""
    before = at(tokens, skip(tokens, members[0] - 1, -1, "article", "owner", "unit"))
    ends_one = before.quantity or (before.has("oblique") and tokens[members[0] + 1].word == ",")
    return bool(ends_one and at(tokens, seek(tokens, members[-1] + 1, 1, *BREAKS, "figure")).quantity)
