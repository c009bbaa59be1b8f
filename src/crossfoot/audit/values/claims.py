"""From one sentence to its claims: this figure is said to be that subject's metric."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from crossfoot.audit.values import groups, reasons
from crossfoot.audit.values.context import Frame, Topic, states_loss
from crossfoot.audit.values.metrics import GUESS, metric_of, nearest_metric
from crossfoot.audit.values.quantities import Quantity, Stamp
from crossfoot.audit.values.roles import role
from crossfoot.audit.values.strands import LISTED, Spot, is_oblique
from crossfoot.audit.values.subjects import Choice, subject_of, trailing
from crossfoot.audit.values.tokens import BREAKS, NAMES, Token, at, holds, only, seek, skip
from crossfoot.audit.values.truth import Truth

ONLY_SUBJECT = "the only one"
WHOLE = "the whole"
# After one of these, brackets make an aside. After a verb, a colon or nothing, they make the figure negative.
_HOSTS = (*NAMES, "unknown", "figure", "time", "measure", "filler", "calendar", "holder", "unit")
# Units that only a metric's value has, unlike days or times.
_MEASURES = ("ms", "milliseconds", "kb", "mb", "gb", "mib", "gib", "fte", "ftes")


class Setting(NamedTuple):
    """Where a claim stands, by the offsets of its paragraph and sentence. `power` is the scale of its table column."""

    paragraph: int
    sentence: int
    in_table: bool = False
    power: int | None = None


class Claim(NamedTuple):
    """Of `subjects` and `metrics`, the first entry is the reading chosen, and the rest are readings that are possible.

    A claim that is not `firm` rests on inference, so it is called wrong only if it looks like the true figure.
    One that is `qualified` may hold only under some condition, and one with an `inherited` subject may be another's.
    One whose metric or subject is `guessed` counts only if it has the true figure's very digits.
    """

    quantity: Quantity
    setting: Setting
    subjects: tuple[tuple[str, ...], ...]
    metrics: tuple[tuple[str, ...], ...]
    rule: str
    firm: bool = True
    inherited: bool = False
    qualified: bool = False
    guessed: bool = False
    slices: tuple[str, ...] = ()
    periods: tuple[str, ...] = ()
    stamp: Stamp | None = None
    now: bool = False
    loss: bool = False
    aside: bool = False
    hedged: bool = False


class Pairing:
    """Reads the figures of one sentence, in order."""

    def __init__(self, truth: Truth, frame: Frame, topic: Topic, setting: Setting) -> None:
        self.truth, self.frame, self.topic, self.setting = truth, frame, topic, setting
        self.taken: set[Token] = set()

    def claims(self, spot: Spot) -> list[Claim] | str:
        """A figure's claims, or the reason why it makes none."""
        listed = groups.parallel_list(spot, self.frame, self.topic)
        is_series = len(spot.run) > 2 and not holds(spot.tail, "metric", "subject")
        if not listed and len(spot.run) > 1 and (is_series or holds(spot.tokens, "respectively")):
            return reasons.UNALIGNED
        in_order = {axis: listed.members[spot.run.index(spot.token)] for axis in LISTED if listed and listed.has(axis)}
        spot = spot if listed else spot.at(spot.index)
        if why := self._out_of_scope(spot, in_order.get("period")):
            return why
        if not (metric := self._metric(spot, in_order.get("metric"))):
            return reasons.NO_METRIC
        if not (subject := self._subject(spot, in_order.get("subject"), metric)):
            return reasons.NO_METRIC if metric.rule == GUESS else reasons.NO_SUBJECT
        pairs = list(product(groups.owners(spot, subject), groups.measures(spot, metric)))
        if not pairs or groups.is_total(spot, subject, self.topic, is_rate=self.truth.is_rate(metric.token.keys[0])):
            return reasons.NO_METRIC if metric.rule == GUESS else reasons.TOTAL
        return list(self._made(spot, subject, metric, pairs, in_order)) or reasons.STRANGER

    def _out_of_scope(self, spot: Spot, period: Token | None) -> str | None:
        found = role(spot) or (None if holds(spot.tokens, "now") else self.frame.role)
        if found == reasons.EARLIER and (period or holds(spot.tokens[spot.opening : spot.closing], "period")):
            return None
        if found in (reasons.EARLIER, reasons.RANGE) and _runs_between_subjects(spot):
            return None
        return found

    def _metric(self, spot: Spot, in_order: Token | None) -> Choice | None:
        def suits(token: Token) -> bool:
            return self.truth.suits(token.keys, spot.quantity)

        if in_order:
            return Choice(in_order, "in order") if suits(in_order) else None
        metric = metric_of(spot, self.frame, self.topic, suits, self.taken)
        if metric and metric.rule == "named after" and spot.first == spot.last:
            self.taken.add(metric.token)
        return metric or nearest_metric(spot, self.frame, self.topic, suits)

    def _subject(self, spot: Spot, in_order: Token | None, metric: Choice) -> Choice | None:
        if named := Choice(in_order, "in order") if in_order else subject_of(spot, self.frame, self.topic):
            return named
        if self.topic.strayed or holds(spot.tokens, "stranger"):
            return None
        if (whole := self.truth.whole) and any((whole, key) in self.truth.by_key for key in metric.token.keys):
            return Choice(Token(0, 0, "", frozenset(), (whole,)), WHOLE, firm=not self.topic.seen)
        # A metric that only one subject has needs no subject named.
        subjects = [subject for key in metric.token.keys for subject in self.truth.subjects_with.get(key, ())[:2]]
        if len(set(subjects)) != 1:
            return None
        return Choice(Token(0, 0, "", frozenset(), (subjects[0],)), ONLY_SUBJECT, firm=False)

    def _made(
        self, spot: Spot, subject: Choice, metric: Choice, pairs: list[tuple[Token, Token]], in_order: dict[str, Token]
    ) -> Iterator[Claim]:
        slice_, period, time = (
            in_order.get(axis) or self._qualifier(spot, axis) for axis in ("slice", "period", "time")
        )
        rule = f"subject: {'each' if subject.token.members else subject.rule}; metric: {metric.rule}"
        for owner, measure in (pair for pair in pairs if pair[0].keys):
            yield Claim(
                spot.quantity,
                self.setting,
                (owner.keys, *(other.keys for other in subject.others if not subject.token.members)),
                (measure.keys, *(other.keys for other in metric.others)),
                "table" if self.setting.in_table and subject.rule not in (ONLY_SUBJECT, WHOLE) else rule,
                firm=subject.firm and metric.firm and not _is_doubtful(spot),
                inherited=subject.token not in spot.tokens and subject.rule != "in order" and not self.setting.in_table,
                qualified=self.frame.qualified or _is_qualified(spot),
                guessed=metric.rule == GUESS or subject.token.has("total"),
                slices=slice_.keys if slice_ else (),
                periods=period.keys if period else (),
                stamp=time.stamp if time else self.frame.stamp,
                now=self.frame.current or (spot.says("now") and not spot.after.has("verb")),
                loss=_is_loss(spot, metric.token) or (metric.rule == "heading" and self.frame.loss),
                aside=spot.quantity.bracketed and spot.before.has(*_HOSTS),
                hedged=holds(spot.tokens[max(0, spot.first - 2) : spot.first], "hedge"),
            )

    def _qualifier(self, spot: Spot, axis: str) -> Token | None:
        """The slice, period or time that goes with a figure."""
        tokens = spot.tokens
        if not holds(tokens, axis):
            return self.topic.qualifiers.get(axis) or self.frame.names.get(axis)
        if (after := trailing(spot, axis)) is not None and (axis == "slice" or tokens[after - 1].word != "from"):
            return tokens[after]
        for index in range(spot.first - 1, spot.clause_start - 1 if axis == "time" else -1, -1):
            if tokens[index].has(axis) and _applies(spot, index):
                return tokens[index]
        return self.topic.qualifiers.get(axis) or self.frame.names.get(axis)


