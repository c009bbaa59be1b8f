"""Stretches inside a line that make no claim: addresses, comments, code, struck-out text and square brackets."""

import re
from collections.abc import Iterator

from crossfoot.prose.sentences import Span

_INLINE = re.compile(
    r"(?P<markup><!--(?:[^<-]|<(?!!--)|-(?!->))*+-->|(?<=\])\([^()\s]*+(?: \"[^\"]*+\")?\)|\b(?:https?://|www\.)[^\s)>|]++"
    r"|</?[a-z][a-z0-9]*+(?: [^<>]*+)?/?>|\[\^\w++\]|&\#?\w++;|(?<=[\r\n])>|\x1b\[[\d;]*+m)"
    r"|(?P<code>`[^`]++`)|(?P<struck>~~[^~]++~~)|(?P<brackets>\[[^\[\]\r\n]*+\](?![(\[]))"
)


def inline_markup(text: str, start: int, end: int) -> Iterator[tuple[str, Span]]:
    """Each stretch with its kind: `markup`, `code`, `struck` or `brackets`. The text of a link is none of these."""
    for found in _INLINE.finditer(text, start, end):
        yield str(found.lastgroup), Span(*found.span())
