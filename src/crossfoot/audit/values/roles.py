"""Scope, from the words that touch a figure: whether it is an id, an end of a range, a change or a bound."""

from crossfoot.audit.values import reasons
from crossfoot.audit.values.reach import ATTACHED, role_from_lead, role_from_tail
from crossfoot.audit.values.strands import Spot, is_oblique
from crossfoot.audit.values.tokens import BREAKS, NAMES, Token, at, holds, seek, skip

_ID_DIGITS_MIN = 4
_DIFFERENCES = ("ed", "paid", "grew", " short", " over", " out", " off")


def role(spot: Spot) -> str | None:
    """Why the figure is not a claim about a current value, or None if it is one."""
    close = _label(spot) or _out_of(spot) or _range(spot) or _change(spot) or _bound(spot) or _starting_point(spot)
    return close or role_from_tail(spot) or role_from_lead(spot)


def _label(spot: Spot) -> str | None:
    """As in "Note 3.2", "Python 3.11" and "payout 20931 left on Friday"."""
    quantity, before = spot.quantity, spot.before
    if quantity.unit != "bare" or quantity.power or quantity.bracketed or quantity.sign or "," in spot.token.word:
        return None
    if before.has("label") and (quantity.is_whole_and_bare or not before.has("holder", "measure", "calendar")):
        return reasons.LABEL
    is_long = quantity.is_whole_and_bare and len(spot.token.word) >= _ID_DIGITS_MIN
    is_named = before.has("metric") and is_long and not spot.after.has(*BREAKS, "metric")
    is_version = before.has("stranger") and not before.has("subject")
    return reasons.LABEL if is_named or is_version or _is_a_setting(spot) else None


def _is_a_setting(spot: Spot) -> bool:
    """The first number of "recall at precision 0.9 is 0.8" is only part of the sentence's subject."""
    lead = spot.tokens[spot.opening : spot.first]
    leads_on = at(spot.tokens, spot.closing).quantity and at(spot.tail, len(spot.tail) - 1).word in ("is", "was")
    return bool(leads_on) and spot.before.word != "of" and not holds(lead, "verb")


def _out_of(spot: Spot) -> str | None:
    """The 62 of "61 of 62" and "61/62", unless it has a metric of its own: "2 of 62 rows"."""
    count = at(spot.tokens, spot.first - 2).quantity
    if not count or spot.before.word not in ("of", "out of", "/") or spot.after.has("metric"):
        return None
    return reasons.OUT_OF if count.is_whole_and_bare and spot.quantity.is_whole_and_bare else None


def _range(spot: Spot) -> str | None:
    tokens = spot.tokens
    low = spot.first
    if spot.before.word in ("—", "to", "and") and at(tokens, spot.first - 2).quantity:
        low -= 2
    joint = spot.before if low < spot.first else spot.after
    high = spot.first if low < spot.first else skip(tokens, spot.last + 1, 1, "unit") + 1
    if at(tokens, high).quantity and _joins_a_range(tokens, low, joint):
        return reasons.RANGE
    named_after = spot.after.has("range") and spot.after.word not in ("±", "between")
    return reasons.RANGE if named_after or _opens_a_range(tokens, low) else None


def _joins_a_range(tokens: list[Token], low: int, joint: Token) -> bool:
    if joint.word != "to":
        return joint.has("span")
    # "$40 to $50" is a range, unless something moved: "rose $40 to $50", "went from $40 to $50".
    lead = tokens[seek(tokens, low, -1, *BREAKS) + 1 : low]
    return not any(token.has("move") or token.word in ("by", "from") for token in lead)


def _opens_a_range(tokens: list[Token], index: int) -> bool:
    before = skip(tokens, index - 1, -1, "hedge", "link", "filler")
    return at(tokens, before - (at(tokens, before).word in ("from", "over"))).has("range")


def _change(spot: Spot) -> str | None:
    tokens, governor = spot.tokens, at(spot.tokens, spot.governor)
    if spot.quantity.sign == "+" or spot.quantity.unit == "points":
        is_value = len(tokens) == 1 or at(tokens, skip(tokens, spot.governor, -1, "link", "filler")).has("metric")
        if not is_value:
            return reasons.CHANGE
    if governor.word == "by":
        # A metric may itself be a difference: "short by $50".
        verb = at(tokens, spot.governor - 1)
        is_value = verb.has("metric") and f" {verb.word}".endswith(_DIFFERENCES)
        return None if is_value or verb.has("loss") else reasons.CHANGE
    changed = (governor.has("move") and not _adds_the_metric(spot)) or _is_compared(spot)
    return reasons.CHANGE if changed or (governor.word != "to" and _is_headed_by_change(spot)) else None


