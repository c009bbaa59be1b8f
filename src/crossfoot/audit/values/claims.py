"""From one sentence to its claims: this figure is said to be that subject's metric."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from crossfoot.audit.values import roles
from crossfoot.audit.values.context import Frame, Topic, as_list, states_loss
from crossfoot.audit.values.metrics import metric_of
from crossfoot.audit.values.quantities import Quantity, Stamp
from crossfoot.audit.values.strands import Spot, spots, strands
from crossfoot.audit.values.subjects import Choice, subject_of, trailing
from crossfoot.audit.values.tokens import BREAKS, NAMES, Token, at, seek, skip
from crossfoot.audit.values.truth import Truth

NO_SUBJECT = "no subject is named for it"
NO_METRIC = "no metric is named for it"
STRANGER = "about a subject that has no true figures"
_LISTED = (*NAMES, "time")


@dataclass(frozen=True, slots=True)
class Claim:
    """Of `subjects` and `metrics`, the first entry is the reading chosen, and the rest are readings that are possible.

    A claim that is not `firm` rests on inference, so it is called wrong only if it looks like the true figure.
    """

    quantity: Quantity
    subjects: tuple[tuple[str, ...], ...]
    metrics: tuple[tuple[str, ...], ...]
    rule: str
    firm: bool = True
    slices: tuple[str, ...] = ()
    periods: tuple[str, ...] = ()
    stamp: Stamp | None = None
    loss: bool = False
    aside: bool = False
    hedged: bool = False
    power: int | None = None
    sentence: int = 0
    paragraph: int = 0


Skipped = tuple[Quantity, str]


class SentenceReader:
    def __init__(self, truth: Truth, frame: Frame, topic: Topic) -> None:
        self.truth, self.frame, self.topic = truth, frame, topic
        self.taken: set[Token] = set()
        self.main: list[Token] = []

    def read(self, tokens: list[Token]) -> Iterator[Claim | Skipped]:
        is_question = at(tokens, len(tokens) - 1).word == "?"
        for strand, start in strands(tokens):
            self.main = self.main or strand
            for spot in spots(strand, start):
                assert spot.token.quantity
                found = roles.DENIED if is_question else self._claims(spot)
                yield from [(spot.token.quantity, found)] if isinstance(found, str) else found

    def _claims(self, spot: Spot) -> list[Claim] | str:
        quantity = spot.token.quantity
        assert quantity
        ordered = self._parallel_list(spot)
        if ordered is None:
            if len(spot.run) > 1 and any(token.has("respectively") for token in spot.tokens):
                return "its list cannot be lined up with a list of names"
            spot = spot.alone
        member = {
            axis: ordered.members[spot.run.index(spot.token)] for axis in _LISTED if ordered and ordered.has(axis)
        }
        period = member.get("period") or self._qualifier(spot, "period")
        role = roles.role(spot) or (None if any(token.has("now") for token in spot.tokens) else self.frame.role)
        if role and not (role == roles.EARLIER and period and period in spot.tokens[spot.opening : spot.closing]):
            return role

        def suits(token: Token) -> bool:
            return self.truth.suits(token.keys, quantity)

        metric = Choice(member["metric"], "in order") if "metric" in member else None
        if not (metric := metric or metric_of(spot, self.frame, self.topic, suits, self.taken)):
            return NO_METRIC
        if metric.rule == "named after":
            self.taken.add(metric.token)
        subject = Choice(member["subject"], "in order") if "subject" in member else None
        if not (subject := subject or subject_of(spot, self.frame, self.topic) or self._only_subject(spot, metric)):
            return NO_SUBJECT
        owners, measured = _shared_by(spot, subject), _measured(spot, metric)
        if not owners or not measured or _is_total(spot, subject, self.truth.is_rate(metric.token.keys[0]), self.topic):
            return roles.TOTAL
        if not any(owner.keys for owner in owners):
            return STRANGER
        slice_ = member.get("slice") or self._qualifier(spot, "slice")
        time = member.get("time") or self._qualifier(spot, "time")
        claim = Claim(
            quantity,
            (),
            (),
            f"subject: {'each' if len(owners) > 1 else subject.rule}; metric: {metric.rule}",
            subject.firm and metric.firm and not _is_doubtful(spot),
            slice_.keys if slice_ else (),
            period.keys if period else (),
            time.stamp if time else self.frame.stamp,
            _is_loss(spot, metric.token) or (metric.rule == "heading" and self.frame.loss),
            quantity.bracketed
            and at(spot.tokens, spot.first - 1).has(
                *NAMES, "unknown", "figure", "time", "measure", "filler", "calendar", "holder", "unit"
            ),
            any(token.has("hedge") for token in spot.tokens[max(0, spot.first - 2) : spot.first]),
        )
        return [
            replace(
                claim,
                subjects=(owner.keys, *(other.keys for other in subject.others if len(owners) == 1)),
                metrics=(one.keys, *(other.keys for other in metric.others)),
            )
            for owner in owners
            for one in measured
            if owner.keys
        ]

    def _parallel_list(self, spot: Spot) -> Token | None:
        """The list of names that a run of figures follows, with or without "respectively"."""
        tokens, size = spot.tokens, len(spot.run)
        if size < 2 or at(tokens, roles.word_before(spot)).word in ("from", "between", "by"):
            return None
        joints = tokens[spot.first : spot.last]
        free = tokens[seek(tokens, spot.first - 1, -1, "figure") + 1 : spot.first]
        after = tokens[spot.last + 1 : seek(tokens, spot.last + 1, 1, "stop", "figure")]
        if any(token.word in ("to", "→") for token in joints) and not any(token.has("oblique") for token in free):
            return None
        for token in (*reversed(free), *after):
            if len(token.members) == size:
                return token
        if trailing(spot, *_LISTED) is not None and not any(token.has("respectively") for token in tokens):
            return None
        if roles.role(Spot(tokens, spot.last, spot.last, spot.last)) not in (None, roles.RANGE):
            return None
        for token in reversed(tokens[: spot.first]):
            if len(token.members) == size:
                return token
        named = [token for token in free if token.has("subject")]
        if len(named) == size:
            return as_list(named)
        candidates = [as_list(self.topic.mentioned) if self.topic.mentioned and not named else None, self.topic.metric]
        told = (
            any(token.has("respectively") or token.word in ("they", "their", "/") for token in tokens)
            or len(tokens) == 2 * size - 1
        )
        return next(
            (t for t in (*self.frame.names.values(), *candidates) if told and t and len(t.members) == size), None
        )

    def _only_subject(self, spot: Spot, metric: Choice) -> Choice | None:
        """A metric that only one subject has needs no subject named."""
        subjects = {subject for key in metric.token.keys for subject in self.truth.subjects_with.get(key, ())}
        if len(subjects) != 1 or self.topic.strayed or any(token.has("stranger") for token in spot.tokens):
            return None
        return Choice(Token(0, 0, "", metric.token.tags, tuple(subjects)), "the only one", firm=False)

    def _qualifier(self, spot: Spot, axis: str) -> Token | None:
        """The slice, period or time that goes with a figure."""
        tokens = spot.tokens
        if axis != "time" and axis not in self.truth.names:
            return None
        if (index := trailing(spot, axis)) is not None and not (axis == "time" and tokens[index - 1].word == "from"):
            return tokens[index]
        for index in range(spot.first - 1, -1 if axis != "time" else seek(tokens, spot.first, -1, "stop"), -1):
            compared = roles.is_oblique(tokens, index) or at(tokens, index - 1).word == "from"
            beside = all(token.has("link", "metric", "aside") for token in tokens[index + 1 : spot.first])
            of_another = index < spot.opening and at(tokens, seek(tokens, index, -1, *BREAKS)).has("versus")
            of_another |= at(tokens, skip(tokens, index - 1, -1, "preposition", "article")).has("figure") and (
                axis == "time" or at(tokens, roles.word_before(spot)).word == "to"
            )
            if tokens[index].has(axis) and (beside or not (compared or of_another)):
                return tokens[index]
        return self.topic.qualifiers.get(axis) or self.frame.names.get(axis)


def _says(spot: Spot, *tags: str) -> bool:
    """Whether the figure's clause holds such a word, apart from the words that go with other figures."""
    tokens = spot.tokens
    start = seek(tokens, spot.first - 1, -1, "stop", "figure") + 1
    start = min(seek(tokens, start, 1, *BREAKS), spot.opening) if at(tokens, start - 1).quantity else start
    return any(token.has(*tags) for token in tokens[start : spot.closing])


