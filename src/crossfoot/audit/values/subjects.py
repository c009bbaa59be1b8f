"""Pairing, first half: whose figure it is. Grammar overrules nearness."""

from typing import NamedTuple

from crossfoot.audit.values.context import Frame, Topic, as_list
from crossfoot.audit.values.roles import is_oblique
from crossfoot.audit.values.strands import Spot
from crossfoot.audit.values.tokens import BREAKS, Token, at, seek, skip

_AFTER_FIGURE = ("unit", "metric", "time", "period", "slice", "each", "now")
_UP_TO_FIGURE = ("link", "verb", "filler", "metric", "article", "hedge", "measure", "time", "period", "slice")


class Choice(NamedTuple):
    """A name, the rule that chose it, and the other names that the sentence could be read as meaning."""

    token: Token
    rule: str
    others: tuple[Token, ...] = ()
    firm: bool = True


def subject_of(spot: Spot, frame: Frame, topic: Topic) -> Choice | None:
    before = _named_before(spot, topic)
    return _named_after(spot, before) or before or _named_later(spot) or _inherited(spot, frame, topic)


def trailing(spot: Spot, *axes: str) -> int | None:
    """Where a name follows its figure: "$9,400 for Portland", "$9,400 in rent at Portland", "$9,400 (Portland)"."""
    tokens, index = spot.tokens, spot.last + 1
    opens_clause = all(token.has("filler", "hedge", "article") for token in tokens[spot.opening : spot.first])
    while index < spot.closing or (at(tokens, index).word == "with" and index == spot.last + 1):
        token = tokens[index]
        if token.has(*axes):
            claims_next = at(tokens, skip(tokens, index + 1, 1, "link", "verb", "metric", "filler")).quantity
            return None if claims_next and at(tokens, index + 1).word != "to" else index
        passes = token.has(*_AFTER_FIGURE, "owner", "article", "subject", "filler", "measure", "calendar")
        if (token.has("oblique", "comparative") and token.word not in ("under", "over")) or token.has("move"):
            return None
        is_participle = token.has("verb", "link", "unknown") and (opens_clause or token.word.endswith("ed"))
        if not (passes or is_participle or (at(tokens, index + 1).has(*axes) and index > spot.last + 1)):
            return None
        index += 1
    return None


def _named_after(spot: Spot, before: Choice | None) -> Choice | None:
    tokens = spot.tokens
    index = trailing(spot, "subject")
    if index is None:
        return None
    preposition = at(tokens, skip(tokens, index - 1, -1, "article", "filler")).word
    if before and before.token.keys and _is_waiting(spot, before.token):
        # "Oak paid $50 to Elm" is Oak's figure, and "Oak is ahead, with $40 for Elm" is Elm's.
        if preposition not in ("for", "at", "in") or not tokens[index].keys:
            return before._replace(others=(*before.others, tokens[index]))
    return Choice(tokens[index], "named after")


def _is_waiting(spot: Spot, subject: Token) -> bool:
    """Whether a subject stands in the figure's own clause and has had no figure yet."""
    tokens = spot.tokens
    start = seek(tokens, spot.first - 1, -1, "stop", "figure")
    if at(tokens, start).quantity:
        start = trailing(Spot(tokens, start, start, start), "subject") or start
    return subject in tokens[start + 1 : spot.first]


def _named_before(spot: Spot, topic: Topic) -> Choice | None:
    tokens, opening = spot.tokens, spot.opening
    passed: list[Token] = []
    pronoun = False
    for index in range(spot.first - 1, -1, -1):
        token = tokens[index]
        if token.has("former", "latter", "other") and (meant := _pointed_at(tokens, index, topic)):
            return Choice(meant, "former or latter")
        pronoun = pronoun or token.has("pronoun")
        if not token.has("subject") or (not token.keys and index < opening and not _is_surely_named(tokens, index)):
            continue
        if token.members and at(tokens, index + 1).has("aside") and spot.first == spot.last:
            return Choice(token if any(t.has("each", "total") for t in tokens[index:]) else token.members[-1], "aside")
        if is_oblique(tokens, index) or _is_in_comparison(tokens, index, opening):
            if _keeps_its_figure(spot, index):
                return Choice(token, "possessive" if token.has("possessive") else "named before")
            if all(t.has(*_UP_TO_FIGURE) for t in tokens[index + 1 : spot.first]):
                passed.append(token)
        elif not token.has("possessive") and (earlier := _subject_over(tokens, index, pronoun)):
            return Choice(earlier, "subject of the clause", (*passed, token))
        else:
            rule = "possessive" if token.has("possessive") else "pronoun" if pronoun else "named before"
            return Choice(token, rule, tuple(passed))
    return None


def _is_surely_named(tokens: list[Token], index: int) -> bool:
    """A capital at the start of a sentence may be no name at all."""
    return bool(index) or tokens[index].has("possessive", "outsider") or at(tokens, index + 1).word == ":"


