"""What a figure inherits: names from headings, list parents and table labels, and the topic of the sentence before."""

import re
from dataclasses import dataclass, field

from crossfoot.audit.values import roles
from crossfoot.audit.values.quantities import Stamp
from crossfoot.audit.values.tokens import NAMES, Token, at, tagged
from crossfoot.audit.values.truth import kinds_in

# Stands for a subject or a metric that is named but has no true figures.
STRANGER = Token(0, 0, "", tagged("subject"))

_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|CAD|AUD|CHF)"
_SCALES = {
    power: re.compile(rf"(?<![\d.,] )(?<![\d.,])(?:{pattern})(?![^\W_]|[.,]\d)", re.IGNORECASE)
    for power, pattern in {
        3: rf"\b(?:in |{_CURRENCY} ?|(?<=\())thousands?|thousands|['’]?\b000['’]?s?|{_CURRENCY} ?k|\bk ?{_CURRENCY}|\(k\)|, k",
        6: rf"\b(?:in |{_CURRENCY} ?|(?<=\())millions?|millions|{_CURRENCY} ?(?:m|mm|mn|million)|\bm ?{_CURRENCY}|\(mm?\)|, m",
        9: rf"\b(?:in |(?<=\())billions?|billions|{_CURRENCY} ?(?:bn?|billion)|\((?:b|bn)\)",
        -4: r"\b(?:bps?|basis points)",
        -2: r"%|\bper ?cent|\bpct",
    }.items()
}


def scales(text: str) -> list[int]:
    """The powers of ten that a heading or a caption declares: "($000)", "in millions", "Margin (%)"."""
    return [power for power, pattern in _SCALES.items() if pattern.search(text)]


@dataclass(frozen=True, slots=True)
class Frame:
    """What the labels above a figure say. It is `exact` when the label that names the metric says nothing else."""

    names: dict[str, Token] = field(default_factory=dict)
    role: str | None = None
    stamp: Stamp | None = None
    current: bool = False
    exact: bool = True
    loss: bool = False

    def under(self, outer: "Frame") -> "Frame":
        metric_from = self if "metric" in self.names else outer
        return Frame(
            outer.names | self.names,
            self.role or (None if self.current else outer.role),
            self.stamp or outer.stamp,
            self.current,
            metric_from.exact,
            metric_from.loss,
        )


def frame(tokens: list[Token], *, cell: bool = False) -> Frame:
    """Read a label. In a table's `cell` every word counts, so "vs budget" is a difference and not a mere aside."""
    counted = [token for index, token in enumerate(tokens) if cell or not roles.is_oblique(tokens, index)]
    names = {}
    for axis in NAMES:
        named = list({token.keys: token for token in counted if token.has(axis) and token.keys}.values())
        if named:
            names[axis] = named[0] if len(named) == 1 else as_list(named)
    current = any(token.has("now") for token in (counted if cell else tokens))
    stamps = [member.stamp for token in counted for member in token.members or (token,) if member.stamp]
    return Frame(
        names,
        _role(counted, cell, "subject" in names) if cell or not current else None,
        max(stamps, default=None),
        current,
        not any(token.has("unknown") and _touches_metric(tokens, index) for index, token in enumerate(tokens)),
        "metric" in names and states_loss(names["metric"]) and not any(token.has("metric") for token in tokens[2:]),
    )


def as_list(named: list[Token]) -> Token:
    members = tuple(member for token in named for member in token.members or (token,))
    keys = tuple(key for member in members for key in member.keys)
    return Token(members[0].start, members[-1].end, "", named[0].tags | {"list"}, keys, members=members)


def states_loss(metric: Token) -> bool:
    """Whether a metric is called a loss here, as "net loss" is, although its own name is not one."""
    return "loss" in kinds_in(metric.word) and not any("loss" in kinds_in(key) for key in metric.keys)


def _touches_metric(tokens: list[Token], index: int) -> bool:
    return at(tokens, index - 1).has("metric") or at(tokens, index + 1).has("metric")


def _role(tokens: list[Token], cell: bool, has_subject: bool) -> str | None:
    for index, token in enumerate(tokens):
        if cell and token.has("change", "versus", "move") and not token.has("metric"):
            return roles.CHANGE
        if cell and token.has("range"):
            return roles.RANGE
        if cell and token.word == "per" and not at(tokens, index + 1).has("calendar"):
            return None
        if token.has("total", "average") and not has_subject:
            return roles.TOTAL
        if token.has("sample"):
            return roles.TARGET
        if (found := roles.role_of(token)) and (cell or not token.has("basis", "opening")):
            return found
    return None


@dataclass(slots=True)
class Topic:
    """What the text so far has been about. It is `fresh` within a paragraph, and only a guess across paragraphs."""

    subject: Token | None = None
    metric: Token | None = None
    mentioned: list[Token] = field(default_factory=list)
    qualifiers: dict[str, Token] = field(default_factory=dict)
    fresh: bool = False
    # The last sentence was about something that has no figures, which "it" would mean.
    strayed: bool = False

    def new_paragraph(self) -> None:
        self.fresh, self.strayed, self.qualifiers = False, False, {}

    def follow(self, tokens: list[Token]) -> None:
        subjects = [(index, token) for index, token in enumerate(tokens) if token.has("subject")]
        main = [token for index, token in subjects if not roles.is_oblique(tokens, index)]
        known = [token for token in main if token.keys]
        opens_with_pronoun = any(token.has("pronoun") for token in tokens[: subjects[0][0] if subjects else None])
        if known and not (opens_with_pronoun and self.subject and self.fresh):
            distinct = list({token.keys: token for token in known}.values())
            self.subject, self.fresh, self.strayed = (
                distinct[-1] if _each_has_a_clause(tokens) else distinct[0],
                True,
                False,
            )
        elif main and not known:
            self.strayed = True
        elif opens_with_pronoun and self.subject:
            self.fresh = True
        members = {m.keys: m for _, token in subjects for m in token.members or (token,) if m.keys}
        if len(members) > 1 or (members and not any(token.keys in members for token in self.mentioned)):
            self.mentioned = list(members.values())
        metrics = list({token.keys: token for token in tokens if token.has("metric")}.values())
        if metrics:
            self.metric = metrics[0] if len(metrics) == 1 else as_list(metrics)
        self.qualifiers |= {axis: token for token in tokens for axis in ("slice", "period") if token.has(axis)}


def _each_has_a_clause(tokens: list[Token]) -> bool:
    """After "Oak is done, but Elm is late", the topic is Elm."""
    last = max(index for index, token in enumerate(tokens) if token.has("subject"))
    before = at(tokens, last - 1 - at(tokens, last - 1).has("article"))
    return before.has("stop") and at(tokens, last + 1).has("verb")
