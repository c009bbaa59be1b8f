"""Answers about settlement, offline, from the articles in `articles.toml`. No sentence is made up at run time."""

import re
import sqlite3
import tomllib
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from typing import Any

from crossfoot.core.errors import InputError, Problem
from crossfoot.settlement.result import Answer

ANSWER_CHARS_MAX = 800
_QUESTION_CHARS_MAX = 1_000
_OUTWEIGHS = 1.5
_ALIKE = 0.87

_DECLINED = (
    "Sorry, I can only answer questions about Antom settlement reports: their fees, transaction types, currency "
    "conversion, payout cycles, refunds, disputes and reserves."
)
_NEAREST = "I have no article on exactly that. The nearest facts are these, and they do not cover "

Words = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Article:
    id: str
    title: str
    names: list[str]
    related: str
    text: str
    sources: list[str]


@cache
def articles() -> dict[str, Article]:
    return {name: Article(name, **fields) for name, fields in _data("articles.toml").items()}


def _data(name: str) -> dict[str, Any]:
    return tomllib.loads(files("crossfoot.settlement").joinpath(name).read_text(encoding="utf-8"))


def _words(text: str) -> list[str]:
    """`interchangeFee`, `REFUND_REVERSAL`, `T+2` and `doesn't` as the words that they stand for."""
    text = re.sub(r"(?<=\w)(Fee|Markup|Tax)(?:AmountValue|AmountCurrency|Currency)", r"\1", text)
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower().replace("+", " plus ").replace("’", "'")
    return re.findall(r"[^\W_]+", re.sub(r"n't\b", " not", text).replace("'s", ""))


def _stems(words: Iterable[str]) -> dict[str, str]:
    """Each word's stem, by SQLite's Porter stemmer."""
    words = list(set(words))
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE words USING fts5(word, tokenize=porter)")
        db.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance)")
        db.executemany("INSERT INTO words(rowid, word) VALUES (?, ?)", enumerate(words))
        return {word: word for word in words} | {
            words[at]: stem for stem, at in db.execute("SELECT term, doc FROM stems")
        }


class _Index:
    def __init__(self) -> None:
        lists = _data("question_words.toml")
        self._synonyms: dict[str, str] = lists.pop("synonyms")
        self.general: dict[str, str] = lists.pop("general")
        texts = {a.id: _words(" ".join((a.title, *a.names, a.related, a.text))) for a in articles().values()}
        listed = [word for words in lists.values() for word in _words(words)]
        self._stem = _stems([*listed, *(word for words in texts.values() for word in words)])
        self.filler, self.gaps, self.domain, self.likely, self.context, self.loose = (
            frozenset(self._stemmed(lists[name])) for name in ("filler", "gaps", "domain", "likely", "context", "loose")
        )
        self.known = frozenset(self._stem.values())
        self.vocabulary = {name: {self._stem[word] for word in words} for name, words in texts.items()}
        self.names = [(self._stemmed(name), a.id) for a in articles().values() for name in a.names]
        self.topics = {a.id: set(self._stemmed(" ".join((*a.names, a.related)))) for a in articles().values()}
        self._terms = sorted({*_words(lists["domain"]), *_words(lists["likely"]), *_words(lists["misspelt"])})

    def in_our_words(self, question: str) -> list[str]:
        """The question's words, with other names for a thing and slips in our own terms put right."""
        text = " ".join(
            _words(re.sub(r"\b[A-Z]{3}/[A-Z]{3}\b", "currency pair", question).replace("<END>", "end line"))
        )
        for ours, theirs in self._synonyms.items():
            text = re.sub(rf"\b(?:{theirs})\b", ours, text)
        stem = _stems(words := text.split())
        return [
            word if stem[word] in self.known else next(iter(get_close_matches(word, self._terms, 1, _ALIKE)), word)
            for word in words
        ]

    def _stemmed(self, text: str) -> Words:
        return tuple(self._stem[word] for word in _words(text))


_index = cache(_Index)


