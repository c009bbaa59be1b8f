"""Walking a document's layout, so that each sentence is read under its headings and list parents."""

from dataclasses import replace
from itertools import groupby

from crossfoot.audit.documents import Document
from crossfoot.audit.values import reasons
from crossfoot.audit.values.claims import Setting
from crossfoot.audit.values.context import NO_FRAME, STRANGER, Frame, Topic, frame
from crossfoot.audit.values.quantities import Stamp
from crossfoot.audit.values.reader import SentenceReader
from crossfoot.audit.values.tables import read_table
from crossfoot.audit.values.tokens import Token, holds
from crossfoot.prose.blocks import Block
from crossfoot.prose.sentences import Span, sentences


class _Outline:
    """Nested labels: headings, or the items of a list."""

    def __init__(self) -> None:
        self._open: list[tuple[int, Frame, Frame]] = []

    def over(self, outer: Frame) -> Frame:
        return self._open[-1][2] if self._open else outer

    def close(self, level: int) -> bool:
        """Close the labels at this level and below, and say whether one of them named a subject."""
        named = False
        while self._open and self._open[-1][0] >= level:
            named |= "subject" in self._open.pop()[1].names
        return named

    def open(self, level: int, own: Frame, outer: Frame) -> None:
        self._open.append((level, own, own.under(self.over(outer))))


class Narrative:
    """Feeds a document to a reader. `title_stamp` is the month, quarter or year that its title names."""

    def __init__(self, document: Document, reader: SentenceReader) -> None:
        self.document, self.reader = document, reader
        self.title_stamp: Stamp | None = None
        self._headings, self._items = _Outline(), _Outline()
        self._lead_line: list[Token] = []
        self._lead_has_colon = False
        self._topic = Topic()

    def read(self) -> None:
        steps = {"heading": self._heading, "item": self._item, "paragraph": self._paragraph, "code": self._code}
        for is_table, blocks in groupby(self.document.blocks, lambda block: block.kind not in steps):
            if is_table:
                self._table(list(blocks))
            else:
                for block in blocks:
                    steps[block.kind](block)

    @property
    def _section(self) -> Frame:
        return self._headings.over(NO_FRAME)

    def _code(self, block: Block) -> None:
        self.reader.tokenizer.pass_over(Span(block.start, block.end), reasons.CODE)

    def _heading(self, block: Block) -> None:
        # A letter about one subject stays about it under each new heading.
        if self._headings.close(block.level) or len(self._topic.seen) > 1:
            self._topic = Topic()
        self._items.close(0)
        self._lead_line, self._topic.metric = [], None
        own = frame(self._sentences(block, replace(self._section, role=None)))
        if block is self.document.blocks[0]:
            self.title_stamp, own = own.stamp, replace(own, stamp=None, role=None)
        self._headings.open(block.level, own, NO_FRAME)

    def _paragraph(self, block: Block) -> None:
        self._items.close(0)
        # Prose under "Budget" may well state the actual figure, where a list or a table would not.
        section = self._section if self._section.role in (None, reasons.EARLIER) else replace(self._section, role=None)
        self._lead_line = self._sentences(block, section)
        self._lead_has_colon = self.document.text[block.start : block.end].rstrip("*_").endswith(":")

    def _lead_in(self) -> Frame:
        """What the last sentence before a list or a table says of it, under the section's headings."""
        own = frame(self._lead_line)
        if holds(self._lead_line, "figure") or (holds(self._lead_line, "verb", "move") and not self._lead_has_colon):
            # A sentence that stands by itself passes on no time or role, and no name that a heading gives.
            names = {axis: name for axis, name in own.names.items() if not name.members}
            own = Frame(names if self._lead_has_colon else names | self._section.names, exact=False)
        return own.under(self._section)

    def _item(self, block: Block) -> None:
        follows_subject = self._items.close(block.level)
        outer = self._lead_in()
        above = self._items.over(outer)
        if self.document.text.endswith("[ ] ", 0, block.start):
            above = replace(above, role=reasons.TARGET)
        last = self._sentences(block, above)
        own = frame(last)
        if holds(last, "figure"):
            own = replace(own, role=None, stamp=None, exact=False)
        elif follows_subject and not own.names and not holds(last, "verb"):
            # The sibling of "Oak" in a list is another subject, whatever it is called.
            own = replace(own, names={"subject": STRANGER})
        self._items.open(block.level, own, outer)

    def _sentences(self, block: Block, above: Frame) -> list[Token]:
        """Read each sentence, and give the main line of the last."""
        self._topic.new_paragraph()
        last: list[Token] = []
        for span in sentences(self.document.text, block.start, block.end):
            tokens = self.reader.tokenizer.read(span)
            last = self.reader.read(tokens, above, self._topic, Setting(block.start, span.start)) or last
        return last

    def _table(self, rows: list[Block]) -> None:
        outer = self._items.over(self._lead_in())
        if "subject" not in outer.names and self._topic.subject and len(self._topic.seen) < 2:
            outer = Frame({"subject": self._topic.subject}).under(outer)
        read_table(rows, outer, self.reader)
        self._lead_line, self._topic.metric = [], None