def _is_in_comparison(tokens: list[Token], index: int, opening: int) -> bool:
    """Elm is not the subject of what follows "Oak took $50 against $40 at Elm"."""
    return index < opening and at(tokens, seek(tokens, index, -1, *BREAKS)).has("versus")


def _keeps_its_figure(spot: Spot, index: int) -> bool:
    """Whether a name that is only compared with has the figure all the same: "ahead of Elm's $40"."""
    tokens = spot.tokens
    marker = at(tokens, skip(tokens, index - 1, -1, "article"))
    after = skip(tokens, index + 1, 1, "joiner")
    if at(tokens, after).has("relative", "aside"):
        return not any(
            token.has("stop", "figure") and not token.has("relative") for token in tokens[after : spot.first]
        )
    between = tokens[index + 1 : spot.first]
    if marker.has("conjunction") and index >= spot.opening:
        return tokens[index].has("possessive") or at(tokens, index + 1).has("verb", "metric", "move")
    if not all(token.has(*_UP_TO_FIGURE) or token.word == "with" for token in between):
        return False
    had_its_figure = at(tokens, seek(tokens, index, -1, "stop", "figure")).quantity
    return bool(tokens[index].has("possessive") or marker.has("versus") or had_its_figure or not between)


def _subject_over(tokens: list[Token], index: int, pronoun: bool) -> Token | None:
    """The subject of a clause in which this name is only an object: the Oak of "Oak's sales to Elm"."""
    governor = at(tokens, skip(tokens, index - 1, -1, "article"))
    if governor.has(*BREAKS) or governor.word == "that" or (at(tokens, index + 1).has("figure") and not pronoun):
        return None
    if at(tokens, index + 1).has("verb", "metric") and not governor.has("preposition"):
        return None
    earlier = seek(tokens, index - 1, -1, "stop", "figure", "subject", "relative")
    found = at(tokens, earlier)
    is_label = any(token.word in (":", ",", "—") for token in tokens[earlier + 1 : index])
    return found if found.has("subject") and found.keys and not is_label and not is_oblique(tokens, earlier) else None


def _pointed_at(tokens: list[Token], index: int, topic: Topic) -> Token | None:
    here = [m for token in tokens[:index] if token.has("subject") for m in token.members or (token,)]
    pair = here if len(here) > 1 else topic.mentioned
    if len(pair) < 2:
        return None
    if tokens[index].has("other"):
        rest = [token for token in pair if here and token.keys != here[-1].keys]
        return rest[0] if len(rest) == 1 else None
    return pair[0] if tokens[index].has("former") else pair[-1]


def _named_later(spot: Spot) -> Choice | None:
    """As in "With revenue of $50, Oak led" and "Revenue of $50 made it Oak's best month"."""
    tokens = spot.tokens
    if any(token.has("pronoun") for token in tokens[: spot.first]) and not at(tokens, 0).has("preposition", "pause"):
        return None
    index = seek(tokens, spot.last + 1, 1, "stop", "subject", "versus")
    token, skipped = at(tokens, index), tokens[spot.last + 1 : index]
    if not token.has("subject") or not token.keys or is_oblique(tokens, index):
        return None
    fronted = not any(t.has("verb") for t in tokens[: spot.first]) and at(tokens, 0).has("preposition", "pause")
    if fronted or not any(t.has("pause", "figure") for t in skipped):
        return Choice(token, "named after", firm=fronted)
    return None


def _inherited(spot: Spot, frame: Frame, topic: Topic) -> Choice | None:
    lead = spot.tokens[: spot.first]
    if _is_placed_elsewhere(spot):
        return None
    pronoun = any(token.has("pronoun") for token in lead)
    plural = any(token.word in ("they", "their", "both", "each") for token in spot.tokens[: spot.closing])
    if plural and len(topic.mentioned) > 1:
        return Choice(as_list(topic.mentioned), "pronoun")
    if topic.strayed and (pronoun or (not topic.fresh and "subject" not in frame.names)):
        return None
    heading = frame.names.get("subject")
    if topic.subject and (topic.fresh or not heading):
        rivals = (*topic.mentioned, *([heading] if heading and not pronoun else []))
        sure = topic.fresh or pronoun or len(topic.mentioned) < 2
        return Choice(topic.subject, "pronoun" if pronoun else "topic", tuple(rivals), sure and not topic.strayed)
    return Choice(heading, "heading") if heading else None


def _is_placed_elsewhere(spot: Spot) -> bool:
    """As in "Revenue at Maple was $50", where Maple has no figures."""
    tokens = spot.tokens
    clause = range(seek(tokens, spot.first, -1, "stop") + 1, spot.closing)
    return any(
        tokens[index].has("stranger")
        and at(tokens, skip(tokens, index - 1, -1, "article")).word in ("for", "at", "in", "of")
        for index in clause
    )
