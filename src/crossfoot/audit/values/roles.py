"""Scope: whether a figure states a current value, or is a change, a target, an earlier value or an end of a range."""

from crossfoot.audit.values.strands import Spot
from crossfoot.audit.values.tokens import BREAKS, NAMES, Token, at, seek, skip
from crossfoot.audit.values.truth import kinds_in

EARLIER = "an earlier period"
CHANGE = "a change or a difference"
TARGET = "a target, forecast or condition"
BOUND = "a threshold or a bound"
RANGE = "an end of a range"
TOTAL = "a total or an average of several"
BASIS = "on another basis"
DENIED = "denied or asked"
LABEL = "a date or an id"

ROLE_OF = {"earlier": EARLIER, "opening": EARLIER, "target": TARGET, "modal": TARGET, "basis": BASIS}
_SOFT = ("article", "hedge")
_ATTACHED = ("metric", "measure", "article", "calendar", "filler", "hedge", "time", "target", "earlier")
_TAIL_WORDS_MAX = 7


def role(spot: Spot) -> str | None:
    """Why the figure is not a claim about a current value, or None if it is one."""
    return _label(spot) or _range(spot) or _change(spot) or _just_before(spot) or _from_tail(spot) or _from_lead(spot)


def word_before(spot: Spot) -> int:
    """The word that governs the figure, past "about" and "only"."""
    index = spot.first - 1
    while (token := at(spot.tokens, index)).has(*_SOFT, "filler") and not token.has("move", "link", "bound"):
        index -= 1
    return index


def is_oblique(tokens: list[Token], index: int) -> bool:
    """Whether a token is only what something else is measured against: "ahead of plan", "than in March"."""
    before = skip(tokens, index - 1, -1, "article", "target", "earlier")
    if at(tokens, before).word in ("in", "at", "for", "of") and at(tokens, before - 1).has("oblique", "article"):
        before = skip(tokens, before - 1, -1, "article")
    return at(tokens, before).has("oblique")


def role_of(token: Token) -> str | None:
    return next((ROLE_OF[tag] for tag in ROLE_OF if tag in token.tags), None)


def _label(spot: Spot) -> str | None:
    quantity, before = spot.token.quantity, at(spot.tokens, spot.first - 1)
    if not quantity or quantity.unit != "bare" or quantity.power or quantity.bracketed or "," in spot.token.word:
        return None
    numbered = before.has("label") and (quantity.is_whole_and_bare or not before.has("holder", "measure", "calendar"))
    return LABEL if numbered or (before.has("stranger") and not before.has("subject")) else None


def _range(spot: Spot) -> str | None:
    tokens = spot.tokens
    before, after = at(tokens, spot.first - 1), at(tokens, skip(tokens, spot.last + 1, 1, "unit"))
    for dash, beyond in (
        (before, at(tokens, spot.first - 2)),
        (after, at(tokens, tokens.index(after) + 1 if after.end else -1)),
    ):
        if dash.word == "—" and beyond.quantity and _is_pair(spot.token, beyond):
            return RANGE
    if spot.last == spot.first and before.word in ("to", "and") and at(tokens, spot.first - 2).quantity:
        opener = skip(tokens, spot.first - 3, -1, "hedge")
        moved = at(tokens, opener).has("move") or at(tokens, opener).word in ("by", "from")
        if before.word == "to" and not moved and not any(t.has("move") for t in tokens[spot.opening : opener + 1]):
            return RANGE
        return RANGE if _is_ranged(tokens, spot.first - 2) else None
    if after.word == "to" and at(tokens, spot.last + 2).quantity and not at(tokens, word_before(spot)).has("move"):
        return (
            None
            if at(tokens, word_before(spot)).word in ("by", "from") and not _is_ranged(tokens, spot.first)
            else RANGE
        )
    return (
        RANGE
        if _is_ranged(tokens, spot.first) or (after.has("range") and after.word != "±" and after.word != "between")
        else None
    )


def _is_pair(one: Token, other: Token) -> bool:
    """Two figures round a dash are a range when nothing but the dash parts them, or when they are of a size."""
    low, high = sorted((one, other), key=lambda token: token.start)
    assert low.quantity and high.quantity
    return high.start - low.end == 1 or low.quantity.shown < high.quantity.shown < 3 * low.quantity.shown


def _is_ranged(tokens: list[Token], index: int) -> bool:
    before = skip(tokens, index - 1, -1, "hedge", "link", "filler")
    before -= at(tokens, before).word in ("from", "over")
    return at(tokens, before).has("range")


