"""Breaks as records, each quoting its line, and as a CSV file that holds them all."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache

import polars as pl

from crossfoot.core.files import StrPath, writing
from crossfoot.render.text import csv_cell
from crossfoot.settlement import columns as c
from crossfoot.settlement.checking.causes import PROVED, Cause, either, fitting
from crossfoot.settlement.checking.columnar import DIFFERENCE, FAULT, NET, cleaned
from crossfoot.settlement.reading.report import LINE, RECORD, Chunk
from crossfoot.settlement.result import Break
from crossfoot.settlement.rules import REASONS
from crossfoot.settlement.units import to_money


def to_breaks(rows: pl.DataFrame, chunk: Chunk, causes: Sequence[Cause]) -> Iterator[Break]:
    @cache
    def cause(proved: int) -> str | None:
        return either(fitting(proved, causes))

    ids = pl.col(c.TRANSACTION_ID).str.strip_chars().fill_null("") if c.TRANSACTION_ID in rows else pl.lit("")
    texts = chunk.piece.records.gather(rows[RECORD]).str.strip_chars().alias("#text")
    cells = rows.select(LINE, ids, cleaned(rows, c.TYPE), "#currency", NET, DIFFERENCE, FAULT, PROVED, texts)
    for line, transaction, kind, currency, net, difference, fault, proved, text in cells.iter_rows():
        expected, actual, gap = (to_money(units, currency) for units in (net - difference, net, difference))
        yield Break(
            chunk.file, line, transaction, kind, currency, expected, actual, gap, REASONS[fault], cause(proved), text
        )


@contextmanager
def break_file(path: StrPath, inputs: Iterable[StrPath]) -> Iterator[Callable[[Iterable[Break]], None]]:
    with writing(path, inputs) as scratch, scratch.open("w", encoding="utf-8", errors="replace", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(Break.__slots__)
        yield lambda breaks: writer.writerows(map(_cells, breaks))


def _cells(found: Break) -> tuple[object, ...]:
    return (
        *(csv_cell(found.file), found.line, csv_cell(found.transaction_id), csv_cell(found.transaction_type)),
        *(found.currency, f"{found.expected:f}", f"{found.actual:f}", f"{found.difference:f}"),
        *(found.reason, csv_cell(found.cause), csv_cell(found.text)),
    )