def _adds_the_metric(spot: Spot) -> bool:
    """The figure in "added $500 in gifts" is the gifts. In "added $500 in revenue" it is a change."""
    named = at(spot.tokens, skip(spot.tokens, spot.last + 2, 1, "filler"))
    is_plural = named.has("metric") and named.word.endswith("s")
    return at(spot.tokens, spot.governor).word.startswith("add") and spot.after.word in ("in", "of") and is_plural


def _is_compared(spot: Spot) -> bool:
    """As in "$50 higher", "a $50 revenue increase" and "$50 over budget"."""
    tokens = spot.tokens
    index = skip(tokens, spot.last + 1, 1, "unit")
    index += at(tokens, index).has("metric") or at(tokens, index).word == "net"
    word, yardstick = at(tokens, index), at(tokens, skip(tokens, index + 1, 1, "article"))
    if word.word in ("over", "under"):
        return yardstick.has("target", "earlier", "subject", "time", "modal")
    # In "revenue of $50 ahead of Elm's $40", both are values.
    is_value = spot.before.word == "of" and at(tokens, seek(tokens, index + 1, 1, *BREAKS, "figure", "link")).quantity
    return word.has("comparative", "change") and not is_value


def _is_headed_by_change(spot: Spot) -> bool:
    """As in "an increase of $50", "the drop in sales was $50" and "Oak grew revenue 5%"."""
    tokens, index = spot.tokens, spot.governor
    governor = at(tokens, index)
    if governor.has("metric", "subject") and at(tokens, skip(tokens, index, -1, *NAMES, "article")).has("move"):
        return not spot.quantity.bracketed and not governor.has("possessive") and index > spot.opening + 1
    is_predicate = governor.has("link") and governor.word not in ("of", "at")
    for place in range(index, spot.opening - 1, -1):
        token, between = tokens[place], tokens[place + 1 : index + 1]
        if token.has("change"):
            is_verb = token.has("move") and token.word.endswith("s") and at(between, 0).has("article", "metric")
            is_aside = is_oblique(tokens, place) and is_predicate
            names_only = all(t.has("link", "filler", *NAMES, "preposition") and t.word != "with" for t in between)
            return not is_verb and not is_aside and (is_predicate or names_only)
        if token.quantity or (token.has("verb") and place < index - 1):
            break
    return False


def _bound(spot: Spot) -> str | None:
    governor = at(spot.tokens, spot.governor)
    if (
        governor.has("bound")
        or spot.after.has("open_ended")
        or (governor.word == "than" and not spot.after.has("owner"))
    ):
        # "Above the $40 that Elm took" and "under its $40 cap" point at a figure, and set no bound.
        is_named = holds(spot.tail, "subject") or at(spot.tail, len(spot.tail) - 1).has("metric")
        return None if is_named and spot.before.word in ("the", "its", "their") else reasons.BOUND
    if governor.has("versus") and not holds(spot.tokens[: spot.first], "figure") and not holds(spot.tail, "subject"):
        return reasons.BOUND
    if governor.has("pause") and holds(spot.tail, "subject"):
        return None  # "$50 for Oak, as opposed to $40 for Elm"
    lead = spot.tokens[spot.opening : spot.first]
    denied = any(
        token.has("denial")
        and (token.word == "nor" or at(lead, index + 1).has("link", "verb") or governor.word == "to")
        for index, token in enumerate(lead)
    )
    return reasons.DENIED if denied or governor.has("denial") else None


def _starting_point(spot: Spot) -> str | None:
    """As in "from $40", "$40 → $50", "from a balance of $40 to" and "better than March's $40"."""
    tokens, governor = spot.tokens, at(spot.tokens, spot.governor)
    if spot.after.word == "→" or (governor.has("time") and is_oblique(tokens, spot.governor)):
        return reasons.EARLIER
    if at(tokens, skip(tokens, spot.governor, -1, "time", "article", "measure")).word == "from":
        return reasons.EARLIER
    if governor.word == "of" and at(tokens, skip(tokens, spot.governor - 1, -1, *ATTACHED, "opening")).word == "from":
        leads_on = any(token.word == "to" for token in spot.tail)
        return reasons.EARLIER if leads_on or not at(tokens, spot.governor - 1).has("metric") else None
    return None
