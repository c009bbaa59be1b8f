"""Pairing, second half: what a figure measures, and whether it is about something that has no true figure."""

from collections.abc import Callable

from crossfoot.audit.values.context import Frame, Topic
from crossfoot.audit.values.strands import Spot, is_oblique
from crossfoot.audit.values.subjects import Choice, trailing
from crossfoot.audit.values.tokens import BREAKS, Token, at, holds, only, seek, skip
from crossfoot.audit.values.truth import kinds_in

Suits = Callable[[Token], bool]

# What may stand between a metric and its figure without casting doubt on the pair.
_NEUTRAL = (
    *("link", "verb", "filler", "hedge", "article", "move", "subject", "time", "period", "slice", "calendar"),
    *("measure", "now", "each", "respectively", "owner", "aside", "loss", "unit", "earlier", "sum", "holder"),
)
_NOUNS = ("unknown", "holder", "measure", "speaker")
GUESS = "like digits"


def metric_of(spot: Spot, frame: Frame, topic: Topic, suits: Suits, taken: set[Token]) -> Choice | None:
    """`taken` holds the mentions that follow a figure of their own, as in "0.9 precision"."""
    before, after = _named_before(spot, suits, taken), _named_after(spot, suits)
    firm = before if before and before.firm else None
    if after and firm and spot.after.word in ("on", "for", "of", "to", "as"):
        return firm._replace(others=(after.token,))
    if after:
        return after._replace(others=(firm.token,) if firm else ())
    if _counts_something_else(spot, firmly_named=bool(firm)):
        return None
    return before or _named_later(spot, suits) or _inherited(spot, frame, topic, suits)


def nearest_metric(spot: Spot, frame: Frame, topic: Topic, suits: Suits) -> Choice | None:
    """Where grammar gives a figure no metric, the nearest is a guess that its digits may bear out."""
    near = (*reversed(spot.tokens[: spot.first]), *spot.tokens[spot.last :], frame.names.get("metric"), topic.metric)
    token = next((t for t in near if t and t.has("metric") and not t.members and suits(t)), None)
    return Choice(token, GUESS, firm=False) if token else None


def _named_after(spot: Spot, suits: Suits) -> Choice | None:
    """As in "89% accuracy" and "$5,000 in new grants"."""
    tokens = spot.tokens
    start = skip(tokens, spot.last + 1, 1, "unit", "measuring")
    is_predicate = _is_participle(at(tokens, start + 1)) or at(tokens, spot.governor).word == "of which"
    start += spot.after.word in ("was", "were", "is") and is_predicate
    plain = skip(tokens, start, 1, "filler", "slice", "period", "time", "loss", "subject")
    index = min(skip(tokens, plain, 1, *_NOUNS, "id"), plain + 2)
    token = at(tokens, index)
    if not token.has("metric") or not suits(token) or holds(tokens[start:index], "oblique"):
        return None
    following = skip(tokens, index + 1, 1, "link", "hedge")
    next_figure = at(tokens, following).quantity
    is_spoken_for = next_figure and not next_figure.bracketed and not at(tokens, following + 1).has("metric")
    if is_spoken_for and at(tokens, following - 1).word != "at":
        return None
    # "Hired 35 employees", "lost $900 in sales" and "$900 of Oak's sales" are some of the metric, not all of it.
    verb = at(tokens, skip(tokens, spot.governor, -1, "subject"))
    is_dealt = verb.word in ("cost", "costs", "lost", "loses") or (verb.has("dealing") and not verb.has("verb"))
    if (is_dealt and not _is_outflow(token)) or holds(tokens[start:index], "possessive"):
        return None
    return Choice(token, "named after", firm=index == plain and not at(tokens, index + 1).has("unknown"))


def _named_before(spot: Spot, suits: Suits, taken: set[Token]) -> Choice | None:
    tokens = spot.tokens
    own = [i for i in range(spot.opening, spot.first) if tokens[i].has("metric") and tokens[i] not in taken]
    fitting = [index for index in own if suits(tokens[index])]
    last_figure = seek(tokens, spot.first - 1, -1, "figure")
    if fitting := [index for index in fitting if index > last_figure] or fitting:
        index = _head(spot, fitting)
        if _belongs_elsewhere(spot, index):
            return None
        others = tuple(tokens[other] for other in fitting if other != index)
        return Choice(tokens[index], "named before", others, _is_firm(spot, index))
    if own:
        return None
    for index in range(spot.first - 1, -1, -1):
        token = tokens[index]
        if (
            token.has("metric")
            and suits(token)
            and not _is_by_the_way(tokens, index)
            and not _is_narrowed(tokens, index)
        ):
            return Choice(token, "carried on", firm=_is_parallel(spot)) if _is_elliptical(spot, token) else None
    return None