def ask(question: str) -> Answer:
    """Answer a question about Antom settlement in at most 800 characters, or say that it is not covered."""
    if len(question) > _QUESTION_CHARS_MAX:
        message = f"The question is over the limit of {_QUESTION_CHARS_MAX:,} characters."
        raise InputError(Problem(message, remedy="Ask one thing at a time."))
    index = _index()
    words = index.in_our_words(question)
    stem = _stems(words)
    stems = tuple(stem[word] for word in words)
    content = [word for word in words if stem[word] not in index.filler and not word.isdigit()]
    scores = _scores(content)
    named = _named(stems, scores)
    strange = [word for word in content if stem[word] not in index.known or stem[word] in index.gaps]
    # "What is a cross-border fee?" is ours to answer, however strange the words that describe the fee.
    is_a_fee = content[-1:] in (["fee"], ["fees"]) and len(strange) <= 2
    is_ours = is_a_fee or _in_domain({stem[word] for word in content}, [name for name, _ in named], len(strange))
    if not scores or not is_ours:
        return Answer(_DECLINED, "declined", ())
    best = max(scores, key=scores.__getitem__)
    if ranked := [article for _, article in named]:
        # A name may be in the question only in passing, while its other words all point to another article.
        chosen = _fitting([best, *ranked] if scores[best] > _OUTWEIGHS * scores.get(ranked[0], 0) else ranked)
    else:
        chosen = (_unnamed({stem[word] for word in content}, scores),)
    covered = set().union(*(index.vocabulary[article] for article in chosen))
    text = " ".join(articles()[article].text for article in chosen)
    missing = [word for word in dict.fromkeys(content) if stem[word] not in covered]
    # "What is the crypto fee?" names a thing that we know nothing of, however well its other words match.
    unknown = [word for word in missing if stem[word] in index.gaps or _qualifies_a_charge(word, words, strange)]
    if not unknown and (named or (not strange and len(missing) * 2 <= len(content))):
        return Answer(text, "article", chosen)
    left_out = " or ".join(f'"{word[:24]}"' for word in (unknown or missing)[:3]) or "the rest of your question"
    return Answer(f"{_NEAREST}{left_out}. {articles()[chosen[0]].text}", "nearest", chosen[:1])


def _scores(words: Sequence[str]) -> dict[str, float]:
    """How well each article that has any of the words matches them all, by BM25."""
    if not words:
        return {}
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE articles USING fts5(id UNINDEXED, names, related, text, tokenize=porter)")
        rows = ((a.id, " ".join((a.title, *a.names)), a.related, a.text) for a in articles().values())
        db.executemany("INSERT INTO articles VALUES (?, ?, ?, ?)", rows)
        search = "SELECT id, -bm25(articles, 0, 2, 3, 1) FROM articles WHERE articles MATCH ?"
        return dict(db.execute(search, [" OR ".join(f'"{word}"' for word in set(words))]))


def _named(stems: Words, scores: dict[str, float]) -> list[tuple[Words, str]]:
    """The names that the question holds, with their articles, the best match first.

    A name inside a longer one does not count: "refund" in "refund reversal".
    """
    index = _index()
    # "Win a chargeback" holds the name "win chargeback".
    places = [at for at, stem in enumerate(stems) if stem not in ("a", "an", "the", "my", "our", "is", "ar", "wa")]
    found = [
        (set(order[start : start + len(name)]), name, article)
        for order in (list(range(len(stems))), places)
        for name, article in index.names
        for start in range(len(order))
        if stems[order[start]] == name[0] and tuple(stems[at] for at in order[start : start + len(name)]) == name
    ]
    longest = [(name, article) for span, name, article in found if not any(span < other for other, _, _ in found)]
    return sorted(dict.fromkeys(longest), key=lambda pair: -scores.get(pair[1], 0))


def _unnamed(content: set[str], scores: dict[str, float]) -> str:
    """The article that is about two of the words, else the general one on their subject, else any that has them."""
    index = _index()
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    general = next((article for word, article in index.general.items() if word in content), ranked[0])
    shared = ((article, content & index.topics[article]) for article in ranked[:3])
    return next((article for article, words in shared if len(words) > 1 and words - index.context), general)


def _in_domain(content: set[str], names: Sequence[Words], strange: int) -> bool:
    """Words such as "capture" and "net" are ours only among other words that are."""
    index = _index()
    if content & index.domain or any(not index.loose.issuperset(name) and len(name) > 1 for name in names):
        return True
    support = len(content & index.context) + len(names)
    if content & index.likely:
        return support >= strange
    return support > strange * 2 or (support > strange and len(content & index.context) > 1)


def _qualifies_a_charge(word: str, words: Sequence[str], strange: Sequence[str]) -> bool:
    following = words[words.index(word) + 1 :][:1]
    return word in strange and following in (["fee"], ["fees"], ["charge"], ["tax"], ["column"], ["row"])


def _fitting(ranked: Sequence[str]) -> tuple[str, ...]:
    """The best article, and the next where both fit in one answer."""
    first, *rest = dict.fromkeys(ranked)
    both = rest and len(articles()[first].text) + len(articles()[rest[0]].text) < ANSWER_CHARS_MAX
    return (first, rest[0]) if both else (first,)
