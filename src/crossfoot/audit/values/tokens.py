"""A sentence as names, figures and words, each tagged with what it can do."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from crossfoot.audit.markup import inline_markup
from crossfoot.audit.values import reasons
from crossfoot.audit.values.quantities import Label, Quantity, Stamp, numbers
from crossfoot.audit.values.truth import Truth, kinds_in, vocabulary
from crossfoot.prose.names import Words
from crossfoot.prose.sentences import Span
from crossfoot.tables.numbers import Mark

NAMES = ("subject", "metric", "slice", "period")
BREAKS = ("stop", "pause")

_SIGNS = re.compile(r"(?P<dash>(?<=\s)--?(?=\s)|(?<=[\d%kKM])-(?=[$€£]?\d))|(?P<arrow>-+>|=>)|(?P<error>\+/?-)")
_SIGN_WORDS = {"dash": "—", "arrow": "→", "error": "±"}
_LEFT_OUT = {"code": reasons.CODE, "struck": "struck out", "brackets": "in square brackets"}
_TRAITS = frozenset({"outflow", "ratio", "label", "sample", "call", "count", "dealing"})
_POSSESSIVE = re.compile(r"[*_`]*['’]s?(?!\w)")


@dataclass(slots=True, eq=False)
class Token:
    """A name has the `keys` that it may stand for, and none if it is a stranger's. A list of names has `members`."""

    start: int
    end: int
    word: str
    tags: frozenset[str]
    keys: tuple[str, ...] = ()
    quantity: Quantity | None = None
    stamp: Stamp | None = None
    members: "tuple[Token, ...]" = ()

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)


@cache
def tagged(*tags: str) -> frozenset[str]:
    return frozenset(tags)


@cache
def _tags(kinds: tuple[str, ...]) -> frozenset[str]:
    """Some lists say what a word is like and give it no part to play, so it may still name something unknown."""
    return tagged(*kinds, "unknown") if _TRAITS.issuperset(kinds) else tagged(*kinds)


# Stands before the first token and after the last.
EDGE = Token(0, 0, "", tagged("stop", "edge"))


