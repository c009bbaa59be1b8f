"""The whole analysis, in one pass over the reports and in memory that does not grow with their amounts or breaks."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from decimal import Decimal, localcontext

import polars as pl

from crossfoot.core.errors import InputError, Problem
from crossfoot.core.files import StrPath
from crossfoot.settlement import columns as c
from crossfoot.settlement.checking.attribution import attribute
from crossfoot.settlement.checking.breaks import break_file, to_breaks
from crossfoot.settlement.checking.causes import PROVED, UNKNOWN_FEES_MAX, known_causes, prove
from crossfoot.settlement.checking.columnar import FAULT, check_chunk
from crossfoot.settlement.checking.completeness import IDENTITY, DecimalPoints, Repeats, missing_parts, note_rows
from crossfoot.settlement.checking.tally import Tally
from crossfoot.settlement.reading.amounts import read_numbers
from crossfoot.settlement.reading.opening import open_reports
from crossfoot.settlement.reading.report import PROBLEMS_MAX, Chunk, Progress, Report, tracked
from crossfoot.settlement.result import Analysis, Break, FileRead, Notice
from crossfoot.settlement.units import EXACT, PLACES, read_tolerance

_BREAKS_KEPT = 100


def analyze(
    *paths: StrPath,
    tolerance: Decimal | int | str = 0,
    any_name: bool = False,
    encoding: str | None = None,
    minor_units: bool = False,
    breaks: StrPath | None = None,
    progress: Progress | None = None,
) -> Analysis:
    """Check every row of the Settlement Detail reports, total them by currency, and explain any difference.

    `tolerance` is how far one row may be off, in its own currency. `breaks` names a CSV file to receive every break.
    `progress` is called with the bytes done and the bytes in all. Bad input raises `InputError`.
    """
    allowed = read_tolerance(tolerance)
    reports, copies = open_reports(paths, any_name=any_name, encoding=encoding)
    with nullcontext() if breaks is None else break_file(breaks, paths) as write:
        run = _Run(reports, allowed, minor_units, write)
        run.read(progress)
        return run.result([*copies, *missing_parts(map(str, paths))])


class _Run:
    def __init__(
        self, reports: list[Report], tolerance: int, minor_units: bool, write: Callable[[Iterable[Break]], None] | None
    ) -> None:
        self._reports, self._tolerance, self._minor_units, self._write = reports, tolerance, minor_units, write
        names = dict.fromkeys(name for report in reports for name in report.columns)
        self._unknown_fees = list(filter(c.is_unknown_fee, names))[:UNKNOWN_FEES_MAX]
        self._causes = known_causes(self._unknown_fees)
        self._tally, self._repeats, self._points = Tally(), Repeats(), DecimalPoints()
        self._breaks: list[Break] = []

    def read(self, progress: Progress | None) -> None:
        problems: list[Problem] = []
        wanted = {*c.AMOUNTS, c.RATE, *c.TRAITS, *IDENTITY, *self._unknown_fees}
        try:
            for number, chunk in tracked(self._reports, wanted, progress):
                rows = check_chunk(chunk, self._tolerance, problems, in_minor_units=self._minor_units)
                if len(problems) >= PROBLEMS_MAX:
                    break
                if rows is not None and not problems:
                    self._add(number, chunk, rows)
        except InputError as error:
            problems += error.problems
        if problems:
            raise InputError(*sorted(problems, key=lambda problem: (problem.file or "", problem.line or 0)))

    def _add(self, number: int, chunk: Chunk, rows: pl.DataFrame) -> None:
        note_rows(rows, self._reports[number].notices)
        self._repeats.add(number, rows, padded=b" " in chunk.piece.data)
        if not self._minor_units:
            self._points.add(number, chunk, rows)
        is_break = rows[FAULT] > 0
        if is_break.any():
            broken = self._proved(rows.filter(is_break), replace(chunk, frame=chunk.frame.filter(is_break)))
            proved = pl.zeros(rows.height, pl.Int128, eager=True).scatter(is_break.arg_true(), broken[PROVED])
            rows = rows.with_columns(proved.alias(PROVED))
            if room := _BREAKS_KEPT - len(self._breaks):
                self._breaks += to_breaks(broken.head(room), chunk, self._causes)
            if self._write:
                self._write(to_breaks(broken, chunk, self._causes))
        self._tally.add(rows)

    def _proved(self, broken: pl.DataFrame, chunk: Chunk) -> pl.DataFrame:
        # Nothing is known of such a column, so a cell of it that is no amount only rules it out as the cause.
        unknown = read_numbers(chunk, dict.fromkeys(self._unknown_fees, PLACES), [])
        return prove(broken.drop(self._unknown_fees, strict=False).with_columns(unknown), self._causes)

    def result(self, warnings: Sequence[Notice]) -> Analysis:
        warnings = [*warnings, *self._repeats.note(self._reports)]
        self._points.note(self._reports)
        for report in self._reports:
            for column in filter(c.is_unknown_fee, report.columns):
                report.notices.add("unknown_fee_column", column)
            warnings += report.notices.written()
        currencies = self._tally.currencies()
        groups = {
            currency: attribute(profiles, self._tally.traits, self._causes, currency)
            for currency, profiles in self._tally.profiles().items()
        }
        with localcontext(EXACT):
            unattributed = {
                currency: totals.difference - sum(group.amount for group in groups[currency])
                for currency, totals in currencies.items()
            }
        return Analysis(
            rows=sum(report.rows for report in self._reports),
            files=tuple(FileRead(report.name, report.rows, report.is_empty_batch) for report in self._reports),
            currencies=currencies,
            fees=self._tally.fees(),
            breaks=tuple(self._breaks),
            attribution=tuple(group for found in groups.values() for group in found),
            unattributed=unattributed,
            warnings=tuple(warnings),
        )