def _is_parallel(spot: Spot) -> bool:
    """Whether the figure's words name a subject and say nothing new, as "and $40 at Elm" does."""
    own = spot.tokens[spot.opening : spot.closing]
    return holds(own, "subject") and only(own, *_NEUTRAL, "figure")


def _head(spot: Spot, fitting: list[int]) -> int:
    """Of "fees on sales were $50" the head is the fees. Of "fees on sales of $900" it is the sales."""
    tokens, nearest = spot.tokens, fitting[-1]
    if len(fitting) == 1 or all(t.word in ("of", ":") or t.has("hedge") for t in tokens[nearest + 1 : spot.first]):
        return nearest
    governor = at(tokens, skip(tokens, nearest - 1, -1, "article"))
    is_verb = governor.has("metric") and _is_participle(tokens[nearest])
    return fitting[-2] if is_verb else fitting[0] if governor.has("preposition", "oblique", "part") else nearest


def _is_participle(token: Token) -> bool:
    return token.word.partition(" ")[0].endswith(("ed", "paid", "spent", "due"))


def _belongs_elsewhere(spot: Spot, index: int) -> bool:
    """Whether the words after a metric hand the figure to something else: "revenue was hurt by a refund of $50"."""
    tokens = spot.tokens
    if _is_narrowed(tokens, index) or _is_by_the_way(tokens, index):
        return True
    if spot.governor > index and at(tokens, spot.governor).word == "of":
        noun = skip(tokens, spot.governor - 1, -1, "measure")
        # In "spend on 27 sites of $50" the noun only describes the metric. After a verb or "a", it is a new thing.
        is_new = any(
            t.has("verb", "dealing", "part") or t.word in ("a", "an", "with") for t in tokens[index + 1 : noun]
        )
        is_described = not is_new and at(tokens, index + 1).has("preposition")
        if noun > index and not tokens[noun].has(*_NEUTRAL) and not is_described and not tokens[noun - 1].quantity:
            return True
    # A part may be named on the way to the verb, as in "income after tax was $50", but not after it.
    verb = seek(tokens, spot.first - 1, -1, "verb")
    names_a_part = holds(tokens[max(index, verb) + 1 : spot.first], "part", "dealing")
    return names_a_part and not at(tokens, spot.governor).has("link", "move", "owner")


def _is_firm(spot: Spot, index: int) -> bool:
    tokens = spot.tokens
    between = tokens[index + 1 : spot.first]
    arrives = at(tokens, spot.governor).word in ("to", "→")
    before = at(tokens, index - 1)
    is_described = (
        before.has("unknown") and not _is_verb(tokens, index - 1) and not at(tokens, index - 2).has("speaker")
    )
    return not is_described and all(token.has(*_NEUTRAL) or (arrives and token.quantity) for token in between)


def _is_narrowed(tokens: list[Token], index: int) -> bool:
    """Whether the metric is only part of a longer name: "payroll taxes were", "cost of sales", "sales per head"."""
    after, beyond = at(tokens, index + 1), at(tokens, index + 2)
    if after.word == "per" and not beyond.has("calendar", "article", "call"):
        return True
    is_noun = after.has("unknown") and not after.word.endswith(("ed", "ing")) and not after.has("stranger")
    is_plural_noun = after.word.endswith("s") and beyond.has("move") and beyond.word not in ("up", "down", "off")
    if is_noun and (is_plural_noun or beyond.word in ("of", "was", "were", "is", "are", ":", "totaled", "totalled")):
        return True
    if at(tokens, index - 1).word in ("one", "single", "largest", "biggest", "smallest", "refunded"):
        return True
    whole = at(tokens, index - 2)
    return at(tokens, index - 1).word == "of" and (whole.has("part", "unit") or whole.word in ("cost", "costs", "%"))


def _is_by_the_way(tokens: list[Token], index: int) -> bool:
    """Whether a metric with no figure of its own is only mentioned in passing: "after fees", "net of refunds"."""
    after = at(tokens, index + 1)
    if after.word in ("of", ":", "(") or after.quantity:
        return False
    governor = at(tokens, skip(tokens, index - 1, -1, "article", "unknown"))
    if governor.word.startswith("of ") and after.has("verb"):
        return False
    return governor.has("part") or (is_oblique(tokens, index) and not governor.has("versus", "conjunction"))


