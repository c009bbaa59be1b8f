"""What a figure inherits: names from headings, list parents and table labels, and the topic of the sentence before."""

import re
from dataclasses import dataclass, field

from crossfoot.audit.values import reasons
from crossfoot.audit.values.quantities import Stamp
from crossfoot.audit.values.reach import role_of
from crossfoot.audit.values.strands import as_list, is_oblique
from crossfoot.audit.values.tokens import NAMES, Token, at, holds, skip, tagged
from crossfoot.audit.values.truth import is_a_loss

# Stands for a subject that is named but has no true figures.
STRANGER = Token(0, 0, "", tagged("subject"))

_MONEY = r"(?:[$€£¥₹]|\b(?:usd|eur|gbp|cad|aud|chf))"
_SCALE = re.compile(
    r"(?=[$€£¥₹(,%0]|\b[tmbpuegcaik])(?<!\d )(?<![\d.])(?<!\d,)"
    r"(?:(?P<word>(?:thousand|million|billion)s|000['’]?s?|bps|basis points|%|per ?cent|pct)"
    rf"|(?:{_MONEY} ?|\(|, |\bin )(?P<short>k|m|mm|mn|bn?|thousand|million|billion)|\b(?P<prefix>[km]){_MONEY})"
    r"(?![^\W_]|[.,]\d)",
    re.IGNORECASE,
)
_POWERS = {"t": 3, "0": 3, "k": 3, "m": 6, "b": 9, "%": -2, "p": -2}


def scales(text: str) -> list[int]:
    """The powers of ten that a heading or a caption declares: "($000)", "in millions", "Margin (%)"."""
    written = (found[str(found.lastgroup)].lower() for found in _SCALE.finditer(text))
    return list(dict.fromkeys(-4 if word.startswith(("bp", "ba")) else _POWERS[word[0]] for word in written))


@dataclass(slots=True)
class Frame:
    """What the labels above a figure say. It is `exact` when the label that names the metric says nothing else.

    It is `qualified` when a table's label says more than a subject's name, as "Oak without tuning" does.
    """

    names: dict[str, Token] = field(default_factory=dict)
    role: str | None = None
    stamp: Stamp | None = None
    current: bool = False
    exact: bool = True
    loss: bool = False
    qualified: bool = False

    def under(self, outer: "Frame") -> "Frame":
        if self is NO_FRAME:
            return outer
        role = self.role or (None if self.current else outer.role)
        measured = self if "metric" in self.names else outer
        return Frame(
            outer.names | self.names,
            role,
            self.stamp or outer.stamp,
            self.current,
            measured.exact,
            measured.loss,
            self.qualified or outer.qualified,
        )


NO_FRAME = Frame()
# After one of these, "min" is minutes and no minimum.
_TIMINGS = ("time", "duration", "latency", "wait")


def frame(tokens: list[Token], *, cell: bool = False) -> Frame:
    """Read a label. In a table's `cell` every word counts, so "vs budget" is a difference and not a mere aside."""
    if not tokens:
        return NO_FRAME
    counted = [token for index, token in enumerate(tokens) if cell or not is_oblique(tokens, index)]
    names = {}
    for axis in NAMES:
        if named := [token for token in counted if token.has(axis) and token.keys]:
            names[axis] = as_list(named)
    current = holds(tokens, "now")
    stamps = [member.stamp for token in counted for member in token.members or (token,) if member.stamp]
    metrics = [index for index, token in enumerate(tokens) if token.has("metric")]
    return Frame(
        names,
        _role(counted, cell, "subject" in names) if cell or not current else None,
        max(stamps, default=None),
        current,
        exact=not any(at(tokens, index + side).has("unknown", "stranger") for index in metrics for side in (-1, 1)),
        loss=len(metrics) == 1 and states_loss(tokens[metrics[0]]) and len(tokens) == 1,
    )


def states_loss(metric: Token) -> bool:
    """Whether a metric is called a loss here, as "net loss" is, although its own name is not one."""
    return is_a_loss(metric.word) and not any(map(is_a_loss, metric.keys))


