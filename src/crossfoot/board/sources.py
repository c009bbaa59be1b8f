"""A period's files as its page shows them, with an anchor on every line that a figure cites."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from crossfoot.core.evidence import Evidence, stable_id
from crossfoot.core.files import File
from crossfoot.tables.sheets import read_sheets

_WHOLE_LINES_MAX = 600
_CONTEXT_LINES = 2
_LINE_CHARS_MAX = 2_000


@dataclass(frozen=True, slots=True)
class Line:
    anchor: str
    number: int
    text: str
    cited: bool
    after_gap: bool


@dataclass(frozen=True, slots=True)
class Pane:
    """One file, or one sheet of a workbook. `hidden` counts the lines that a long one does not show."""

    title: str
    lines: tuple[Line, ...]
    hidden: int


def _anchor(evidence: Evidence, line: int) -> str:
    return stable_id("L", evidence.file, (evidence.cell or "").rpartition("!")[0], line)


def _tables(file: File) -> list[tuple[str, str, list[Evidence]]]:
    """The title, own name and rows of a file, or of each of its sheets."""
    if not file.is_zip:
        return [(file.name, PurePath(file.name).stem, list(file.lines()))]
    sheets = read_sheets(file)
    names = [PurePath(file.name).stem] if len(sheets) == 1 else [sheet.name for sheet in sheets]
    return [
        (f"{file.name}, sheet {sheet.name}", name, [row.evidence for row in sheet.rows])
        for sheet, name in zip(sheets, names, strict=True)
    ]


class Sources:
    """Remembers what the page cites, so that `panes`, asked for last, can leave out the rest of a long file."""

    def __init__(self, files: Iterable[File]) -> None:
        self._tables = [table for file in files for table in _tables(file)]
        self._cited: dict[str, list[Evidence]] = defaultdict(list)

    def cite(self, evidence: Sequence[Evidence]) -> list[str]:
        """The anchors of these lines. A row of a table or a bank entry may run over several."""
        anchors = []
        for each in evidence:
            for line in range(each.line, each.line + 1 + (0 if each.cell else each.text.count("\n"))):
                anchors.append(_anchor(each, line))
                self._cited[anchors[-1]].append(each)
        return anchors

    def panes(self) -> Iterator[Pane]:
        return (self._pane(title, rows) for title, _, rows in self._tables if rows)

    def _pane(self, title: str, rows: Sequence[Evidence]) -> Pane:
        anchors = [_anchor(row, row.line) for row in rows]
        shown: Sequence[int] = range(len(rows))
        if len(rows) > _WHOLE_LINES_MAX:
            kept = [0, *(at for at, anchor in enumerate(anchors) if anchor in self._cited)]
            near = {at + step for at in kept for step in range(-_CONTEXT_LINES, _CONTEXT_LINES + 1)}
            shown = sorted(near.intersection(shown))
        lines = tuple(
            Line(
                anchors[at], rows[at].line, self._text(rows[at], anchors[at]), anchors[at] in self._cited, at > last + 1
            )
            for last, at in zip([-1, *shown], shown, strict=False)
        )
        return Pane(title, lines, len(rows) - len(lines))

    def _text(self, row: Evidence, anchor: str) -> str:
        """Some banks write a whole statement on one line, of which only the cited entries are shown."""
        if len(row.text) <= _LINE_CHARS_MAX:
            return row.text
        cited = dict.fromkeys(each.text for each in self._cited.get(anchor, ()))
        return " … ".join(cited) or f"{row.text[:_LINE_CHARS_MAX]} …"