def _change(spot: Spot) -> str | None:
    tokens, quantity = spot.tokens, spot.token.quantity
    assert quantity
    index = word_before(spot)
    before = at(tokens, index)
    named = at(tokens, skip(tokens, index, -1, "link", "filler")).has("metric") and not before.has("move")
    if (quantity.sign == "+" or quantity.unit == "points") and not named and not _is_bare_cell(spot):
        return CHANGE
    if before.word == "by":
        verb = at(tokens, index - 1)
        return None if verb.has("metric") and _is_verb_of_difference(verb) else CHANGE
    if before.has("move") and not _names_metric_next(spot, before):
        return CHANGE
    after = skip(tokens, spot.last + 1, 1, "unit")
    after += at(tokens, after).has("metric") or at(tokens, after).word == "net"
    word = at(tokens, after)
    if word.has("comparative", "change") or (word.word in ("over", "under") and _is_yardstick(tokens, after + 1)):
        # "$50 ahead of Elm's $40" gives both values.
        return None if at(tokens, seek(tokens, after + 1, 1, *BREAKS, "figure", "link")).quantity else CHANGE
    if before.word == "to":
        return None
    return CHANGE if _is_headed_by_change(spot, index) else None


def _is_bare_cell(spot: Spot) -> bool:
    return len(spot.tokens) == 1


def _is_verb_of_difference(metric: Token) -> bool:
    return metric.word.endswith(("ed", "paid", "short", "over", "grew", "out", "off"))


def _names_metric_next(spot: Spot, verb: Token) -> bool:
    """The figure in "added $500 in gifts" is the gifts. In "added 0.02 F1" it is a change."""
    tokens = spot.tokens
    names = at(tokens, spot.last + 1).word in ("in", "of") and at(tokens, spot.last + 2).has("metric")
    return names and verb.word.startswith("add") and at(tokens, spot.last + 2).word.endswith("s")


def _is_yardstick(tokens: list[Token], index: int) -> bool:
    return at(tokens, skip(tokens, index, 1, "article")).has(
        "target", "earlier", "subject", "time", "modal", "outsider"
    )


def _is_headed_by_change(spot: Spot, index: int) -> bool:
    """As in "an increase of $50", "the drop in sales was $50" and "grew revenue 5%"."""
    tokens = spot.tokens
    if at(tokens, index).has("metric", "subject") and at(tokens, skip(tokens, index, -1, *NAMES, "article")).has(
        "move"
    ):
        return not (spot.token.quantity and spot.token.quantity.bracketed) and index > spot.opening + 1
    linked = at(tokens, index).has("link") and at(tokens, index).word not in ("of", "at")
    for place in range(index, spot.opening - 1, -1):
        token = tokens[place]
        if token.has("change") and not token.has("metric"):
            between = tokens[place + 1 : index + 1]
            is_verb = token.has("move") and token.word.endswith("s") and between and between[0].has("article", "metric")
            return not is_verb and (linked or all(t.has("link", "filler", *NAMES, "preposition") for t in between))
        if token.quantity or (token.has("verb") and place < index - 1):
            break
    return False


def _just_before(spot: Spot) -> str | None:
    tokens = spot.tokens
    index = word_before(spot)
    before = at(tokens, index)
    after = at(tokens, skip(tokens, spot.last + 1, 1, "unit"))
    if before.has("bound") or after.has("open_ended") or (before.word == "than" and not after.has("owner")):
        # "ahead of the $40 at Elm" and "above the $40 that Elm took" point at a figure, and set no bound.
        return None if at(tokens, spot.first - 1).word == "the" and not after.has("target") else BOUND
    if before.has("denial") or (at(tokens, index - 1).has("denial") and before.has("link", "verb")):
        return DENIED
    if after.word == "→" or at(tokens, skip(tokens, index, -1, "time", "article", "measure")).word == "from":
        return EARLIER
    if before.word == "of" and at(tokens, skip(tokens, index - 1, -1, *_ATTACHED, "opening")).word == "from":
        return EARLIER if at(tokens, spot.closing - 1).word == "to" or not at(tokens, index - 1).has("metric") else None
    return None


