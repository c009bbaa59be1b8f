"""Walking a document's layout, so that each sentence and cell is read under its headings and labels."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from crossfoot.audit.documents import Document
from crossfoot.audit.values import roles
from crossfoot.audit.values.claims import Claim, SentenceReader
from crossfoot.audit.values.context import STRANGER, Frame, Topic, frame, scales
from crossfoot.audit.values.quantities import Stamp
from crossfoot.audit.values.strands import strands
from crossfoot.audit.values.tokens import Token, Tokenizer
from crossfoot.prose.blocks import Block
from crossfoot.prose.sentences import Span, sentences

# Grammar is read by looking sideways, so an endless sentence is cut to keep the time linear.
_SENTENCE_TOKENS_MAX = 160
_LABEL_TOKENS_MAX = 8
_TELLING = ("subject", "metric", "slice", "period", "time", "now", "stand_in")


@dataclass(frozen=True, slots=True)
class _Cell:
    span: Span
    tokens: list[Token]
    frame: Frame
    power: int | None

    @property
    def has_figure(self) -> bool:
        return any(token.quantity for token in self.tokens)

    @property
    def is_strange(self) -> bool:
        """Whether it names something, and nothing that we know."""
        return any(token.has("unknown", "outsider", "id") for token in self.tokens) and not (
            self.frame.names or self.frame.stamp or self.frame.current
        )


class _Outline:
    """Nested labels: headings, or the items of a list."""

    def __init__(self) -> None:
        self._levels: list[tuple[int, Frame, Frame]] = []

    def over(self, outer: Frame) -> Frame:
        return self._levels[-1][2] if self._levels else outer

    def close(self, level: int) -> bool:
        """Close the labels at this level and below, and say whether one of them named a subject."""
        closed = [own for at, own, _ in self._levels if at >= level]
        del self._levels[len(self._levels) - len(closed) :]
        return any("subject" in own.names for own in closed)

    def open(self, level: int, own: Frame, outer: Frame) -> None:
        self._levels.append((level, own, own.under(self.over(outer))))


class NarrativeReader:
    """After `read`, `claims` and the tokenizer's `left_out` hold every number of the document between them."""

    def __init__(self, document: Document, tokenizer: Tokenizer) -> None:
        self.document, self.text, self.tokenizer = document, document.text, tokenizer
        self.claims: list[Claim] = []
        self.title_stamp: Stamp | None = None
        self._headings, self._items = _Outline(), _Outline()
        self._lead_in = Frame()
        self._topic = Topic()
        self._paragraph = 0

    def read(self) -> None:
        for is_table, group in groupby(self.document.blocks, lambda block: block.kind in ("header", "row")):
            if is_table:
                self._tables(list(group))
                continue
            for block in group:
                self._paragraph = block.start
                if block.kind == "code":
                    self.tokenizer.leave_out(Span(block.start, block.end), "in code")
                else:
                    {"heading": self._heading, "item": self._item}.get(block.kind, self._prose)(block)

    @property
    def _section(self) -> Frame:
        return self._headings.over(Frame())

    def _heading(self, block: Block) -> None:
        if self._headings.close(block.level) or len(self._topic.mentioned) > 1:
            self._topic = Topic()
        self._items.close(0)
        self._lead_in, self._topic.metric = Frame(), None
        self._topic.new_paragraph()
        own = frame(self._sentences(block, replace(self._section, role=None)))
        self._topic.fresh = False
        if block is self.document.blocks[0]:
            self.title_stamp, own = own.stamp, replace(own, stamp=None, role=None)
        self._headings.open(block.level, own, Frame())

    def _prose(self, block: Block) -> None:
        self._items.close(0)
        self._topic.new_paragraph()
        # Prose under "Budget" may well state the actual figure, where a list or a table would not.
        section = self._section if self._section.role == roles.EARLIER else replace(self._section, role=None)
        tokens = self._sentences(block, section)
        introduces = self.text[block.start : block.end].rstrip("*_").endswith(":") or not any(
            t.has("verb") for t in tokens
        )
        own = frame(tokens)
        has_figure = any(token.quantity for token in tokens)
        self._lead_in = (
            own
            if introduces and not has_figure
            else Frame({"metric": own.names["metric"]} if "metric" in own.names else {}, exact=False)
        )

    def _item(self, block: Block) -> None:
        after_subject = self._items.close(block.level)
        outer = self._lead_in.under(self._section)
        above = self._items.over(outer)
        if after_subject:
            self._topic = Topic(mentioned=self._topic.mentioned) if "subject" in above.names else self._topic
        self._topic.new_paragraph()
        tokens = self._sentences(block, above)
        own = frame(tokens)
        if any(token.quantity for token in tokens):
            own = replace(own, role=None, stamp=None, exact=False)
        elif after_subject and "subject" not in own.names and len(tokens) <= _LABEL_TOKENS_MAX and not own.names:
            own = replace(own, names={"subject": STRANGER})
        self._items.open(block.level, own, outer)

    def _sentences(self, block: Block, above: Frame) -> list[Token]:
        """Read each sentence, and give the main line of the last."""
        main: list[Token] = []
        for span in sentences(self.text, block.start, block.end):
            main = self._sentence(self.tokenizer.read(span), above, self._topic, span.start) or main
        return main

    def _sentence(
        self, tokens: list[Token], above: Frame, topic: Topic, sentence: int, power: int | None = None
    ) -> list[Token]:
        main: list[Token] = []
        for start in range(0, len(tokens), _SENTENCE_TOKENS_MAX):
            reader = SentenceReader(self.tokenizer.truth, above, topic)
            for found in reader.read(tokens[start : start + _SENTENCE_TOKENS_MAX]):
                if isinstance(found, Claim):
                    self.claims.append(replace(found, power=power, sentence=sentence, paragraph=self._paragraph))
                else:
                    self._leave_out(found[0].start, found[0].end, found[1])
            topic.follow(main := reader.main)
        return main

    def _leave_out(self, start: int, end: int, why: str) -> None:
        self.tokenizer.left_out.append((start, end, why))

    def _tables(self, rows: list[Block]) -> None:
        outer = self._items.over(self._lead_in.under(self._section))
        if "subject" not in outer.names and self._topic.subject and len(self._topic.mentioned) < 2:
            outer = Frame({"subject": self._topic.subject}).under(outer)
        header: list[_Cell] = []
        group, label = outer, list[_Cell]()
        for row in rows:
            cells = [self._cell(span) for span in row.cells]
            if row.kind == "header":
                header, self._paragraph, label = cells, row.start, []
                # The corner cell may name what the whole table is about.
                group = outer = replace(cells[0].frame, role=None).under(outer) if cells else outer
                for token in (token for cell in cells for token in cell.tokens if token.quantity):
                    self._leave_out(token.start, token.end, "in a table's heading")
            elif cells and cells[0].tokens and not any(cell.tokens for cell in cells[1:]) and not cells[0].has_figure:
                group, label = cells[0].frame.under(outer), []
            else:
                # A blank first cell, as under a merged one, repeats the cell above.
                label = (
                    cells[:1]
                    if cells and cells[0].tokens
                    else label
                    if len(cells) > 2 and not cells[1].has_figure
                    else []
                )
                self._row([*(label or cells[:1]), *cells[1:]], header, group, row.start)
        self._lead_in, self._topic.metric = Frame(), None

    def _cell(self, span: Span) -> _Cell:
        tokens = self.tokenizer.read(span)
        if len(tokens) == 1 and tokens[0].quantity:
            return _Cell(span, tokens, Frame(), None)
        main = next(strands(tokens[:_SENTENCE_TOKENS_MAX]), ([], 0))[0]
        powers = scales(span.of(self.text))
        return _Cell(span, tokens, frame(main, cell=True), powers[0] if powers else None)

    def _row(self, cells: list[_Cell], header: list[_Cell], outer: Frame, sentence: int) -> None:
        labels = list(self._labels(cells))
        across = Frame()
        for label in labels:
            across = label.frame.under(across)
        for column, cell in enumerate(cells):
            if not cell.has_figure:
                continue
            above = header[column] if column < len(header) else None
            inner = above.frame.under(across) if above else across
            role = across.role or (above.frame.role if above else None)
            if len(cell.tokens) > _LABEL_TOKENS_MAX or (
                above and above.is_strange and any(t.has("metric") for t in cell.tokens)
            ):
                names = {axis: token for axis, token in across.names.items() if axis != "metric"}
                self._sentence(
                    cell.tokens,
                    Frame(names).under(Frame({a: t for a, t in outer.names.items() if a != "metric"})),
                    Topic(),
                    cell.span.start,
                )
            elif why := role or _doubt(labels, above, inner):
                for token in (token for token in cell.tokens if token.quantity):
                    self._leave_out(token.start, token.end, why)
            else:
                power = next((c.power for c in (above, *labels) if c and c.power), None)
                before = len(self.claims)
                self._sentence(cell.tokens, inner.under(outer), Topic(), sentence, power)
                self.claims[before:] = (replace(claim, rule="table") for claim in self.claims[before:])

    def _labels(self, cells: list[_Cell]) -> Iterator[_Cell]:
        """The cells before a row's first figure, and those after it that are a bare name."""
        in_front = True
        for cell in cells:
            is_rank = cell is cells[0] and len(cell.tokens) == 1 and cell.tokens[0].word.isdigit()
            in_front = in_front and (is_rank or not cell.has_figure)
            if cell.tokens and not cell.has_figure and (in_front or (len(cell.tokens) == 1 and cell.frame.names)):
                yield cell


def _doubt(labels: list[_Cell], above: _Cell | None, inner: Frame) -> str | None:
    """Why a cell's row or column is about something other than what the table inherits."""
    if above and above.is_strange and not any(token.has(*_TELLING) for token in above.tokens):
        return "its column is not a metric or a subject with true figures"
    complete = "subject" in inner.names and "metric" in inner.names
    if not complete and any(label.is_strange for label in labels) and not any(label.frame.names for label in labels):
        return "its row is not a metric or a subject with true figures"
    sums = any(
        token.has("sum")
        for cell in (*labels, *([above] if above else []))
        for token in cell.tokens
        if not cell.frame.names
    )
    return roles.TOTAL if sums and "subject" not in inner.names and "metric" not in inner.names else None
