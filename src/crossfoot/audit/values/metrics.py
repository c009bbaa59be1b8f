"""Pairing, second half: what a figure measures, and whether it is about something that has no true figure."""

from collections.abc import Callable

from crossfoot.audit.values.context import Frame, Topic
from crossfoot.audit.values.roles import is_oblique, word_before
from crossfoot.audit.values.strands import Spot
from crossfoot.audit.values.subjects import Choice
from crossfoot.audit.values.tokens import BREAKS, Token, at, seek, skip

Suits = Callable[[Token], bool]

# What may stand between a metric and its figure without casting doubt on the pair.
_NEUTRAL = (
    *("link", "verb", "filler", "hedge", "article", "move", "subject", "time", "period", "slice", "calendar"),
    *("measure", "now", "each", "respectively", "owner", "aside", "loss", "unit", "earlier", "sum", "holder"),
)
_FOLLOWS_FIGURE = ("in", "of", "on", "for", "as", "worth")


def metric_of(spot: Spot, frame: Frame, topic: Topic, suits: Suits, taken: set[Token]) -> Choice | None:
    """`taken` holds the mentions that an earlier figure of the sentence came before, as in "0.9 precision"."""
    before, after = _named_before(spot, suits, taken), _named_after(spot, suits)
    if after:
        own = before and before.firm and before.rule == "named before"
        if before and own and at(spot.tokens, spot.last + 1).word in ("on", "for", "of"):
            return before._replace(others=(after.token,))
        return after._replace(others=(before.token,) if before and own else ())
    if _counts_something_else(spot, firmly_named=bool(before and before.firm and before.rule == "named before")):
        return None
    return before or _named_later(spot, suits) or _inherited(spot, frame, topic, suits)


def _named_after(spot: Spot, suits: Suits) -> Choice | None:
    """As in "89% accuracy" and "$5,000 in grants"."""
    tokens = spot.tokens
    index = skip(tokens, spot.last + 1, 1, "unit")
    while at(tokens, index).word in _FOLLOWS_FIGURE:
        index += 1
    index = skip(tokens, index, 1, "filler", "slice", "period", "time", "loss", "subject")
    described = at(tokens, index).has("unknown")
    token = at(tokens, index + described)
    if not token.has("metric") or not suits(token) or any(t.has("oblique") for t in tokens[spot.last + 1 : index]):
        return None
    following = skip(tokens, index + described + 1, 1, "link", "hedge")
    has_its_own = at(tokens, following).quantity and not at(tokens, following + 1).has("metric")
    if has_its_own and (quantity := tokens[following].quantity) is not None and not quantity.bracketed:
        if not any(t.word == "at" for t in tokens[index:following]):
            return None
    return Choice(token, "named after", firm=not described and not at(tokens, index + 1).has("unknown"))


def _named_before(spot: Spot, suits: Suits, taken: set[Token]) -> Choice | None:
    tokens, opening = spot.tokens, spot.opening
    own_start = max(opening, _after_last_figure(spot))
    own = [i for i in range(own_start, spot.first) if tokens[i].has("metric") and tokens[i] not in taken]
    if fitting := [index for index in own if suits(tokens[index])]:
        index = _head(tokens, fitting, spot.first)
        firm = _bond(spot, index)
        others = tuple(tokens[other] for other in fitting if other != index)
        return None if firm is None else Choice(tokens[index], "named before", others, firm)
    if own or not _is_elliptical(spot, same_sentence=True):
        return None
    for index in range(own_start - 1, -1, -1):
        token = tokens[index]
        if (
            token.has("metric")
            and suits(token)
            and not _is_aside_from(tokens, index)
            and not _is_narrowed(tokens, index)
        ):
            return Choice(token, "carried on", firm=False)
    return None


def _after_last_figure(spot: Spot) -> int:
    """A figure that only leads up to this one, as in "rose from $40 to $50" or "by $10 to $50", is no barrier."""
    if at(spot.tokens, word_before(spot)).word in ("to", "→"):
        return 0
    return seek(spot.tokens, spot.first - 1, -1, "figure") + 1


def _head(tokens: list[Token], fitting: list[int], figure: int) -> int:
    """Of "fees on contributions were $50" the head is fees. Of "fees on contributions of $900" it is contributions."""
    nearest = fitting[-1]
    if len(fitting) == 1 or all(token.word == "of" or token.has("hedge") for token in tokens[nearest + 1 : figure]):
        return nearest
    governor = at(tokens, skip(tokens, nearest - 1, -1, "article"))
    is_verb = tokens[nearest].word.split()[0].endswith("ed") and governor.has("metric")
    return fitting[0] if is_verb or governor.has("preposition", "oblique", "part") else nearest


def _bond(spot: Spot, index: int) -> bool | None:
    """True if the figure is surely this metric's, False if it may be, and None if it is something else's."""
    tokens = spot.tokens
    between = [token for token in tokens[index + 1 : spot.first] if not token.quantity]
    direct = all(token.word in ("of", ":", "(") or token.has("hedge", "measure") for token in between)
    if _is_narrowed(tokens, index) or (_is_aside_from(tokens, index) and not direct):
        return None
    governor = word_before(spot)
    if at(tokens, governor).has("part") and governor > index:
        return None
    if governor > index + 1 and tokens[governor].word == "of" and not tokens[governor - 1].has(*_NEUTRAL):
        return None
    if any(token.has("part") and token.has("verb", "oblique") is False and token.word != "less" for token in between):
        return None
    described = at(tokens, index - 1).has("unknown") and at(tokens, index - 2).has("article", "possessive", *BREAKS)
    return all(token.has(*_NEUTRAL) for token in between) and not described


