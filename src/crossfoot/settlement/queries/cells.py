"""A chunk's cells as a query sees them: trimmed, never null, and with amounts spelt as Antom spells them."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TypeVar

import polars as pl

from crossfoot.core.errors import BadValue, InputError
from crossfoot.settlement import columns as c
from crossfoot.settlement.queries.conditions import Comparison, Condition
from crossfoot.settlement.queries.values import as_number
from crossfoot.settlement.reading.amounts import plain_pattern
from crossfoot.settlement.reading.report import LINE, RECORD, Chunk
from crossfoot.settlement.units import RATE_PLACES, is_blank, read_money, read_quote

T = TypeVar("T")


def tidied(chunk: Chunk, columns: Collection[str]) -> Chunk:
    """A column that this report lacks is blank."""
    frame = chunk.frame
    cells = (
        pl.col(name).str.strip_chars().fill_null("") if name in frame else pl.lit("").alias(name) for name in columns
    )
    chunk = replace(chunk, frame=frame.select(*cells, LINE, RECORD))
    amounts = [name for name in columns if name in c.AMOUNTS or name == c.RATE]
    return replace(chunk, frame=chunk.frame.with_columns(_respelt(chunk, name) for name in amounts))


def _respelt(chunk: Chunk, column: str) -> pl.Series:
    def respell(text: str) -> str:
        try:
            return text if is_blank(text) else f"{(read_quote if column == c.RATE else read_money)(text, chunk.mark):f}"
        except BadValue:
            # It stays as it is, to be shown, and is refused when used as a number. One that would pass is refused now.
            if as_number(text) is None:
                return text
            raise

    cells = chunk.frame[column]
    plain = plain_pattern("." if chunk.mark == "." else None, RATE_PLACES)
    odd = cells.filter((cells != "") & ~cells.str.contains(plain))
    return cells.replace(each_value(chunk, odd, respell)) if odd.len() else cells


def each_value(chunk: Chunk, cells: pl.Series, read: Callable[[str], T]) -> dict[str, T]:
    """`read` of each different cell. One that it refuses is an error on the lines that hold it."""
    values = {}
    for text in cells.unique(maintain_order=True).to_list():
        try:
            values[text] = read(text)
        except BadValue as error:
            rows = chunk.frame.filter(chunk.frame[cells.name] == text)
            raise InputError(*chunk.problems(rows, cells.name, str(error), error.remedy)) from None
    return values


def matching(chunk: Chunk, condition: Condition) -> pl.Series:
    if isinstance(condition, Comparison):
        cells = chunk.frame[condition.column]
        return cells.is_in([text for text, holds in each_value(chunk, cells, condition.holds).items() if holds])
    first, *rest = (matching(chunk, part) for part in condition.parts)
    for mask in rest:
        first = first & mask if condition.needs_all else first | mask
    return first