def _shared_by(spot: Spot, subject: Choice) -> tuple[Token, ...]:
    """Several subjects have one figure only where each has it."""
    if not subject.token.members:
        return (subject.token,)
    clause = spot.tokens[seek(spot.tokens, spot.first, -1, "stop") + 1 : spot.closing]
    return subject.token.members if any(token.has("each") or token.word in ("all", "same") for token in clause) else ()


def _measured(spot: Spot, metric: Choice) -> tuple[Token, ...]:
    members = metric.token.members
    if not members:
        return (metric.token,)
    if _says(spot, "each"):
        return members
    # In "Oak gave up some F1 and recall is 0.66", the "and" joins two clauses.
    follows = at(spot.tokens, spot.tokens.index(metric.token) + 1) if metric.token in spot.tokens else metric.token
    return members[-1:] if follows.word in ("is", "was") else ()


def _is_total(spot: Spot, subject: Choice, is_rate: bool, topic: Topic) -> bool:
    tokens = spot.tokens
    named_here = subject.token in tokens[spot.opening : spot.closing] or subject.rule == "in order"
    if subject.token.members and _says(spot, "each"):
        return False
    if _says(spot, "average") and not (is_rate and (named_here or len(topic.mentioned) < 2)):
        return True
    if _says(spot, "total"):
        joined = any(t.has("total") and at(tokens, i + 1).word == "with" for i, t in enumerate(tokens))
        return joined or (
            not named_here and (subject.rule != "topic" or len(topic.mentioned) > 1 or _says(spot, "sum"))
        )
    several = sum(token.has("subject") for token in tokens) > 1 or (
        subject.token not in tokens and len(topic.mentioned) > 1
    )
    return _says(spot, "sum", "each") and not named_here and several and subject.rule not in ("heading", "pronoun")


def _is_doubtful(spot: Spot) -> bool:
    after = at(spot.tokens, skip(spot.tokens, spot.last + 1, 1, "unit"))
    quantity = spot.token.quantity
    assert quantity
    counted = quantity.is_whole_and_bare and not at(spot.tokens, spot.last + 1).has("stop", "pause", "owner")
    return after.word in ("per", "a", "of") or counted or _says(spot, "total", "average")


def _is_loss(spot: Spot, metric: Token) -> bool:
    """As in "a net loss of $50", "lost $50" and "a $50 deficit"."""
    tokens = spot.tokens
    before = spot.first - 1
    while (token := at(tokens, before)).has("link", "filler", "hedge", "metric", "article") and not token.has("loss"):
        before -= 1
    after = at(tokens, skip(tokens, spot.last + 1, 1, "filler", "metric"))
    return (
        states_loss(metric)
        or at(tokens, before).has("loss")
        or (after.has("loss") and after.word not in ("used", "minus"))
    )