def _applies(spot: Spot, index: int) -> bool:
    """Whether a time or a slice named earlier is this figure's, and not one that it is compared with."""
    tokens = spot.tokens
    if only(tokens[index + 1 : spot.first], "link", "metric", "aside"):
        return True
    is_compared = index < spot.opening and at(tokens, seek(tokens, index, -1, *BREAKS)).has("versus")
    trails_another = at(tokens, skip(tokens, index - 1, -1, "preposition", "article")).has("figure")
    is_left_behind = trails_another and (tokens[index].has("time") or at(tokens, spot.governor).word == "to")
    return not (is_compared or is_left_behind or is_oblique(tokens, index) or at(tokens, index - 1).word == "from")


def _runs_between_subjects(spot: Spot) -> bool:
    """In "from 27% at Elm to 32% at Oak", each end is somebody's current value."""
    owner = trailing(spot, "subject")
    if owner is None or at(spot.tokens, spot.governor).word != "from" or not at(spot.tokens, spot.closing).quantity:
        return False
    other = trailing(spot.at(spot.closing), "subject")
    return other is not None and spot.tokens[other].keys != spot.tokens[owner].keys


def _is_doubtful(spot: Spot) -> bool:
    """Whether the words round a figure hint that it is a count, a rate, a running total or a part."""
    target = at(spot.tokens, skip(spot.tokens, spot.last + 2, 1, "article"))
    is_one_dealing = (
        spot.before.has("metric") and spot.after.word in ("for", "on", "to") and target.has("unknown", "speaker")
    )
    following = at(spot.tokens, spot.last + 1)
    is_measured = following.word in _MEASURES and spot.after.has(*BREAKS, "owner")
    is_count = spot.quantity.is_whole_and_bare and not following.has(*BREAKS, "owner") and not is_measured
    # "Revenue of $400 was booked late" speaks of some revenue.
    is_some = (
        spot.quantity.unit == "money"
        and spot.first == 2
        and spot.before.word == "of"
        and spot.after.word in ("was", "were", "that", "is", "has", "have")
    )
    # "61 of 62" is a count out of so many, and no part of something else.
    is_out_of = spot.after.word in ("of", "out of", "/") and bool(at(spot.tokens, spot.last + 2).quantity)
    # "F1 -0.03" is more often a change than a value.
    is_bare_minus = spot.quantity.sign == "-" and spot.quantity.unit != "money" and spot.before.has("metric")
    return (
        ((spot.after.word in ("per", "a", "of") or is_count) and not (is_out_of and spot.quantity.is_whole_and_bare))
        or is_bare_minus
        or is_some
        or is_one_dealing
        or spot.says("total", "average", "running")
    )


def _is_qualified(spot: Spot) -> bool:
    """Whether the clause sets a condition that we cannot read: "on rare accounts", "with int8 weights"."""
    clause = spot.tokens[spot.clause_start : spot.closing]
    conditions = (index for index, token in enumerate(clause) if token.has("qualifying"))
    phrases = (clause[index + 1 : seek(clause, index + 1, 1, *BREAKS, *NAMES, "figure")] for index in conditions)
    is_dated = any(one.word == "in" and at(clause, i + 1).has("id") for i, one in enumerate(clause))
    return clause[0].has("id") or is_dated or any(holds(phrase, "unknown", "id") for phrase in phrases)


def _is_loss(spot: Spot, metric: Token) -> bool:
    """As in "a net loss of $50", "lost $50" and "a $50 deficit"."""
    tokens, before = spot.tokens, spot.first - 1
    while (word := at(tokens, before)).has("link", "filler", "hedge", "metric", "article") or word.word == "by":
        before -= 1
    after = at(tokens, skip(tokens, spot.last + 1, 1, "filler", "metric"))
    is_named_after = after.has("loss") and after.word not in ("used", "minus", "lost")
    return states_loss(metric) or at(tokens, before).has("loss") or is_named_after
