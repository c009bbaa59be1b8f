"""Whose a bank line is: by a payment's reference, a store's id, or a franchisee's name."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from crossfoot.bank import words
from crossfoot.bank.matching.ledger import Claim, Ledger, Line, Stores
from crossfoot.bank.matching.naming import Codes, Payers, Phrases, code_of, split
from crossfoot.tables.dates import DATE_PATTERN

_STORE_CUES = frozenset((*words.listed("store_cues"), "#"))
_REFERENCE_CUES = frozenset((*words.listed("reference_cues"), "#"))
_NOT_CONTRIBUTIONS = Phrases("not_contributions")
_FIGURES = re.compile(rf"{DATE_PATTERN}|[$€£]\s*[\d,.]+|\b\d[\d,]*[.,]\d\d\b", re.IGNORECASE)
_TOKEN = re.compile(r"#|[^\W_]+(?:[-/][^\W_]+)*")
_DIGITS = re.compile(r"\d{3}")
_TELLING_DIGITS = 5


def references_in(column: str, note: str) -> tuple[str, ...]:
    """A receipt's references: those in its own column, and those that its note gives after a word such as "check"."""
    found = [token for token in _TOKEN.findall(column) if any(map(str.isdigit, token))]
    if column and len(found) == 1 and found[0] != column:
        found.append(column)
    if _DIGITS.search(note):
        tokens = _TOKEN.findall(_FIGURES.sub(" , ", note))
        for before, token in zip(["", *tokens], tokens, strict=False):
            if _DIGITS.search(token) and (before.casefold() in _REFERENCE_CUES or token[0].isalpha()):
                found.append(token)
    return tuple(found)


def _is_number(code: tuple[str, ...]) -> bool:
    return len(code) == 1 and code[0].isdigit()


class Directory:
    def __init__(self, ledger: Ledger, own_names: Iterable[str]) -> None:
        self._ledger = ledger
        codes = [code_of(account.id) for account in ledger.accounts]
        numbers = [(code[1:], store) for store, code in enumerate(codes) if len(code) == 2 and code[1].isdigit()]
        self._ids = Codes([*((code, store) for store, code in enumerate(codes) if code), *numbers])
        self._shapes = {(code[0], len(code[1])) for code in codes if len(code) == 2 and code[1].isdigit()}
        self._prefixes = {prefix for prefix, _ in self._shapes if len(prefix) > 1}
        payers: dict[str, list[int]] = {}
        for store, account in enumerate(ledger.accounts):
            payers.setdefault(account.payer, []).append(store)
        self._payers = Payers(((name, frozenset(stores)) for name, stores in payers.items()), own_names)
        quoted = ((code_of(text), claim) for claim in (*ledger.claims, *ledger.refunds) for text in claim.references)
        known = set(codes)
        self._references = Codes((code, claim) for code, claim in quoted if code and code not in known)
        self._amounts = {claim.cents for claim in ledger.claims}
        self._read: dict[str, tuple[Stores, Stores, Stores, Stores, bool]] = {}
        self._unions: dict[frozenset[Stores], Stores] = {}

    def identify(self, line: Line) -> None:
        text, reference = split(line.text), split(line.reference)
        if line.text not in self._read:
            self._read[line.text] = self._names(text, line.text)
        named, hinted, by_id, by_number, foreign = self._read[line.text]
        if reference:
            in_reference, bare = self._store_ids(reference, bare_digits=1)
            by_id |= in_reference
            hinted |= bare if not named else frozenset()
            if not named and not line.reference.isdigit():
                named = self._union(self._payers.find(reference)[0])
        claims, by_letters = self._claims(line, text, reference)
        if named:
            claims = [claim for claim in claims if claim.store in named]
            by_id, by_number = by_id & named, by_number & named
        quoted = frozenset(claim.store for claim in claims)
        stores = (quoted & by_id) or (quoted | by_id) or by_number
        if stores and not (named or by_id or by_letters) and self._fits_only_others(line, stores):
            line.hint, line.suspect = stores, True  # A number can be a coincidence, and so can an amount.
        elif foreign and not stores:
            line.owners = frozenset()
        elif stores or named:
            line.owners, line.claims = stores or named, tuple(claim for claim in claims if claim.store in stores)
        elif line.cents > 0 and _NOT_CONTRIBUTIONS.are_in(line.text):
            line.owners = frozenset()
        else:
            line.hint, line.suspect = hinted, bool(self._read[line.text][1])

    def _union(self, sets: set[Stores]) -> Stores:
        key = frozenset(sets)
        if key not in self._unions:
            self._unions[key] = frozenset().union(*key)
        return self._unions[key]

    def _names(self, text: Sequence[str], written: str) -> tuple[Stores, Stores, Stores, Stores, bool]:
        named, hinted = self._payers.find(text)
        by_id, by_number = self._store_ids(text, bare_digits=_TELLING_DIGITS - 1)
        runs = () if by_id or not self._prefixes else code_of(written)
        foreign = any(a in self._prefixes and (a, len(b)) in self._shapes for a, b in pairwise(runs))
        return self._union(named), self._union(set() if named else hinted), by_id, by_number, foreign

    def _store_ids(self, text: Sequence[str], bare_digits: int) -> tuple[Stores, Stores]:
        """The stores named by their ids, and those whose number stands there with nothing to say that it is one."""
        sure: set[int] = set()
        bare: set[int] = set()
        for at, code in self._ids.find(text):
            before = [word for word in text[max(at - 2, 0) : at] if word not in ("no", "nr")]
            if not _is_number(code) or (before and before[-1] in _STORE_CUES and before[0] not in ("check", "cheque")):
                sure.update(self._ids.keys[code])
            elif len(text[at]) >= bare_digits and not re.fullmatch(r"20\d\d", text[at]):
                bare.update(self._ids.keys[code])
        return frozenset(sure), frozenset(bare)

    def _claims(self, line: Line, text: Sequence[str], reference: Sequence[str]) -> tuple[list[Claim], bool]:
        """The claims whose reference a line quotes, and whether it is more than a number."""
        codes = [code for _, code in self._references.find(reference)]
        for at, code in self._references.find(text):
            if not _is_number(code) or len(code[0]) >= _TELLING_DIGITS or (at and text[at - 1] in _REFERENCE_CUES):
                codes.append(code)
        lettered = [code for code in codes if not _is_number(code)]
        claims = (
            claim
            for code in dict.fromkeys(codes)
            for claim in self._references.keys[code]
            if code in lettered or claim.takes(line.day, wide=True)
        )
        return list(dict.fromkeys(claims)), bool(lettered)

    def _fits_only_others(self, line: Line, stores: Stores) -> bool:
        cents = abs(line.cents)
        return cents in self._amounts and all(claim.cents != cents for claim in self._ledger.claims_of(stores))