def at(tokens: list[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else EDGE


def skip(tokens: list[Token], index: int, step: int, *tags: str) -> int:
    """The first place from `index`, going by `step`, whose token has none of these tags."""
    while 0 <= index < len(tokens) and not tokens[index].tags.isdisjoint(tags):
        index += step
    return index


def seek(tokens: list[Token], index: int, step: int, *tags: str) -> int:
    """The first place from `index`, going by `step`, whose token has one of these tags, or the place past the end."""
    while 0 <= index < len(tokens) and tokens[index].tags.isdisjoint(tags):
        index += step
    return index


class Tokenizer:
    """Reads one document. Numbers that can be no claim are gathered in `left_out`, each with the reason."""

    def __init__(self, text: str, truth: Truth, mark: Mark) -> None:
        self.text, self.truth, self.mark = text, truth, mark
        self.left_out: list[tuple[int, int, str]] = []

    def leave_out(self, tokens: Iterable[Token], why: str) -> None:
        self.left_out += ((token.start, token.end, why) for token in tokens if token.quantity)

    def pass_over(self, span: Span, why: str) -> None:
        found = numbers(self.text, *span, self.mark)
        self.left_out += ((number.start, number.end, why) for number in found if isinstance(number, Quantity))

    def read(self, span: Span) -> list[Token]:
        cut = Words(self.text, *span)
        taken = _Taken(span)
        names = self._names(cut)
        self._markup(span, taken, names)
        tokens = [name for name in names if taken.take(name.start, name.end, share=True)]
        for sign in _SIGNS.finditer(self.text, *span):
            word = _SIGN_WORDS[str(sign.lastgroup)]
            if taken.take(*sign.span()):
                tokens.append(Token(*sign.span(), word, kinds_in(word)))
        for start, end in taken.gaps():
            for number in numbers(self.text, start, end, self.mark):
                taken.take(number.start, number.end)
                tokens.append(self._number(number))
        tokens += self._words(cut, taken)
        tokens.sort(key=lambda token: token.start)
        return self._with_strangers(self._joined(tokens))

    def _names(self, cut: Words) -> list[Token]:
        """Names of every axis. One that lies inside another gives way: the "income" of "Income Pool"."""
        found = [(mention, axis) for axis, names in self.truth.names.items() for mention in names.among(cut)]
        tokens: list[Token] = []
        for mention, axis in sorted(found, key=lambda pair: (pair[0].start, -pair[0].end)):
            written = self.text[mention.start : mention.end]
            # The department "IT" is not the pronoun, nor the store "A" the article.
            grammar = len(written) <= 2 and not written.isupper() and kinds_in(written)
            if not grammar and not (tokens and mention.end <= tokens[-1].end):
                tokens.append(Token(mention.start, mention.end, written.lower(), tagged(axis), mention.keys))
        return tokens

    def _markup(self, span: Span, taken: "_Taken", names: list[Token]) -> None:
        for kind, inner in inline_markup(self.text, *span):
            inside = Span(inner.start + 1, inner.end - 1)
            # Backticks or brackets round one name or one figure are only emphasis.
            if kind in ("code", "brackets") and any((name.start, name.end) == inside for name in names):
                continue
            if kind == "code" and [(n.start, n.end) for n in numbers(self.text, *inside, self.mark)] == [inside]:
                continue
            taken.take(*inner)
            if kind in _LEFT_OUT:
                self.pass_over(inner, _LEFT_OUT[kind])

    def _number(self, number: Quantity | Label) -> Token:
        written = self.text[number.start : number.end]
        if isinstance(number, Quantity):
            return Token(number.start, number.end, written, tagged("figure"), quantity=number)
        if not written.replace(" ", "").replace("-", "").isalpha():
            self.left_out.append((number.start, number.end, reasons.LABEL))
        return Token(number.start, number.end, written, tagged("time" if number.stamp else "id"), stamp=number.stamp)

    def _words(self, cut: Words, taken: "_Taken") -> list[Token]:
        cut.folded = [word if taken.is_free(t.start()) else "" for t, word in zip(cut.tokens, cut.folded, strict=True)]
        tokens = []
        for cue in vocabulary().among(cut):
            taken.take(cue.start, cue.end)
            word = self.text[cue.start : cue.end].lower().replace("–", "—").replace("&", "and")
            tokens.append(Token(cue.start, cue.end, word, _tags(cue.keys)))
        for found, word in zip(cut.tokens, cut.folded, strict=True):
            if word and taken.is_free(found.start()):
                kind = "mark" if not word[0].isalnum() else "filler" if word.endswith("ly") else "unknown"
                tokens.append(Token(*found.span(), word, tagged(kind)))
        return tokens

    def _joined(self, tokens: list[Token]) -> list[Token]:
        """Fold into a subject the noun and the apostrophe after it, and drop marks that say nothing."""
        joined: list[Token] = []
        for token in tokens:
            last = joined[-1] if joined else EDGE
            if token.has("filler") and token.word[0] in "'’" and _POSSESSIVE.match(self.text, last.end):
                last.tags |= {"possessive"}
            elif (
                last.has("subject") and not last.has("possessive") and (token.has("holder") or token.keys == last.keys)
            ):
                last.end = token.end
            elif token.word not in ('"', "“", "”", ".", "!", "[", "]", "'", "’", "‘", "\\"):
                joined.append(token)
        return joined

    def _with_strangers(self, tokens: list[Token]) -> list[Token]:
        """Mark what may name a subject that has no figures: a capitalised unknown word, an id, or an outsider."""
        for index, token in enumerate(tokens):
            proper = token.has("unknown", "id") and self.text[token.start].isupper()
            if proper and not index:
                proper = token.has("id") or not token.word.endswith(("ed", "ing", "al", "er", "est", "s"))
            if proper or token.has("outsider"):
                token.tags |= {"stranger"}
        return tokens


class _Taken:
    """Which characters of a span already belong to a token."""

    def __init__(self, span: Span) -> None:
        self._start = span.start
        self._marks = bytearray(span.end - span.start)

    def is_free(self, offset: int) -> bool:
        return not self._marks[offset - self._start]

    def take(self, start: int, end: int, *, share: bool = False) -> bool:
        """Two names may `share` a word: the "account" of "Operating account balance"."""
        if not self.is_free(end - 1 if share else start):
            return False
        self._marks[start - self._start : end - self._start] = b"\1" * (end - start)
        return True

    def gaps(self) -> list[tuple[int, int]]:
        return [(self._start + gap.start(), self._start + gap.end()) for gap in re.finditer(b"\0+", self._marks)]
