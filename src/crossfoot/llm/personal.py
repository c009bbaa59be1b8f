"""Personal data that can be told by its shape: what is masked before a call, and swept for in a corpus."""

import re

# A number that is part of an id, an amount or a date is none of these, hence the guards at each end.
_START = r"(?<![\w$£€])(?<![A-Za-z\d][-/])(?<!\d[.,])"
_END = r"(?![\w]|[.,]\d\d\b)"
_NO_DATE = r"(?!\d{4}([-/.])\d\d?\1\d\d?\b|\d\d?([-/.])\d\d?\2\d{4}\b)"

PATTERNS = {
    "email": re.compile(r"(?<![\w.%+'-])[\w.%+'-]+@[\w-]+(?:\.[\w-]+)+"),
    "account": re.compile(
        r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b"  # IBAN
        rf"|{_START}(?:\d{{4}}[ -]){{2,4}}\d{{2,7}}{_END}"  # Card
        rf"|{_START}\d{{3}}-\d\d-\d{{4}}{_END}"  # Social security
        rf"|{_START}\d{{8,}}{_END}"
        r"|(?<![\w*])[*xX•]{2,}[ -]?\d{3,6}\b"
        r"|(?i:\b(?:account|acct|a/c|routing|aba|sort code|bsb|card)\b\.?"
        r"(?: (?:no|number|ending|in)\b\.?){0,2}[ :#-]{0,3})"
        rf"(?P<number>(?!\d{{4}}-\d\d-\d\d\b)[A-Z]{{0,4}}\d(?:[ -]?\d){{3,}}){_END}"
    ),
    "phone": re.compile(
        rf"{_START}{_NO_DATE}(?:"
        r"\+\d(?:[ .()-]{0,2}\d){7,14}"
        r"|(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ ./-])\d{3}[ .-]?\d{4}"
        r"|\(?0\d(?:[ .)-]{0,2}\d){7,10}"
        r"|\d{3}-\d{4}"
        rf"){_END}"
    ),
}


def value_span(match: re.Match[str]) -> tuple[int, int]:
    """Where the data itself stands, without the word ("account") that gave it away."""
    return match.span("number" if match.groupdict().get("number") else 0)
