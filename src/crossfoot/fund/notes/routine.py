"""The fast path: most notes only say that money arrived, and need no judgement."""

import re
from functools import lru_cache

# No note made of these words alone can record a settlement: none of them names a debt, a credit or an absence.
_WORDS = """
    received receipt rcvd recd rec'd remitted remittance paid pd payment pmt deposited deposit dep banked wired sent
    ach eft bacs chaps sepa wire check cheque chk chq ck cash lockbox batch bank reference ref trace number
    by via on in full late time and the ok monthly weekly
    jan feb mar apr may jun jul aug sep sept oct nov dec january february march april june july august september
    october november december
"""
_PLAIN = frozenset(_WORDS.split())
_PHRASES = re.compile(
    r"\bbank (?:credit|transfer)\b|\bdirect debit\b|\bagainst the period schedule\b"
    r"|\b(?:reference|ref) (?!c[mnr]|j[ev]|ap)[a-z]{1,4}-?\d+"
    r"|\b(?:new store, )?(?:opening )?waiver (?:end date|ends|to|until)\b"
    r"|^(?:all|every) (?:contributing )?(?:stores?|period)(?: in this market)?(?: filed (?:its|their))?"
    r"(?: period| sales)? reports?(?: for (?:this|the) (?:market|period))?"
    r"(?: are in| on time)?(?:; none is outstanding)?"
)
_NOTHING = re.compile(r"(?<![\w.,/:-])0+(?:[.,]0+)?(?![\w/:-]|[.,]\d)")
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")
_DIGITS = str.maketrans("23456789", "11111111")


def is_routine(text: str) -> bool:
    """Whether a note is an ordinary receipt, such as "received 2026-06-12 by ACH"."""
    return _is_routine(text.translate(_DIGITS))


@lru_cache(maxsize=4096)
def _is_routine(shape: str) -> bool:
    rest = _PHRASES.sub(" ", shape.lower())
    return _PLAIN.issuperset(_WORD.findall(rest)) and not _NOTHING.search(rest)
