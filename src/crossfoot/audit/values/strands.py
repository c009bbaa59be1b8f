"""A sentence's main line and its asides, each as one run of tokens, so that grammar can be read by looking sideways.

In "Oak, unlike Elm ($40), took $50" the main line is "Oak took $50". An aside is read after the words that lead up to it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from crossfoot.audit.values.tokens import BREAKS, NAMES, Token, at, seek, skip, tagged

_ASIDE = Token(0, 0, "(", tagged("pause", "aside"))
_LISTED = (*NAMES, "time")
_NOTES = (*_LISTED, "earlier", "target", "now", "total", "each", "basis", "average", "change", "opening")
_RUN_WORDS = ("/", "to", "→")


@dataclass(frozen=True, slots=True)
class Spot:
    """A figure in its strand. It shares the words around it with the others from `first` to `last`: "4, 5 and 6"."""

    tokens: list[Token]
    index: int
    first: int
    last: int

    @property
    def token(self) -> Token:
        return self.tokens[self.index]

    @property
    def alone(self) -> "Spot":
        return Spot(self.tokens, self.index, self.index, self.index)

    @property
    def run(self) -> list[Token]:
        return [token for token in self.tokens[self.first : self.last + 1] if token.quantity]

    @property
    def opening(self) -> int:
        """Where the figure's own part of the sentence begins. A label before a colon or a bracket belongs to it."""
        before = skip(self.tokens, self.first - 1, -1, "filler", "hedge")
        labelled = at(self.tokens, before).word in (":", "—", "(") and not at(self.tokens, before - 1).quantity
        return seek(self.tokens, before - 1 if labelled else self.first - 1, -1, *BREAKS) + 1

    @property
    def closing(self) -> int:
        """The place after the last word that goes with the figure."""
        return seek(self.tokens, self.last + 1, 1, *BREAKS, "figure")


def strands(tokens: list[Token], lead: tuple[Token, ...] = ()) -> Iterator[tuple[list[Token], int]]:
    """The main line, then each aside, with the offset in the text at which its own tokens begin."""
    main, asides = _without_asides(tokens)
    if main:
        yield _listed(_owners([*lead, *main])), main[0].start
    for host, inner in asides:
        if any(token.quantity for token in inner):
            yield from strands(inner, (*lead, *(token for token in main if token.start < host), _ASIDE))


def spots(tokens: list[Token], start: int) -> Iterator[Spot]:
    index = 0
    while (first := seek(tokens, index, 1, "figure")) < len(tokens):
        members = [first]
        while following := _next_in_run(tokens, members[-1]):
            members.append(following)
        yield from (Spot(tokens, member, first, members[-1]) for member in members if tokens[member].start >= start)
        index = members[-1] + 1


def _next_in_run(tokens: list[Token], index: int) -> int | None:
    joint = skip(tokens, index + 1, 1, "unit")
    following = joint + 1 if at(tokens, joint).word in _RUN_WORDS else skip(tokens, joint, 1, "joiner", "versus")
    following = skip(tokens, following, 1, "hedge") if following > joint else joint
    return following if following > joint and at(tokens, following).quantity else None


def _without_asides(tokens: list[Token]) -> tuple[list[Token], list[tuple[int, list[Token]]]]:
    asides = []
    for find in (_in_brackets, _between_dashes, _between_commas):
        index = 0
        while found := find(tokens, index):
            index, close = found
            inner = tokens[index + 1 : close]
            kept = inner if _is_note(inner, at(tokens, index - 1)) else []
            asides.append((tokens[index].start, inner))
            tokens = [*tokens[:index], *kept, *tokens[close + 1 :]]
    return tokens, asides


def _is_note(inner: list[Token], host: Token) -> bool:
    """An aside that only says whose or which figure is meant, such as "(Oak)" or "(budget)", stays in the line."""
    telling = [token for token in inner if not token.has("article", "preposition", "joiner", "calendar")]
    if not telling or len(telling) > 3 or not all(token.has(*_NOTES) for token in telling):
        return False
    return not any(host.has(axis) and token.has(axis) for axis in NAMES for token in telling)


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
    if len(dashes) != 2 or any(at(tokens, dash + 1).quantity for dash in dashes[1:]):
        return None
    return (dashes[0], dashes[1]) if dashes[0] and not at(tokens, dashes[1] + 1).has("metric") else None


