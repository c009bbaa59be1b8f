"""Pairing, first half: whose figure it is. Grammar overrules nearness."""

from typing import NamedTuple

from crossfoot.audit.values.context import Frame, Topic
from crossfoot.audit.values.strands import Spot, as_list, is_oblique
from crossfoot.audit.values.tokens import BREAKS, Token, at, holds, only, seek, skip

_BEFORE_OWNER = (
    *("unit", "metric", "time", "period", "slice", "each", "now", "owner", "article", "subject", "filler"),
    *("measure", "calendar", "respectively"),
)
_UP_TO_FIGURE = ("link", "verb", "filler", "metric", "article", "hedge", "measure", "time", "period", "slice")
_ORDINALS = ("first", "second")


class Choice(NamedTuple):
    """A name, the rule that chose it, and the other names that the sentence could be read as meaning."""

    token: Token
    rule: str
    others: tuple[Token, ...] = ()
    firm: bool = True


def subject_of(spot: Spot, frame: Frame, topic: Topic) -> Choice | None:
    before = _named_before(spot, topic)
    if named := _named_after(spot, before) or before:
        return named
    later, inherited = _named_later(spot), _inherited(spot, frame, topic)
    is_settled = inherited and (topic.fresh or inherited.rule == "heading")
    return later if later and (later.firm or not is_settled) else inherited


def trailing(spot: Spot, *axes: str) -> int | None:
    """Where a name follows its figure: "$9,400 for Portland", "$9,400 in rent at Portland", "$9,400 went to Salem"."""
    tokens = spot.tokens
    lead = tokens[spot.opening : spot.first]
    opens_clause = only(lead, "filler", "hedge", "article") or (spot.before.word == "/" and not holds(lead, "verb"))
    for index in range(spot.last + 1, spot.closing):
        token, after = tokens[index], at(tokens, index + 1)
        if token.has(*axes):
            claims_next = at(tokens, skip(tokens, index + 1, 1, "link", "verb", "metric", "filler")).quantity
            return None if claims_next and after.word != "to" else index
        if token.has("move") or (token.has("oblique", "comparative") and token.word not in ("under", "over")):
            return None
        is_passive = token.word.endswith("ed") or (token.has("link") and after.word.endswith("ed"))
        is_verb = token.has("verb", "link", "unknown", "speaker") and (opens_clause or is_passive)
        is_adjective = after.has(*axes) and index > spot.last + 1
        if not (token.has(*_BEFORE_OWNER) or is_verb or is_adjective):
            return None
    return None


def _named_after(spot: Spot, before: Choice | None) -> Choice | None:
    tokens = spot.tokens
    if (index := trailing(spot, "subject")) is None:
        is_free = not before or not _is_waiting(spot, before.token)
        return _shared_with_next(spot) if is_free else None
    preposition = at(tokens, skip(tokens, index - 1, -1, "article", "filler")).word
    # "Oak paid $50 to Elm" is Oak's figure, and "Oak is ahead, with $40 for Elm" is Elm's.
    yields = preposition not in ("for", "at", "in") or not tokens[index].keys
    # So is "the $40 that Elm paid".
    acts = spot.before.word == "the" and at(tokens, index + 1).has("verb") and bool(tokens[index].keys)
    if yields and not acts and before and before.token.keys and _is_waiting(spot, before.token):
        return before._replace(others=(*before.others, tokens[index]))
    return Choice(tokens[index], "named after")


def _shared_with_next(spot: Spot) -> Choice | None:
    """In "0.9 precision and 0.8 recall for Elm", one name serves both figures."""
    tokens = spot.tokens
    is_slashed = at(tokens, spot.closing - 1).word == "/"
    following = spot.closing if is_slashed else seek(tokens, spot.closing + 1, 1, *BREAKS, "figure", "subject")
    if not (is_slashed or at(tokens, spot.closing).word == "and") or not at(tokens, following).quantity:
        return None
    index = trailing(spot.at(following), "subject")
    if index is None or not holds(tokens[spot.closing : index], "metric"):
        return None
    has_verb = holds(tokens[spot.opening : spot.first], "verb", "pronoun")
    is_continued = has_verb and holds(tokens[: spot.first], "subject")
    return None if is_continued else Choice(tokens[index], "named after", firm=False)


def _is_waiting(spot: Spot, subject: Token) -> bool:
    """Whether a subject stands in the figure's own clause and has had no figure yet."""
    tokens = spot.tokens
    start = seek(tokens, spot.first - 1, -1, "stop", "figure")
    if at(tokens, start).quantity:
        start = trailing(spot.at(start), "subject") or _recipient(tokens, start) or start
    return subject in tokens[start + 1 : spot.first]