def _is_elliptical(spot: Spot, metric: Token) -> bool:
    """Whether the figure's own words leave out a metric named earlier, and name nothing in its place."""
    tokens, governor = spot.tokens, at(spot.tokens, spot.governor)
    start = max(spot.opening, seek(tokens, spot.first - 1, -1, "figure") + 1)
    if governor.has("part"):
        return trailing(spot, "subject") is not None
    if governor.word in ("on", "for", "in", "into") and spot.governor >= start:
        # "Elm was responsible for $40"
        return at(tokens, spot.governor - 1).has("answerable")
    in_phrase = False
    for index in range(start, spot.first):
        token, after = tokens[index], at(tokens, index + 1)
        in_phrase = (in_phrase or token.has("preposition")) and not token.has("verb")
        is_a_share = token.has("stand_in") and at(tokens, index - 1).has("possessive")
        if token.has("part") and not (token.has("preposition") or after.has("subject", "article") or is_a_share):
            return False
        if token.has("dealing") and not _goes_with(token, metric, tokens[:start]):
            return False
        is_noun = token.has("unknown", "measure", "change") and not token.has("stand_in", *_NEUTRAL[:6])
        if is_noun and (
            after.word in ("of", ":") or not (in_phrase or after.has("subject") or _is_verb(tokens, index))
        ):
            return False
    return True


def _goes_with(verb: Token, metric: Token, earlier: list[Token]) -> bool:
    """ "Elm paid $40" may carry on from fees, or from an earlier "paid", but not from revenue."""
    return (verb.has("verb") and _is_outflow(metric)) or any(token.word == verb.word for token in earlier)


def _is_outflow(metric: Token) -> bool:
    return any("outflow" in kinds_in(key) for key in metric.keys)


def _is_verb(tokens: list[Token], index: int) -> bool:
    """An unknown word straight after a subject is its verb: "Elm stalls at 0.7"."""
    before, after = at(tokens, index - 1), at(tokens, index + 1)
    follows_subject = before.has("subject", "pronoun", "former", "latter") and not before.has("possessive", "article")
    return follows_subject and not after.has("verb")


def _counts_something_else(spot: Spot, *, firmly_named: bool) -> bool:
    """As in "the $15,000 distribution", "384 dimensions", "4% of plan" and "$900 on repairs"."""
    after = at(spot.tokens, spot.last + 1)
    is_noun = after.has("unknown", "holder", "measure") and not after.has("link", "verb", "filler", "stranger")
    if is_noun and not _is_participle(after):
        return not firmly_named or spot.before.has("article")
    if firmly_named:
        return False
    if after.has("metric") or after.word == "per" or (after.word == "of" and spot.quantity.unit == "rate"):
        return True
    named = at(spot.tokens, skip(spot.tokens, spot.last + 2, 1, "article", "filler"))
    is_purpose = after.has("measuring") and named.has("unknown", "metric") and not named.has("stranger")
    return is_purpose and spot.quantity.unit == "money"


def _named_later(spot: Spot, suits: Suits) -> Choice | None:
    """As in "At $50, Oak's revenue was the highest" and "Oak ($50) had the highest revenue"."""
    tokens = spot.tokens
    if holds(tokens[: spot.first], "verb", "unknown", "metric"):
        return None
    index = seek(tokens, spot.last + 1, 1, "stop", "metric")
    token = at(tokens, index)
    following = at(tokens, seek(tokens, index, 1, *BREAKS, "figure", "oblique"))
    is_free = not following.quantity and not at(tokens, index - 1).quantity
    return Choice(token, "named after", firm=False) if token.has("metric") and suits(token) and is_free else None


def _inherited(spot: Spot, frame: Frame, topic: Topic, suits: Suits) -> Choice | None:
    tokens = spot.tokens
    if holds(tokens[spot.opening : spot.first], "metric"):
        return None
    label, carried = frame.names.get("metric"), topic.metric
    if label and suits(label):
        is_plain = only(tokens[: spot.first], *_NEUTRAL, "figure", "pause")
        choice = Choice(label, "heading", firm=is_plain and frame.exact)
    elif carried and (fitting := [token for token in carried.members or (carried,) if suits(token)]):
        choice = Choice(fitting[0], "topic", tuple(fitting[1:]), firm=False)
    else:
        return None
    # In "Rent was $9 at Oak and $6 at Elm", the second figure is rent as the first is.
    first = spot.at(seek(tokens, 0, 1, "figure"))
    is_labelled = holds(tokens[:2], "unknown") and any(t.word == ":" for t in tokens[: spot.opening])
    return (
        choice
        if _is_elliptical(spot, choice.token) and _is_elliptical(first, choice.token) and not is_labelled
        else None
    )