def _between_commas(tokens: list[Token], start: int) -> tuple[int, int] | None:
    """What stands between a subject and its verb, or between a verb and its figure."""
    opened = None
    for index in range(start, len(tokens)):
        token = tokens[index]
        if token.has("stop"):
            opened = None
        elif token.word == ",":
            if opened is not None and _resumes(tokens, opened, index):
                return opened, index
            opened = index
    return None


def _resumes(tokens: list[Token], opened: int, close: int) -> bool:
    before = tokens[seek(tokens, opened - 1, -1, "stop", "figure") + 1 : opened]
    after = at(tokens, skip(tokens, close + 1, 1, "now") if at(tokens, close + 1).has("now") else close + 1)
    if not before or after.word.endswith("ing") or after.word in ("up", "down", "higher", "lower", "off"):
        return False
    is_verb = after.has("verb", "move", "modal") or (
        after.has("unknown", "metric") and after.word.split()[0][-2:] == "ed"
    )
    return is_verb and any(token.has(*NAMES, "stranger") for token in before) and not before[-1].has("verb")


def _owners(tokens: list[Token]) -> list[Token]:
    """Make a subject, with no keys, of each stranger that stands where a subject would: "Maple's", "peers took"."""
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
    if before.has("preposition") or not before.has(*BREAKS, "oblique"):
        return False
    is_copula = after.word in ("is", "was", "are", "were") and before.has("edge")
    return (after.has("verb", "metric", "figure") and not is_copula) or after.word == ":"


def _listed(tokens: list[Token]) -> list[Token]:
    """Make one token of "Oak, Elm and Ash"."""
    found, index = [], 0
    while index < len(tokens):
        members = _members(tokens, index)
        if len(members) > 1:
            listed = tuple(tokens[member] for member in members)
            tags = frozenset(tag for token in listed for tag in token.tags if tag in _LISTED) | {"list"}
            keys = tuple(key for token in listed for key in token.keys)
            found.append(Token(listed[0].start, listed[-1].end, "", tags, keys, members=listed))
        else:
            found.append(tokens[index])
        index = members[-1] + 1
    return found


def _members(tokens: list[Token], index: int) -> list[int]:
    axis = next((axis for axis in _LISTED if axis in tokens[index].tags), "subject")
    kinds = (axis, "stranger") if axis == "subject" else (axis,)
    members, closed = [index], 1
    while tokens[index].has(*kinds):
        joint = members[-1] + 1
        following = joint + 1 if at(tokens, joint).word == "/" else skip(tokens, joint, 1, "joiner", "versus")
        words = [token.word for token in tokens[joint:following]]
        following += at(tokens, following).word in ("the", "a", "an", "our", "in", "at", "for")
        if not words or not at(tokens, following).has(*kinds) or (words == [",", "and"] and len(members) == 1):
            break
        if closed > 1 and words == [","]:
            break
        members.append(following)
        # Commas alone make a list only of three or more: "Unlike Oak, Elm" is none.
        closed = len(members) if words != [","] else closed
    members = members if closed == 1 and len(members) > 2 else members[:closed]
    if not any(tokens[member].has(axis) for member in members) or _straddles(tokens, members):
        return [index]
    return members


def _straddles(tokens: list[Token], members: list[int]) -> bool:
    """In "$40 at Oak and Elm took $50", the first name closes one statement and the second opens the next."""
    before = skip(tokens, members[0] - 1, -1, "article", "owner", "unit")
    ends_one = at(tokens, before).quantity or (
        at(tokens, before).has("oblique") and at(tokens, members[0] + 1).word == ","
    )
    return bool(ends_one) and bool(at(tokens, seek(tokens, members[-1] + 1, 1, *BREAKS, "figure")).quantity)
