"""Personal data that can be told by its shape: what is masked before a call, and swept for in a corpus."""

import re

# Part of an amount or a date is none of these, hence the guards at each end.
_START = r"(?<![\d$£€])(?<!\d[-/.,])"
_END = r"(?![\w]|[.,]\d\d\b)"
_NO_DATE = r"(?!(?:19|20)\d\d(?:[-/.]\d\d?[-/.]\d\d?|[-/](?:19|20)\d\d)\b|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d\b)"
_NORTH_AMERICAN = r"(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ ./-])\d{3}[ .-]?\d{4}"

PATTERNS = {
    "email": re.compile(r"(?<![\w.%+'-])[\w.%+'-]+@[\w-]+(?:\.[\w-]+)+"),
    "account": re.compile(
        r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b"  # IBAN
        rf"|{_START}(?:\d{{4}}[ -]){{2,4}}\d{{2,7}}{_END}"  # Card
        rf"|{_START}(?<!\+)(?!{_NORTH_AMERICAN}\b){_NO_DATE}\d(?:[-/]?\d){{7,}}{_END}"
        r"|(?<![\w*])[*xX•]{2,}[ -]?\d{3,6}\b"
        r"|(?i:\b(?:account|acct|a/c|routing|aba|sort code|bsb|card)\b\.?"
        r"(?: (?:no|number|ending|ends|in|with|is|was)\b\.?){0,3}[ :#-]{0,3})"
        rf"(?P<number>(?!\d{{4}}-\d\d-\d\d\b)[A-Z]{{0,4}}\d(?:[ -]?\d){{3,}}){_END}"
    ),
    "phone": re.compile(
        rf"{_START}{_NO_DATE}(?:"
        r"\+\d(?:[ .()-]{0,2}\d){7,14}"
        rf"|{_NORTH_AMERICAN}"
        r"|(?<!\w)(?<!\w-)(?:\(?0\d(?:[ .)-]{0,2}\d){7,10}|\d{3}-\d{4})"  # Shapes that ids have too
        rf"){_END}"
    ),
}


def value_span(match: re.Match[str]) -> tuple[int, int]:
    """Where the data itself stands, without the word ("account") that gave it away."""
    return match.span("number" if match.groupdict().get("number") else 0)