def _is_narrowed(tokens: list[Token], index: int) -> bool:
    """Whether the metric is only part of a longer name: "payroll taxes were", "cost of revenue", "sales per head"."""
    after, beyond = at(tokens, index + 1), at(tokens, index + 2)
    if after.word == "per" and not beyond.has("calendar") and not beyond.word.startswith(("request", "query", "call")):
        return True
    is_noun = after.has("unknown") and not after.word.endswith(("ed", "ing")) and not after.has("stranger")
    if is_noun and (
        beyond.word in ("of", "was", "were", "is", "are", ":", "totaled", "totalled") or beyond.has("move")
    ):
        return True
    owner = at(tokens, index - 2)
    return at(tokens, index - 1).word == "of" and (owner.has("part", "unit") or owner.word in ("cost", "costs", "%"))


def _is_aside_from(tokens: list[Token], index: int) -> bool:
    """Whether the metric is only mentioned by the way: "after fees", "net of refunds"."""
    start = skip(tokens, index - 1, -1, "article", "unknown")
    return at(tokens, start).has("part") or (
        is_oblique(tokens, index) and not at(tokens, start).has("versus", "conjunction")
    )


def _is_elliptical(spot: Spot, *, same_sentence: bool) -> bool:
    """Whether the figure's own words leave the metric out, as "and Elm took $40" does, and name nothing in its place."""
    tokens = spot.tokens
    start = max(spot.opening, seek(tokens, spot.first - 1, -1, "figure") + 1)
    governor = at(tokens, word_before(spot))
    if governor.has("part") or (governor.word in ("on", "for", "in", "into", "and") and start < spot.first):
        return governor.word == "for" and at(tokens, word_before(spot) - 1).has("subject")
    in_phrase = False
    for index in range(start, spot.first):
        token, after = tokens[index], at(tokens, index + 1)
        in_phrase = (in_phrase or token.has("preposition")) and not token.has("verb")
        if (token.has("part") and not token.has("preposition")) or (token.has("spending") and not same_sentence):
            return False
        names_a_thing = token.has("unknown", "measure", "change") and not token.has(
            "stand_in", "filler", "verb", "link", "move"
        )
        if names_a_thing and (after.word in ("of", ":") or not in_phrase):
            is_verb = same_sentence and at(tokens, index - 1).has("subject", "pronoun", "former", "latter")
            is_verb = (
                is_verb
                and not at(tokens, index - 1).has("possessive", "article")
                and not after.has("verb")
                and after.word != "of"
            )
            if not is_verb and not after.has("subject"):
                return False
    return True


def _counts_something_else(spot: Spot, *, firmly_named: bool) -> bool:
    """As in "the $15,000 distribution", "384 dimensions" and "$900 on repairs"."""
    tokens, quantity = spot.tokens, spot.token.quantity
    assert quantity
    after, beyond = at(tokens, spot.last + 1), at(tokens, skip(tokens, spot.last + 2, 1, "article", "filler"))
    is_noun = after.has("unknown", "holder", "measure", "speaker") and not after.has(
        "link", "verb", "filler", "stranger"
    )
    if is_noun and not after.word.endswith("ed") and after.word not in ("we", "you", "i"):
        return not firmly_named or at(tokens, spot.first - 1).has("article")
    if firmly_named:
        return False
    if (after.word == "of" and quantity.unit == "rate") or after.word == "per" or after.has("metric"):
        return True
    return (
        after.word in _FOLLOWS_FIGURE
        and quantity.unit != "bare"
        and beyond.has("unknown", "metric")
        and not beyond.has("stranger")
        and quantity.unit == "money"
    )


def _named_later(spot: Spot, suits: Suits) -> Choice | None:
    """As in "At $50, Oak's revenue was the highest"."""
    tokens = spot.tokens
    if spot.first > 2 or any(token.has("verb", "subject", "unknown") for token in tokens[: spot.first]):
        return None
    index = seek(tokens, spot.last + 1, 1, "stop", "metric", "figure")
    token = at(tokens, index)
    is_free = not at(tokens, seek(tokens, index, 1, *BREAKS, "figure")).quantity
    return Choice(token, "named after", firm=False) if token.has("metric") and suits(token) and is_free else None


def _inherited(spot: Spot, frame: Frame, topic: Topic, suits: Suits) -> Choice | None:
    tokens = spot.tokens
    if any(token.has("metric") for token in tokens[spot.opening : spot.first]):
        return None
    if not _is_elliptical(spot, same_sentence=False) or _is_about_something_else(spot):
        return None
    if (label := frame.names.get("metric")) and suits(label):
        plain = all(token.has(*_NEUTRAL, "figure", "pause") for token in tokens[: spot.first])
        return Choice(label, "heading", firm=plain and frame.exact)
    if topic.metric and (fitting := [token for token in topic.metric.members or (topic.metric,) if suits(token)]):
        listed = len(fitting) == len(spot.run) > 1
        return Choice(topic.metric if listed else fitting[0], "topic", tuple(fitting[1:]), firm=False)
    return None


def _is_about_something_else(spot: Spot) -> bool:
    """In "Rent was $9 at Oak and $6 at Elm", the second figure is rent too."""
    tokens = spot.tokens
    earlier = seek(tokens, spot.first - 1, -1, "figure")
    if earlier >= 0:
        first = seek(tokens, 0, 1, "figure")
        return not _is_elliptical(Spot(tokens, first, first, first), same_sentence=False)
    lead = tokens[: spot.opening]
    return any(token.has("unknown") for token in lead[:2]) and any(token.word == ":" for token in lead)