def _from_tail(spot: Spot) -> str | None:
    """As in "$50 last year", "the $50 budget" and "$50 is the target"."""
    tokens = spot.tokens
    start = spot.last + 1
    for index in range(start, min(spot.closing, start + _TAIL_WORDS_MAX)):
        token = tokens[index]
        if token.has("now") or token.word in ("from", "to", "after", "before") or token.has("oblique", "move", "part"):
            if not (token.word == "before" and at(tokens, index - 1).has("calendar")):
                return None
            return EARLIER
        if token.has("verb") and token.word not in ("is", "was", "were", "are", "had", "has"):
            if not any(t.has("speaker", "subject", "pronoun") for t in tokens[start:index]) and index > start:
                return None
        elif token.has("earlier"):
            return (
                None if at(tokens, index - 1).word == "on" or at(tokens, index + 1).word in ("this", "in") else EARLIER
            )
        elif token.has("target", "opening", "basis") and not token.has("metric") and _is_close(tokens, start, index):
            return role_of(token)
    return None


def _is_close(tokens: list[Token], start: int, index: int) -> bool:
    between = tokens[start:index]
    if any(token.word in ("on", "at", "with") for token in between) and tokens[index].has("target"):
        return False
    named = any(token.has("metric", "subject", "unknown") for token in between[1:])
    return not named or tokens[index].word.startswith("next")


def _from_lead(spot: Spot) -> str | None:
    """Walk back through the clause for a cue that reaches this figure."""
    tokens, opening = spot.tokens, spot.opening
    moved_to = at(tokens, word_before(spot)).word in ("to", "→")
    near, verb_seen, figure_at = True, False, None
    for index in range(spot.first - 1, seek(tokens, spot.first - 1, -1, "stop"), -1):
        token = tokens[index]
        if token.has("now") and not is_oblique(tokens, index) and not at(tokens, index + 1).has("target"):
            return None
        if token.word == "when" and (found := _when(tokens, index, spot.first)):
            return found
        if token.has("pause") and index < opening:
            near = near and not verb_seen and (token.has("joiner", "aside") or token.word in (":", "with"))
        elif token.quantity:
            figure_at = index
        elif (found := role_of(token)) and not (found == EARLIER and moved_to):
            attached = all(t.has(*_ATTACHED) or t.word in ("of", ":", "(") for t in tokens[index + 1 : spot.first])
            if _reaches(tokens, index, attached, near or index >= opening, figure_at, index >= opening):
                return found
        verb_seen = verb_seen or token.has("verb", "move")
    return None


def _when(tokens: list[Token], index: int, figure: int) -> str | None:
    """As in "last year, when it was $40" and "when the balance reaches $50"."""
    if at(tokens, skip(tokens, index - 1, -1, "joiner", "calendar")).has("earlier", "time"):
        return EARLIER
    clause = tokens[index + 1 : figure]
    present = any(t.has("link", "move") and t.word.endswith("s") and t.word != "was" for t in clause)
    return TARGET if present and not any(token.has("pause") for token in clause) else None


def _reaches(tokens: list[Token], index: int, attached: bool, near: bool, figure_at: int | None, own: bool) -> bool:
    token = tokens[index]
    before = skip(tokens, index - 1, -1, "article")
    previous = at(tokens, before)
    if token.has("opening", "basis") and at(tokens, index + 1).has("metric") and _is_named_so(token, tokens[index + 1]):
        return False
    if is_oblique(tokens, index) or (previous.word in ("from", "on", "to") and not token.has("modal")):
        return attached or (own and previous.has("versus") and figure_at is None)
    if attached:
        return True
    if at(tokens, seek(tokens, index, -1, *BREAKS, "figure")).quantity and not token.has("modal"):
        return False
    if token.has("target") and previous.word in ("at", "with", "of", "using"):
        return False
    fronted = at(tokens, skip(tokens, before, -1, "preposition")).has("stop")
    end = seek(tokens, index, 1, *BREAKS)
    if own and figure_at is None:
        return True
    if token.has("modal"):
        return near or (fronted and not token.has("verb") and (figure_at is None or figure_at > end))
    if token.has("opening") or (token.has("basis") and not fronted):
        return False
    if near and figure_at is not None:
        return any(t.has("verb") or t.word == ":" for t in tokens[index:figure_at])
    is_adverbial = not token.has("possessive") and not at(tokens, index + 1).has("unknown")
    alone = not any(t.has("verb", "figure") for t in tokens[index:end])
    return (fronted and is_adverbial and (alone or token.has("earlier"))) or (near and at(tokens, end).word == ":")


def _is_named_so(cue: Token, metric: Token) -> bool:
    """Whether the metric's own name holds the cue, as when "beginning balance" stands for the opening balance."""
    return any(kinds_in(key) & cue.tags & {"opening", "basis"} for key in metric.keys)