def _recipient(tokens: list[Token], figure: int) -> int | None:
    """The Oak of "gifts of $50 went to Oak, and"."""
    end = seek(tokens, figure + 1, 1, *BREAKS, "figure")
    is_object = at(tokens, skip(tokens, end - 2, -1, "article")).has("owner")
    return end - 1 if is_object and tokens[end - 1].has("subject") else None


def _named_before(spot: Spot, topic: Topic) -> Choice | None:
    tokens = spot.tokens
    passed: list[Token] = []
    pronoun = False
    for index in range(spot.first - 1, -1, -1):
        token = tokens[index]
        points = token.has("former", "latter", "other") or (token.word in _ORDINALS and _is_a_noun(tokens, index))
        if points and (meant := _pointed_at(tokens, index, topic)):
            return Choice(meant, "former or latter")
        pronoun = pronoun or token.has("pronoun")
        if not token.has("subject") or not (token.keys or index >= spot.opening or _is_surely_a_name(tokens, index)):
            continue
        if topic.subject and index < spot.opening and _is_an_object_of_it(tokens, index):
            continue
        rule = "possessive" if token.has("possessive") else "pronoun" if pronoun else "named before"
        if token.members and at(tokens, index + 1).has("aside") and spot.first == spot.last:
            return Choice(token if holds(tokens[index:], "each", "total") else token.members[-1], rule)
        if is_oblique(tokens, index) or _is_in_comparison(spot, index):
            if _keeps_its_figure(spot, index):
                return Choice(token, rule)
            passed += [token] * only(tokens[index + 1 : spot.first], *_UP_TO_FIGURE, "joiner")
        elif earlier := _subject_over(spot, index, pronoun):
            is_remote = holds(tokens[index + 1 : spot.first], "verb") and index < spot.opening
            return Choice(earlier, "subject of the clause", (*passed, *[token] * (pronoun or not is_remote)))
        else:
            return Choice(token, rule, tuple(passed))
    return None


def _is_an_object_of_it(tokens: list[Token], index: int) -> bool:
    """Elm is not what the rest of "it buys from Elm, and its profit was" is about."""
    start, end = seek(tokens, index, -1, *BREAKS) + 1, index + 1
    is_followed_up = at(tokens, end).has(*BREAKS) and at(tokens, skip(tokens, end, 1, *BREAKS)).has("pronoun")
    return is_followed_up and tokens[start].has("pronoun") and not holds(tokens[:index], "subject", "figure")


def _is_surely_a_name(tokens: list[Token], index: int) -> bool:
    """A capital at the start of a sentence may be no name at all."""
    return bool(index) or tokens[index].has("possessive", "outsider") or at(tokens, index + 1).word == ":"


def _is_in_comparison(spot: Spot, index: int) -> bool:
    """Elm is not the subject of what follows "Oak took $50 against $40 at Elm"."""
    return index < spot.opening and at(spot.tokens, seek(spot.tokens, index, -1, *BREAKS)).has("versus")


def _keeps_its_figure(spot: Spot, index: int) -> bool:
    """Whether a name that is only compared with has the figure all the same: "ahead of Elm's $40"."""
    tokens, name, after = spot.tokens, spot.tokens[index], at(spot.tokens, index + 1)
    marker = at(tokens, skip(tokens, index - 1, -1, "article"))
    between = tokens[index + 1 : spot.first]
    if after.has("aside"):
        return True
    if at(tokens, skip(tokens, index + 1, 1, "joiner")).has("relative", "aside"):
        return not holds(between, "stop", "figure")
    if marker.has("conjunction") and index >= spot.opening:
        return name.has("possessive") or after.has("verb", "metric", "move")
    if not all(token.has(*_UP_TO_FIGURE) or token.word == "with" for token in between):
        return False
    rival_has_its_own = bool(at(tokens, seek(tokens, index, -1, "stop", "figure")).quantity)
    return name.has("possessive") or after.has("metric", "figure") or marker.has("versus") or rival_has_its_own


