"""Reading a table by row and column: each cell is a short sentence under the labels that cross at it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from crossfoot.audit.values import reasons
from crossfoot.audit.values.claims import Setting
from crossfoot.audit.values.context import NO_FRAME, STRANGER, Frame, Topic, frame, scales, states_loss
from crossfoot.audit.values.reader import SENTENCE_TOKENS_MAX, SentenceReader
from crossfoot.audit.values.strands import strands
from crossfoot.audit.values.tokenizer import Tokenizer, year_as_figure
from crossfoot.audit.values.tokens import Token, holds, tagged
from crossfoot.prose.blocks import Block
from crossfoot.prose.sentences import Span

# A longer cell is a comment, and is read as prose.
_FIGURE_CELL_TOKENS_MAX = 8


class _Cell(NamedTuple):
    start: int
    tokens: list[Token]
    frame: Frame
    power: int | None = None

    def has(self, *tags: str) -> bool:
        return holds(self.tokens, *tags)

    @property
    def is_strange(self) -> bool:
        """Whether it names something, and nothing that we know."""
        known = self.frame.names or self.frame.stamp or self.frame.current or self.has("stand_in")
        return not known and self.has("unknown", "outsider", "id")


_BLANK = _Cell(0, [], NO_FRAME)


def read_table(rows: list[Block], outer: Frame, reader: SentenceReader) -> None:
    header: list[_Cell] = []
    table = group = outer
    label, top, has_subjects = _BLANK, rows[0].start, False
    for row in rows:
        first, *rest = [_cell(span, reader.tokenizer) for span in row.cells] or [_BLANK]
        if row.kind == "header":
            header, label, top = [first, *rest], _BLANK, row.start
            has_subjects = any("subject" in cell.frame.names for cell in rest)
            # The corner cell may name what the whole table is about.
            table = group = replace(first.frame, role=None).under(outer)
            reader.tokenizer.leave_out((token for cell in header for token in cell.tokens), reasons.HEADING)
        elif first.tokens and not first.has("figure") and not any(cell.tokens for cell in rest):
            group, label = first.frame.under(table), _BLANK
        else:
            if header and _is_an_id(first, header[0]):
                reader.tokenizer.leave_out(first.tokens, reasons.LABEL)
                first = _Cell(first.start, [STRANGER], Frame({"subject": STRANGER}))
            # A blank first cell beside a second label, as under a merged cell, repeats the one above.
            is_merged = not first.tokens and len(rest) > 1 and not rest[0].has("figure") and not label.has("figure")
            label = label if is_merged else first
            # Where rows or columns name the subjects, one that names none, such as "Total", is nobody's.
            has_subjects = has_subjects or "subject" in label.frame.names
            outside = replace(group, names=group.names | {"subject": STRANGER}) if has_subjects else group
            _read_row([label, *rest], header, outside, Setting(top, row.start, in_table=True), reader)


def _is_an_id(cell: _Cell, above: _Cell) -> bool:
    """A number under "Store" or "Fund" says whose the row is, and it is nobody that we know."""
    quantity = cell.tokens[0].quantity if len(cell.tokens) == 1 else None
    return bool(quantity and quantity.is_whole_and_bare) and above.has("holder") and not above.has("metric")


def _cell(span: Span, tokenizer: Tokenizer) -> _Cell:
    tokens = tokenizer.read(span)
    if not tokens or (len(tokens) == 1 and tokens[0].quantity):
        return _Cell(span.start, tokens, NO_FRAME)
    return _Cell(span.start, tokens, *_as_label(tuple(tokens[:SENTENCE_TOKENS_MAX]), span.of(tokenizer.text)))


@lru_cache(maxsize=256)
def _as_label(tokens: tuple[Token, ...], written: str) -> tuple[Frame, int | None]:
    # Under "Profit / (loss)" the figure's own brackets give its sign.
    gains = {token.keys for token in tokens if token.has("metric") and not states_loss(token)}
    kept = [token for token in tokens if not (token.keys in gains and states_loss(token))]
    main, _ = next(strands(kept), ([], 0))
    own = frame(main, cell=True)
    own = replace(own, qualified=True) if "subject" in own.names and holds(tokens, "unknown", "id") else own
    return own, next(iter(scales(written)), None)


def _read_row(cells: list[_Cell], header: list[_Cell], outer: Frame, setting: Setting, reader: SentenceReader) -> None:
    labels = list(_labels(cells))
    across = NO_FRAME
    for label in labels:
        across = label.frame.under(across)
    is_total = across.role == reasons.TOTAL or (len(labels) == 1 and not across.names and labels[0].has("sum"))
    if is_total and (whole := reader.tokenizer.truth.whole) and outer.names.get("subject") is STRANGER:
        # It may be the total of only some of the parts, which the tag says.
        total = Token(0, 0, "", tagged("subject", "total"), (whole,))
        across = replace(across, names=across.names | {"subject": total}, role=None)
    for column, cell in enumerate(cells):
        above = header[column] if column < len(header) else _BLANK
        if len(cell.tokens) == 1 and cell.frame.stamp and "metric" in above.frame.names:
            cell = _Cell(cell.start, [year_as_figure(cell.tokens[0])], NO_FRAME)
        if not cell.has("figure"):
            continue
        if (
            above.is_strange
            and not above.frame.role
            and "metric" in across.names
            and sum(other.has("figure") for other in cells) == 1
        ):
            # Whatever a row's only figure is headed, it is probably the row's metric.
            above, across = _BLANK._replace(power=above.power), replace(across, exact=False)
        inner = above.frame.under(across)
        if len(cell.tokens) > _FIGURE_CELL_TOKENS_MAX or (above.is_strange and cell.has("metric")):
            names = {axis: name for axis, name in across.under(outer).names.items() if axis != "metric"}
            reader.read(cell.tokens, Frame(names), Topic(), Setting(setting.paragraph, cell.start))
        elif (
            why := across.role
            or above.frame.role
            or _doubt(labels, above, inner, outer.names.get("subject") is STRANGER)
        ):
            reader.tokenizer.leave_out(cell.tokens, why)
        else:
            power = next((label.power for label in (above, *labels) if label.power), None)
            reader.read(cell.tokens, inner.under(outer), Topic(), setting._replace(power=power))


def _labels(cells: list[_Cell]) -> Iterator[_Cell]:
    """The cells before a row's first figure, and those after it that are a bare name."""
    in_front = True
    for cell in cells:
        is_rank = cell is cells[0] and len(cell.tokens) == 1 and cell.tokens[0].word.isdigit()
        in_front = in_front and (is_rank or not cell.has("figure"))
        if cell.tokens and not cell.has("figure") and (in_front or (len(cell.tokens) == 1 and cell.frame.names)):
            yield cell


def _doubt(labels: list[_Cell], above: _Cell, inner: Frame, has_subjects: bool) -> str | None:
    """Why a cell's row or column is about something other than what the table inherits."""
    if above.is_strange:
        return reasons.OTHER_COLUMN
    if "subject" in inner.names and "metric" in inner.names:
        return None
    if any(label.is_strange for label in labels) and not any(label.frame.names for label in labels):
        return reasons.OTHER_ROW
    is_sum = any(cell.has("sum") and not cell.frame.names for cell in (*labels, above))
    return reasons.TOTAL if is_sum and has_subjects and "subject" not in inner.names else None
