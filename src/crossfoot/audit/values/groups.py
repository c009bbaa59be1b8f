"""Pairing with several names at once: lists in order, "each", and totals."""

from crossfoot.audit.values import reasons
from crossfoot.audit.values.context import Frame, Topic
from crossfoot.audit.values.roles import role
from crossfoot.audit.values.strands import LISTED, Spot, as_list, is_oblique
from crossfoot.audit.values.subjects import Choice, trailing
from crossfoot.audit.values.tokens import Token, at, holds, seek


def parallel_list(spot: Spot, frame: Frame, topic: Topic) -> Token | None:
    """The list of names that a run of figures follows, with or without "respectively"."""
    tokens, size = spot.tokens, len(spot.run)
    if size < 2:
        return None
    free = tokens[seek(tokens, spot.first - 1, -1, "figure") + 1 : spot.first]
    if not _may_be_parallel(spot, free):
        return None
    after = tokens[spot.last + 1 : seek(tokens, spot.last + 1, 1, "stop", "figure")]
    if nearby := next((token for token in (*reversed(free), *after) if len(token.members) == size), None):
        return nearby
    if role(spot.at(spot.last)) not in (None, reasons.RANGE):
        return None
    subjects = [token for token in free if token.has("subject")]
    if len(subjects) < size and holds(tokens[spot.first : spot.last], "versus"):
        # "Oak is 3x faster than Elm (11 against 34)"
        subjects = [token for token in tokens[spot.clause_start : spot.first] if token.has("subject")]
        subjects = subjects or [token for token in tokens[: spot.first] if token.has("subject")]
    if len(subjects) == 1 and topic.subject and _compares_it(tokens, subjects[0]):
        subjects.insert(0, topic.subject)
    candidates = [*reversed(tokens[: spot.first]), *([as_list(subjects)] if subjects else [])]
    if len(tokens) == 2 * size - 1 or any(t.has("respectively") or t.word in ("they", "their", "/") for t in tokens):
        candidates += frame.names.values()
        candidates += [as_list(topic.mentioned)] if topic.mentioned and not subjects else []
        candidates += [topic.metric] if topic.metric else []
    # In "$50 against $40 for Elm", the name after the run is the last figure's alone.
    own = trailing(spot, *LISTED)
    is_shared = own is not None and not holds(tokens[spot.first : spot.last], "versus")
    settled = [axis for axis in LISTED if own is not None and (tokens[own].has(axis) or not is_shared)]
    return next((token for token in candidates if len(token.members) == size and not token.has(*settled)), None)


def _compares_it(tokens: list[Token], rival: Token) -> bool:
    """As in "It trails Elm, 0.7 to 0.8"."""
    return tokens[0].word == "it" and is_oblique(tokens, tokens.index(rival))


def _may_be_parallel(spot: Spot, lead: list[Token]) -> bool:
    joints = {token.word for token in spot.tokens[spot.first : spot.last]}
    if at(spot.tokens, spot.governor).word in ("from", "between", "by") or joints & {"or", "plus", "→"}:
        return False
    # Only a score is given as "0.9 to 0.8": "Oak beat Elm".
    return "to" not in joints or holds(lead, "oblique")


def owners(spot: Spot, subject: Choice) -> tuple[Token, ...]:
    """Several subjects have one figure only where each of them has it."""
    if not subject.token.members:
        return (subject.token,)
    clause = spot.tokens[spot.clause_start : spot.closing]
    is_each = any(token.has("each") or token.word in ("all", "same") for token in clause)
    return subject.token.members if is_each and not holds(spot.tail, "total", "sum") else ()


def measures(spot: Spot, metric: Choice) -> tuple[Token, ...]:
    members = metric.token.members
    if not members or spot.says("each"):
        return members or (metric.token,)
    # In "Oak gave up some F1 and recall is 0.66", the "and" joins two clauses.
    is_singular = at(spot.tokens, spot.governor).word in ("is", "was") and metric.token in spot.tokens
    return members[-1:] if is_singular else ()


def is_total(spot: Spot, subject: Choice, topic: Topic, *, is_rate: bool) -> bool:
    """Whether a figure that one subject seems to own is really the sum or the mean of several."""
    tokens = spot.tokens
    if subject.token.members:
        return False
    is_named = subject.token in tokens[spot.opening : spot.closing] or subject.rule == "in order"
    # A rate or a timing is an average by nature.
    is_measured = is_rate or (spot.quantity.unit == "bare" and at(tokens, spot.last + 1).has("unit"))
    if (spot.says("average") and not (is_measured and (is_named or len(topic.seen) < 2))) or _is_for_a_group(spot):
        return True
    if is_named:
        return any(token.has("total") and token.word.endswith("with") for token in tokens[spot.opening : spot.closing])
    clause = tokens[spot.clause_start : spot.closing + 1]
    everyone = any(t.word in ("all", "both") and at(clause, i + 1).has("holder", "count") for i, t in enumerate(clause))
    several = sum(token.has("subject") for token in tokens) > 1 or (subject.token not in tokens and len(topic.seen) > 1)
    return (
        everyone or spot.says("total") or (spot.says("sum") and several and subject.rule not in ("heading", "pronoun"))
    )


def _is_for_a_group(spot: Spot) -> bool:
    """As in "0.79 for the trained models"."""
    last = at(spot.tail, len(spot.tail) - 1)
    is_plural = last.has("holder") and last.word.endswith("s") and not last.word.endswith("ss")
    return spot.after.word == "for" and is_plural and not holds(spot.tail, "subject", "pronoun", "count")