def _subject_over(spot: Spot, index: int, pronoun: bool) -> Token | None:
    """The subject of a clause in which this name is only an object: the Oak of "Oak's sales to Elm"."""
    tokens, after = spot.tokens, at(spot.tokens, index + 1)
    governor = at(tokens, skip(tokens, index - 1, -1, "article"))
    if (
        governor.has(*BREAKS)
        or governor.word == "that"
        or at(tokens, skip(tokens, index + 1, 1, "joiner")).has("relative")
    ):
        return None
    if index >= spot.opening:
        acts = after.has("verb", "metric") and not governor.has("preposition")
        if acts or tokens[index].has("possessive") or after.quantity or after.word == ":":
            return None
    elif not pronoun and after.has("verb", "metric", "aside"):
        return None
    earlier = seek(tokens, index - 1, -1, "stop", "figure", "subject", "relative")
    is_apart = any(token.word in (":", ",", "—") for token in tokens[earlier + 1 : index])
    found = at(tokens, earlier)
    return found if found.has("subject") and found.keys and not is_apart and not is_oblique(tokens, earlier) else None


def _is_a_noun(tokens: list[Token], index: int) -> bool:
    """Whether a word is a clause's whole subject: "the first has", "; the second, 0.8"."""
    opens = at(tokens, index - 1).word == "the" and at(tokens, index - 2).has(*BREAKS)
    return opens and at(tokens, index + 1).has("verb", "joiner", "figure")


def _pointed_at(tokens: list[Token], index: int, topic: Topic) -> Token | None:
    here = [member for token in tokens[:index] if token.has("subject") for member in token.members or (token,)]
    pair = here if len(here) > 1 else topic.mentioned
    if len(pair) < 2:
        return None
    if tokens[index].has("other"):
        rest = [token for token in pair if here and token.keys != here[-1].keys]
        return rest[0] if len(rest) == 1 else None
    return pair[0] if tokens[index].has("former") or tokens[index].word == "first" else pair[-1]


def _named_later(spot: Spot) -> Choice | None:
    """As in "With revenue of $50, Oak led" and "Revenue of $50 made it Oak's best month"."""
    tokens, lead = spot.tokens, spot.tokens[: spot.first]
    index = seek(tokens, spot.last + 1, 1, "stop", "subject", "versus")
    token, skipped = at(tokens, index), tokens[spot.last + 1 : index]
    opener = tokens[0]
    if not token.has("subject") or not token.keys or is_oblique(tokens, index) or opener.word in ("of", "out of"):
        return None
    is_fronted = opener.has("stop") or (opener.has("preposition", "pause") and not holds(lead, "verb"))
    if is_fronted and at(tokens, index - 1 - at(tokens, index - 1).has("article")).word == ",":
        return Choice(token, "named after")
    if holds(lead, "pronoun") or holds(skipped, "figure"):
        return None
    ends_sentence = at(tokens, skip(tokens, index + 1, 1, "filler")).has("edge")
    return Choice(token, "named after", firm=ends_sentence and only(skipped, "owner", "article", "joiner"))


def _inherited(spot: Spot, frame: Frame, topic: Topic) -> Choice | None:
    if _is_placed_elsewhere(spot) or _is_generic(spot):
        return None
    pronoun = holds(spot.tokens[: spot.first], "pronoun")
    plural = any(token.word in ("they", "their", "both", "each") for token in spot.tokens[: spot.closing])
    if plural and len(topic.mentioned) > 1:
        return Choice(as_list(topic.mentioned), "pronoun")
    heading = frame.names.get("subject")
    if topic.strayed and (pronoun or not (topic.fresh or heading)):
        return None
    # Among several subjects, a new paragraph with a name that we do not know may be about anyone.
    if not (topic.fresh or heading or pronoun) and len(topic.seen) > 1 and holds(spot.tokens, "stranger"):
        return None
    if topic.subject and (topic.fresh or not heading):
        # "It" is not a subject that the same sentence goes on to name.
        named = {token.keys for token in spot.tokens[spot.last :] if token.has("subject")}
        unnamed = (token for token in topic.mentioned if token.keys not in named)
        rivals = (*unnamed, *([heading] if heading and not pronoun else []))
        sure = topic.fresh or pronoun or len(topic.seen) < 2
        return Choice(topic.subject, "pronoun" if pronoun else "topic", rivals, sure and not topic.strayed)
    return Choice(heading, "heading") if heading else None


def _is_placed_elsewhere(spot: Spot) -> bool:
    """As in "Revenue at Maple was $50", where Maple has no figures."""
    tokens = spot.tokens
    strangers = (index for index in range(spot.clause_start, spot.closing) if tokens[index].has("stranger"))
    return any(at(tokens, skip(tokens, index - 1, -1, "article")).word in ("for", "at", "in") for index in strangers)


def _is_generic(spot: Spot) -> bool:
    """As in "A good margin is 30%"."""
    return spot.tokens[0].word in ("a", "an", "any") and at(spot.tokens, spot.governor).word == "is"
