"""Reading sentence after sentence, and working out each shape of sentence only once.

A long report says the same things of store after store. Pairing never looks at a figure's digits or at which subject
is named, so sentences that differ only in those, under labels that differ only in those, make the same claims.
"""

from collections.abc import Hashable, Iterable

from crossfoot.audit.values import reasons
from crossfoot.audit.values.claims import ONLY_SUBJECT, WHOLE, Claim, Pairing, Setting
from crossfoot.audit.values.context import Frame, Topic
from crossfoot.audit.values.strands import spots, strands
from crossfoot.audit.values.tokenizer import Tokenizer
from crossfoot.audit.values.tokens import Token, holds

# Grammar is read by looking sideways, so an endless sentence is cut, to keep the time linear.
SENTENCE_TOKENS_MAX = 160
_SHAPES_MAX = 20_000

Strands = list[tuple[list[Token], int]]
# For each figure, by its place among the tokens: its claims, or the reason why it makes none.
Outcome = list[tuple[int, list[Claim] | str]]


class SentenceReader:
    """Gathers the `claims` of the sentences given to it. Every other figure goes to the tokenizer's `left_out`."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.claims: list[Claim] = []
        self._known: dict[Hashable, tuple[Outcome, dict[str, int]]] = {}

    def read(self, tokens: list[Token], frame: Frame, topic: Topic, setting: Setting) -> list[Token]:
        """Move the topic on, and give the sentence's main line."""
        main: list[Token] = []
        for start in range(0, len(tokens), SENTENCE_TOKENS_MAX):
            piece = tokens[start : start + SENTENCE_TOKENS_MAX]
            if not (lines := list(strands(piece))):
                continue
            main = lines[0][0]
            if len(lines) > 1 and not holds(main, "metric"):
                topic.metric = next((t for line, _ in lines for t in line if t.has("metric")), topic.metric)
            if tokens[-1].word == "?":
                self.tokenizer.leave_out(piece, reasons.DENIED)
            elif holds(piece, "figure"):
                self._pair(piece, lines, frame, topic, setting)
            topic.follow(main)
        return main

    def _pair(self, tokens: list[Token], lines: Strands, frame: Frame, topic: Topic, setting: Setting) -> None:
        subjects: dict[str, int] = {}
        shape = _shape(tokens, subjects), _context(frame, topic, subjects), setting.in_table
        if not (known := self._known.get(shape)):
            pairing = Pairing(self.tokenizer.truth, frame, topic, setting)
            figures = (spot for line in lines for spot in spots(*line))
            known = [(tokens.index(spot.token), pairing.claims(spot)) for spot in figures], subjects
            if len(self._known) < _SHAPES_MAX:
                self._known[shape] = known
        outcome, first_subjects = known
        renamed = dict(zip(first_subjects, subjects, strict=True))
        for place, found in outcome:
            if isinstance(found, str):
                self.tokenizer.leave_out([tokens[place]], found)
            else:
                self.claims += [_repeated(claim, tokens[place], setting, renamed) for claim in found]


def _shape(tokens: Iterable[Token], subjects: dict[str, int]) -> Hashable:
    """The tokens with their subjects numbered in order of appearance. A figure's `word` has no digits but zeros."""
    return tuple(
        [
            (
                token.tags,
                *[subjects.setdefault(key, len(subjects)) for key in token.keys],
                token.members and _shape(token.members, subjects),
            )
            if "subject" in token.tags
            else (token.tags, token.word, token.keys)
            for token in tokens
        ]
    )


def _context(frame: Frame, topic: Topic, subjects: dict[str, int]) -> Hashable:
    """All that pairing may draw on besides the sentence."""
    carried = [token for token in (topic.subject, topic.metric) if token]
    groups = (frame.names.values(), carried, topic.mentioned, topic.qualifiers.values())
    flags = frame.role, frame.stamp, frame.current, frame.exact, frame.loss, frame.qualified, topic.fresh, topic.strayed
    return (*[_shape(group, subjects) if group else () for group in groups], flags, min(len(topic.seen), 2))


def _repeated(claim: Claim, figure: Token, setting: Setting, renamed: dict[str, str]) -> Claim:
    assert figure.quantity
    if ONLY_SUBJECT in claim.rule or WHOLE in claim.rule:
        return Claim(figure.quantity, setting, *claim[2:])
    return Claim(
        figure.quantity, setting, tuple(tuple(map(renamed.__getitem__, k)) for k in claim.subjects), *claim[3:]
    )