def _role(tokens: list[Token], cell: bool, has_subject: bool) -> str | None:
    for index, token in enumerate(tokens):
        if cell and token.has("change", "versus", "move") and at(tokens, index + 1).word != ":":
            return reasons.CHANGE
        if cell and token.has("range"):
            return reasons.RANGE
        if cell and token.word == "per" and not at(tokens, index + 1).has("calendar", "call", "article"):
            return reasons.BASIS
        if token.has("total", "average") and not has_subject and not (cell and at(tokens, index + 1).has("metric")):
            return reasons.TOTAL
        if len(tokens) == 1 and token.word == ("before" if cell else "history"):
            return reasons.EARLIER
        if token.has("sample"):
            return reasons.TARGET
        if token.word == "min" and any(earlier.word.endswith(_TIMINGS) for earlier in tokens[:index]):
            continue
        if (found := role_of(token)) and (cell or not token.has("basis", "opening")):
            return found
    return None


def _is_about_a_stranger(tokens: list[Token]) -> bool:
    """ "Maple is new" is, but "Occupancy was 91%" only names a metric that we do not know."""
    is_a_measure = at(tokens, 1).has("link") and at(tokens, skip(tokens, 2, 1, "hedge", "filler")).quantity
    return at(tokens, 0).has("stranger") and at(tokens, 1).has("verb") and not is_a_measure


def _opens_a_clause(tokens: list[Token], index: int) -> bool:
    return at(tokens, skip(tokens, index - 1, -1, "article")).word == "," and at(tokens, index + 1).has("verb")


@dataclass(slots=True)
class Topic:
    """What the text so far has been about. It is `fresh` within a paragraph, and only a guess across paragraphs."""

    subject: Token | None = None
    metric: Token | None = None
    qualifiers: dict[str, Token] = field(default_factory=dict)
    # The subjects that "the former" or "both" would mean, and all those of the section.
    mentioned: list[Token] = field(default_factory=list)
    seen: set[tuple[str, ...]] = field(default_factory=set)
    fresh: bool = False
    # The last sentence was about something that has no figures, which is what "it" would mean.
    strayed: bool = False

    def new_paragraph(self) -> None:
        self.fresh, self.strayed, self.qualifiers = False, False, {}

    def follow(self, tokens: list[Token]) -> None:
        """Take in a sentence that has been read."""
        places, metrics, members = [], [], dict[tuple[str, ...], Token]()
        for index, token in enumerate(tokens):
            if "subject" in token.tags:
                places.append(index)
                members.update((member.keys, member) for member in token.members or (token,) if member.keys)
            elif token.keys and "metric" in token.tags:
                metrics.append(token)
            elif token.keys:
                self.qualifiers["slice" if "slice" in token.tags else "period"] = token
        # "It lent Elm $50" does not make Elm what the next "it" may mean.
        is_in_passing = self.fresh and at(tokens, 0).has("pronoun")
        self._follow_subject(tokens, places)
        is_new = members and not is_in_passing and not any(token.keys in members for token in self.mentioned)
        if len(members) > 1 or is_new:
            self.mentioned = list(members.values())
        self.seen.update(members)
        self.metric = as_list(metrics) if metrics else self.metric

    def _follow_subject(self, tokens: list[Token], places: list[int]) -> None:
        main = [index for index in places if not is_oblique(tokens, index)]
        known = [index for index in main if tokens[index].keys]
        goes_on = self.subject and holds(tokens[: places[0] if places else None], "pronoun")
        if known and not (goes_on and self.fresh):
            # After "Oak is done, but Elm is late", the topic is Elm.
            turns = at(tokens, known[-1] - 1).has("stop") and at(tokens, known[-1] + 1).has("verb")
            # So it is after "With $50 to Oak's $40, Elm leads".
            acting = (
                [index for index in known if _opens_a_clause(tokens, index)] if tokens[0].has("preposition") else []
            )
            self.subject, self.fresh, self.strayed = tokens[known[-1] if turns else (acting or known)[0]], True, False
        elif not known and (main or _is_about_a_stranger(tokens)):
            self.strayed = True
            # "Store: Maple" is a label, and outlasts its line.
            self.subject = None if main and at(tokens, main[0] - 1).word == ":" else self.subject
        elif goes_on:
            self.fresh = True
