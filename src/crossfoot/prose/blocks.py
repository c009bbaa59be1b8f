"""The layout of Markdown or plain text: headings, paragraphs, list items, table rows and code.

A Markdown parser is not enough here. Every cell needs its offsets, and memos typed as plain text lay out their
figures with spaces, leader dots and `Label: value` lines.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from crossfoot.prose.sentences import Span

Kind = Literal["heading", "paragraph", "item", "header", "row", "code"]

# The level of a line that is a heading only by being bold or in capitals.
MINOR_HEADING = 7
_SHORT_LINE_CHARS = 60

_LINE = re.compile(r"(?: {0,3}> ?)*+([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_FENCE = re.compile(r"\s*+(?:[-*+] +)?(`{3,}+(?!.*`)|~{3,}+)")
_HEADING = re.compile(r" {0,3}(#{1,6})\s+")
_BOLD_OR_CAPITALS = re.compile(r"(\*\*|__)[^*_]{1,100}\1:?|[A-Z]{2}[A-Z0-9 &,'/:()—–-]{1,60}")
_AMOUNT = re.compile(r"[$€£¥]|\d[.,%]\d|\d%")
_RULE = re.compile(r"(?=[-=_*─+|: \t]++\Z)(?:\|.*-|.*?(?:[-=_*─]{2}|-:? ?\||\* \*)).*")
_MARKER = re.compile(r"(\s*+)(?:[-*+•◦▪–]|\(?\d{1,3}[.)]|\(?[a-z]\))\s+(?:\[[ xX]\]\s+)?")
_FIELD = re.compile(r"[*_]{0,2}[A-Z][^:.;,]{0,50}(?::[*_]{0,2}| [—–=-])\s+\S")
_PIPE = re.compile(r"(?<!\\)\|")
_GAP = re.compile(r" ?\t| ?\.{4,}+ *|(?<![.!?,;:]) {2,}+| {3,}+")
_FIGURE_CELL = re.compile(r"[^\d]{0,5}\d[\d.,]*[^\d]{0,5}")


class Block(NamedTuple):
    """`text[start:end]`, without its marker. `level` is a heading's rank or a list item's depth."""

    kind: Kind
    start: int
    end: int
    level: int = 0
    cells: tuple[Span, ...] = ()


def blocks(text: str, *, indented_code: bool = True) -> list[Block]:
    """The blocks of a text, in order. Plain text has no `indented_code`: there an indent is only a margin."""
    return _Layout(text, indented_code).read()


def _trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    first = start + len(piece) - len(piece.lstrip())
    return Span(first, first + len(piece.strip()))


def _split(text: str, line: Span, separator: re.Pattern[str]) -> Iterator[Span]:
    start = line.start
    for found in separator.finditer(text, line.start, line.end):
        yield _trimmed(text, start, found.start())
        start = found.end()
    yield _trimmed(text, start, line.end)


class _Layout:
    def __init__(self, text: str, indented_code: bool) -> None:
        self.text = text
        self.indented_code = indented_code
        self.lines = [Span(*line.span(1)) for line in _LINE.finditer(text)]
        self.stripped = [text[start:end].strip() for start, end in self.lines]
        self.found: list[Block] = []
        self.open: Kind | None = None  # The kind of block on the line above.
        self.header: tuple[Span, ...] = ()

    def read(self) -> list[Block]:
        number = 0
        while number < len(self.lines):
            if not self.stripped[number]:
                self.open = None
            elif fence := _FENCE.match(self.stripped[number]):
                number = self._fence(number, fence[1])
            else:
                self._line(number)
            number += 1
        return self.found

    def _words(self, number: int) -> str:
        return self.stripped[number] if 0 <= number < len(self.lines) else ""

    def _add(self, kind: Kind, span: Span, level: int = 0, cells: tuple[Span, ...] = ()) -> None:
        self.found.append(Block(kind, *span, level, cells))
        self.open = kind

    def _fence(self, number: int, fence: str) -> int:
        """Take a fenced block whole, and give the number of its last line. One never closed runs to the end."""
        closers = (n for n in range(number + 1, len(self.lines)) if self._words(n).startswith(fence))
        last = next(closers, len(self.lines) - 1)
        self._add("code", Span(self.lines[number].start, self.lines[last].end))
        return last

    def _line(self, number: int) -> None:
        raw, line, words = self.lines[number], _trimmed(self.text, *self.lines[number]), self._words(number)
        if _RULE.fullmatch(words):
            self._rule(number)
        elif heading := _HEADING.match(self.text, *raw):
            self._add("heading", Span(min(heading.end(), line.end), line.end), len(heading[1]))
        elif marker := _MARKER.match(self.text, raw.start, line.end):
            self._add("item", Span(marker.end(), line.end), len(marker[1].expandtabs(4)) + 1)
        elif cells := self._piped(number, line) or self._aligned(number, line):
            self._row(line, cells)
        elif self._is_indented_code(raw):
            self._add("code", line)
        elif self.open != "paragraph" and _BOLD_OR_CAPITALS.fullmatch(words) and not _AMOUNT.search(words):
            self._add("heading", line, MINOR_HEADING)
        elif self._is_field(number):
            self._add("item", line, line.start - raw.start + 1)
        elif self.open in ("paragraph", "item") and not self._follows_short_item(number):
            self.found[-1] = self.found[-1]._replace(end=line.end)
        else:
            self._add("paragraph", line)

    def _rule(self, number: int) -> None:
        """A ruled line underlines a heading, divides a table, or ends what is above it."""
        one_line = self.open == "paragraph" and self.found[-1].start >= self.lines[number - 1].start
        if one_line and len(marks := set(self._words(number))) == 1 and marks <= {"=", "-"}:
            self.found[-1] = self.found[-1]._replace(kind="heading", level=1 if "=" in marks else 2)
        if self.open not in ("header", "row"):
            self.open = None

    def _is_indented_code(self, raw: Span) -> bool:
        in_list = bool(self.found) and self.found[-1].kind == "item"
        indented = self.text.startswith(("    ", "\t"), raw.start)
        return self.indented_code and indented and self.open in (None, "code") and not in_list

    def _is_field(self, number: int) -> bool:
        """`Revenue: 120` is an item, unless it merely continues a wrapped sentence."""
        words, above = self._words(number), self._words(number - 1)
        if not _FIELD.match(words) or (self.open is None and not _FIELD.match(self._words(number + 1))):
            return False
        return len(above) < _SHORT_LINE_CHARS or above.endswith((".", ":")) or bool(_FIELD.match(above))

    def _follows_short_item(self, number: int) -> bool:
        above = self._words(number - 1)
        flush = self.text[self.lines[number].start].isupper()
        return self.open == "item" and flush and len(above) < _SHORT_LINE_CHARS and not above[-1].islower()

    def _piped(self, number: int, line: Span) -> tuple[Span, ...]:
        words, below = self._words(number), self._words(number + 1)
        in_table = self.open in ("header", "row") or ("|" in below and _RULE.fullmatch(below))
        if "|" not in words or not (words[0] == "|" or in_table):
            return ()
        return tuple(_split(self.text, line, _PIPE))[words[0] == "|" : -1 if words[-1] == "|" else None]

    def _aligned(self, number: int, line: Span) -> tuple[Span, ...]:
        """The cells of a line laid out in columns: one that holds a figure, or the headings above such a line."""
        cells = (
            tuple(_split(self.text, line, _GAP)) if any(map(self._words(number).count, ("  ", "\t", "...."))) else ()
        )
        if len(cells) < 2:
            return ()
        if self._has_figure(cells[1:]) and self.open in ("header", "row"):
            return self._under_header(cells)
        below = number + 1 + bool(_RULE.fullmatch(self._words(number + 1)))
        under = tuple(_split(self.text, _trimmed(self.text, *self.lines[below]), _GAP)) if self._words(below) else ()
        if not self._has_figure(cells[1:]) and not self._has_figure(under[1:]):
            return ()
        indented = line.start > self.lines[number].start
        return (Span(line.start, line.start),) * (indented and len(under) == len(cells) + 1) + cells

    def _has_figure(self, cells: tuple[Span, ...]) -> bool:
        return any(_FIGURE_CELL.fullmatch(self.text, *cell) for cell in cells)

    def _under_header(self, cells: tuple[Span, ...]) -> tuple[Span, ...]:
        """Where a row leaves columns blank, each cell goes under the heading that ends nearest to it."""
        if len(cells) >= len(self.header):
            return cells
        placed = [cells[0]] + [Span(cells[0].end, cells[0].end)] * (len(self.header) - 1)
        column = 0
        for left, cell in zip(range(len(cells) - 2, -1, -1), cells[1:], strict=True):
            distances = {
                c: abs(self.header[c].end - self.header[0].start - (cell.end - cells[0].start))
                for c in range(column + 1, len(self.header) - left)
            }
            column = min(distances, key=distances.__getitem__)
            placed[column] = cell
        return tuple(placed)

    def _row(self, line: Span, cells: tuple[Span, ...]) -> None:
        first = self.open not in ("header", "row")
        if first:
            amounts = any(_AMOUNT.search(cell.of(self.text)) for cell in cells if self._has_figure((cell,)))
            self.header = () if amounts and "000" not in line.of(self.text).replace(",000", "") else cells
        self._add("header" if first and self.header else "row", line, cells=cells)
