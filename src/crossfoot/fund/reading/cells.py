"""A table's rows with typed access to their cells. A bad cell is reported with its place, and reading goes on."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import TypeVar

from crossfoot.core.errors import BadValue, Problem
from crossfoot.core.money import money
from crossfoot.fund.model import Note
from crossfoot.fund.reading.papers import Papers
from crossfoot.tables.dates import DateOrder, date_order, read_date
from crossfoot.tables.headings import TITLE_ROWS_MAX, Table, Vocabulary, find_table, fold
from crossfoot.tables.numbers import Mark, NumberCell, decimal_mark, in_percent_points, read_cents, read_rate
from crossfoot.tables.sheets import Row, Sheet

T = TypeVar("T")

_TOTAL = re.compile(r"(?:(?:sub|grand)[- ]?)?totals?\b.*|.*\b(?:sub-?)?totals?:?|sum:?", re.IGNORECASE)
_FIGURE = re.compile(r"\d[.,]\d\d\b(?![./])")
_NUMBERED = re.compile(r"#?\s*0*(\d+)(?:\.0+)?")
_NOTHING = {"", "na", "none"}


@lru_cache(maxsize=256)
def store_key(name: str) -> str:
    """`0042`, `42`, `42.0` and `#42` are one store, as are `STR-7` and `str 7`, but not `1-12` and `11-2`."""
    if numbered := _NUMBERED.fullmatch(name):
        return numbered[1]
    return "-".join(re.findall(r"\d+|[^\W\d_]+", name.casefold()))


def is_nothing(text: str) -> bool:
    """Whether an optional cell is blank, a dash, `n/a` or `none`."""
    return not text or (not text[-1].isdigit() and not text.startswith("#") and fold(text) in _NOTHING)


@dataclass(frozen=True, slots=True)
class Conventions:
    """How a period's values are written. `order` is the user's word, and `usual_order` what its other dates show."""

    currency: str
    order: DateOrder | None
    usual_order: DateOrder | None


class Cells:
    """`rows` are the data rows: totals are set aside to be checked, and a footnote is read as a note."""

    def __init__(self, name: str, table: Table, vocabulary: Vocabulary, papers: Papers, how: Conventions) -> None:
        self.name, self.header, self.papers, self.currency = name, table.header, papers, how.currency
        self.columns = table.columns
        self._vocabulary = vocabulary
        self._used: set[int] = set()
        self._marks: dict[int, Mark | None] = {}
        self._points: dict[int, bool] = {}
        self._dates: dict[str, date] = {}
        self._rates: dict[str, Decimal] = {}
        self._amounts: dict[int, dict[int, int]] = {}
        self._totals: list[tuple[int, Row]] = []
        self.rows: list[Row] = []
        self._sort_rows(table)
        self.order = how.order or date_order(row.evidence.text for row in self.rows) or how.usual_order

    @classmethod
    def of(cls, name: str, sheet: Sheet, vocabulary: Vocabulary, papers: Papers, how: Conventions) -> "Cells | None":
        if table := find_table(sheet, vocabulary, 1 if papers.is_pack else TITLE_ROWS_MAX):
            return cls(name, table, vocabulary, papers, how)
        usual = ", ".join(names[0].capitalize() for names in list(vocabulary.synonyms.values())[:4])
        message, remedy = f"The {name} table has no heading row.", f"Head its columns, with names such as {usual}."
        if sheet.rows:
            papers.refuse(sheet.rows[0].evidence, message, remedy)
        else:
            papers.problems.append(Problem(message, sheet.file, remedy=remedy))
        return None

    def _sort_rows(self, table: Table) -> None:
        for row in table.titles:
            self.papers.add_aside(Note(" ".join(row.cells).strip(), row.evidence))
        key = self.columns.get("store") or self.columns.get("id") or [0]
        for row in table.rows:
            filled = [cell for cell in row.cells if cell]
            label = row.cell(key[0]) or filled[0]
            if row.cells == self.header.cells or not any(map(str.isalnum, row.evidence.text)):
                continue  # A page's repeated heading, or a ruled line.
            if len(filled) == 1 and " " in label and not _FIGURE.search(label):
                self.papers.add_aside(Note(label, row.evidence))
                self.papers.assumptions.append(
                    f"Line {row.evidence.line} of the {self.name} table is a remark: {label}"
                )
            elif _TOTAL.fullmatch(label[:200]) and not self._is_name(row, label):
                self._totals.append((len(self.rows), row))
            elif any(row.cells[len(self.header.cells) :]) and not row.evidence.cell:
                remedy = "Put quotation marks around any value that holds the separator, such as 1,234.50."
                self.refuse(row, "This row has more cells than there are headings.", remedy)
            else:
                self.rows.append(row)

    def _is_name(self, row: Row, label: str) -> bool:
        """`Till total` in a table of names is no total, and nor is the vendor `Total Media` on a dated line."""
        payee, day = (row.cell(self.columns.get(field, [None])[0]) for field in ("payee", "date"))
        return self.name in ("columns", "accounts") or (label == payee and " " in label and bool(day))

    def refuse(self, row: Row, message: str, remedy: str | None = None, value: str | None = None) -> None:
        self.papers.refuse(row.evidence, message, remedy, value)

    def has(self, field: str) -> bool:
        return field in self.columns

    def require(self, *fields: str) -> bool:
        missing = [field for field in fields if not self.has(field)]
        for field in missing:
            heading = self._vocabulary.synonyms[field][0].capitalize()
            remedy = f"Add it, rename yours to '{heading}', or name your heading in a columns table."
            self.refuse(self.header, f"The {self.name} table has no '{heading}' column.", remedy)
        return not missing

    def require_single(self, *fields: str) -> None:
        """A figure's column is never picked by its name alone."""
        for field in fields:
            if len(columns := self.columns.get(field, [])) > 1:
                first, second = (self.header.cell(column) for column in columns[:2])
                heading = self._vocabulary.synonyms[field][0].capitalize()
                remedy = f"Say which one means '{heading}' in a columns table, or remove the other."
                self.refuse(self.header, f"Both '{first}' and '{second}' could be the {field} column.", remedy)

    def column(self, field: str) -> int | None:
        if not (columns := self.columns.get(field)):
            return None
        self._used.add(columns[0])
        return columns[0]

    def text(self, row: Row, field: str) -> str:
        return row.cell(self.column(field)) if field in self.columns else ""

    def texts(self, row: Row, field: str) -> list[str]:
        if field not in self.columns:
            return []
        self._used.update(self.columns[field])
        return [text for column in self.columns[field] if (text := row.cell(column))]

    def read(self, row: Row, field: str, parse: Callable[[str], T], *, required: bool = False) -> T | None:
        """A parsed cell, or None if it is bad, or empty and not required."""
        column = self.column(field)
        text = row.cell(column)
        if column is None or (not required and is_nothing(text)):
            return None
        try:
            return parse(text)
        except BadValue as error:
            self.refuse(row, f"{self.header.cell(column)}: {error}", error.remedy, text)
            return None

    def cents(self, row: Row, field: str, *, required: bool = False) -> int | None:
        if (column := self.column(field)) is None:
            return None
        mark = self.mark(column)
        amount = self.read(row, field, lambda text: read_cents(text, mark, self.currency), required=required)
        self._amounts.setdefault(column, {})[id(row)] = amount or 0
        return amount

    def mark(self, column: int) -> Mark | None:
        if column not in self._marks:
            typed = [cell for row in self.rows if (cell := row.cell(column)) and not isinstance(cell, NumberCell)]
            self._marks[column] = (decimal_mark(typed) or self._usual_mark) if typed else None
        return self._marks[column]

    @cached_property
    def _usual_mark(self) -> Mark | None:
        return decimal_mark(cell for row in self.rows for cell in row.cells if len(cell) > 5)

    def rate(self, row: Row, field: str) -> Decimal | None:
        if (column := self.column(field)) is None:
            return None
        if column not in self._points:
            heading = self.header.cell(column)
            self._points[column] = "%" in heading or in_percent_points(row.cell(column) for row in self.rows)
        return self._remembered(self._rates, row, field, lambda text: read_rate(text, points=self._points[column]))

    def date(self, row: Row, field: str, *, required: bool = False) -> date | None:
        if field not in self.columns:
            return None
        return self._remembered(self._dates, row, field, lambda text: read_date(text, self.order), required)

    def _remembered(
        self, known: dict[str, T], row: Row, field: str, parse: Callable[[str], T], required: bool = False
    ) -> T | None:
        text = self.text(row, field)
        if text not in known and (value := self.read(row, field, parse, required=required)) is not None:
            known[text] = value
        return known.get(text)

    def unread_columns(self) -> list[int]:
        width = max((len(row.cells) for row in self.rows), default=0)
        known = {*self._used, *self.columns.get("remark", ())}
        return [i for i in range(width) if i not in known and any(row.cell(i) for row in self.rows)]

    def finish(self) -> None:
        """Check the total rows, and say which columns were not read."""
        if unread := [self.header.cell(i) or f"column {i + 1}" for i in self.unread_columns()]:
            self.papers.assumptions.append(f"Not used in the {self.name} table: {', '.join(unread)}.")
        if not self.papers.problems:
            for column, amounts in self._amounts.items():
                self._check_totals(column, [amounts.get(id(row), 0) for row in self.rows])

    def _check_totals(self, column: int, amounts: Sequence[int]) -> None:
        running = [0, *accumulate(amounts)]
        earlier, since = {0}, 0
        for position, row in self._totals:
            text = row.cell(column)
            try:
                # A total may cover the rows since any earlier total: its group, its section, or the whole table.
                if text and running[position] - read_cents(text, self.mark(column), self.currency) not in earlier:
                    above = money(running[position] - (running[since] if since < position else 0), self.currency)
                    raise BadValue(
                        f"the total says {text}, but the rows above it add up to {above}.",
                        "Look for a missing row, or correct the total.",
                    )
            except BadValue as error:
                self.refuse(row, f"{self.header.cell(column)}: {error}", error.remedy, text)
            earlier.add(running[position])
            since = position
