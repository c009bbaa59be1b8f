"""Running a filter over reports."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import polars as pl

from crossfoot.core.errors import InputError, Problem
from crossfoot.core.files import StrPath
from crossfoot.core.limits import TABLE_CELLS_MAX
from crossfoot.settlement.checking.completeness import IDENTITY, Repeats, missing_parts
from crossfoot.settlement.queries.cells import matching, tidied
from crossfoot.settlement.queries.conditions import columns_of
from crossfoot.settlement.queries.grouping import Groups, columns_needed
from crossfoot.settlement.queries.plan import Grouping, Plan, make_plan
from crossfoot.settlement.queries.values import sort_keys
from crossfoot.settlement.reading.opening import open_reports
from crossfoot.settlement.reading.report import Chunk, Progress, Report, tracked
from crossfoot.settlement.result import Cell, Notice, QueryResult

Rows = list[dict[str, Cell]]

_GROUPS_MAX = 1_000_000


def query(
    *paths: StrPath,
    filters: Mapping[str, object] | str | None = None,
    any_name: bool = False,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> QueryResult:
    """Run a filter, a mapping or JSON text, over Settlement Detail reports. Bad input raises `InputError`."""
    reports, copies = open_reports(paths, any_name=any_name, encoding=encoding)
    plan = make_plan(filters, columns_in(reports))
    scan = Scan(reports, plan, progress)
    rows = scan.rows(TABLE_CELLS_MAX)
    warnings = (*copies, *missing_parts(map(str, paths)), *scan.warnings)
    return QueryResult(plan.select, tuple(rows), scan.matched, warnings)


def columns_in(reports: Sequence[Report]) -> list[str]:
    return list(dict.fromkeys(name for report in reports for name in report.columns))


class Scan:
    """`matched` and `warnings` describe the latest pass through the reports."""

    def __init__(self, reports: list[Report], plan: Plan, progress: Progress | None = None) -> None:
        self._reports, self._plan, self._progress = reports, plan, progress
        self.matched = 0
        self.warnings: list[Notice] = []

    def rows(self, cells_max: int | None = None) -> Rows:
        plan = self._plan
        if plan.grouping:
            groups = self._groups(plan.grouping)
            places = _ordered(plan, len(groups), lambda name: [group[name] for group in groups])
            return [{name: groups[at][name] for name in plan.select} for at in places]
        if not plan.order:
            return self._first_rows(cells_max)
        # Sorting reads only its own columns. A second pass fetches the rows that made the cut.
        names = list(dict.fromkeys(name for name, _ in plan.order))
        cells: dict[str, list[str]] = {name: [] for name in names}
        for chunk in self.chunks(names):
            for name in names:
                cells[name] += chunk.frame[name].to_list()
        places = _ordered(plan, self.matched, cells.__getitem__)
        _check_size(len(places) * len(plan.select), cells_max)
        return self._rows_at(places)

    def chunks(self, columns: Collection[str]) -> Iterator[Chunk]:
        """The rows that pass WHERE."""
        where = self._plan.where
        needed = {*columns, *IDENTITY, *(columns_of(where) if where else ())}
        self.matched, repeats = 0, Repeats()
        for number, whole in tracked(self._reports, needed, self._progress):
            chunk = tidied(whole, needed)
            repeats.add(number, chunk.frame, padded=False)
            chunk = replace(chunk, frame=chunk.frame.filter(matching(chunk, where))) if where else chunk
            self.matched += chunk.frame.height
            yield chunk
        self.warnings = list(repeats.note(self._reports))
        self.warnings += [notice for report in self._reports for notice in report.notices.written()]

    def _groups(self, grouping: Grouping) -> Rows:
        groups = Groups(grouping)
        for chunk in self.chunks(columns_needed(grouping)):
            groups.add(chunk)
            if len(groups) > _GROUPS_MAX:
                remedy = "Group by fewer columns, or narrow it with WHERE."
                raise InputError(Problem(f"The result is over the limit of {_GROUPS_MAX:,} groups.", remedy=remedy))
        return groups.rows()

    def _first_rows(self, cells_max: int | None) -> Rows:
        plan = self._plan
        rows: Rows = []
        for chunk in self.chunks(plan.select):
            kept = chunk.frame.head(min(chunk.frame.height, plan.limit - len(rows))) if plan.limit else chunk.frame
            _check_size((len(rows) + kept.height) * len(plan.select), cells_max)
            rows += kept.select(plan.select).to_dicts()
        return rows

    def _rows_at(self, places: Sequence[int]) -> Rows:
        wanted = pl.Series(sorted(places), dtype=pl.Int64)
        rows: dict[int, dict[str, Cell]] = {}
        for chunk in self.chunks(self._plan.select):
            start = self.matched - chunk.frame.height
            here = wanted.filter(wanted.is_between(start, self.matched - 1))
            rows.update(zip(here, chunk.frame.select(self._plan.select)[here - start].to_dicts(), strict=True))
        return [rows[at] for at in places]


def _ordered(plan: Plan, size: int, cells: Callable[[str], Sequence[object]]) -> list[int]:
    """The places of the result's rows, after ORDER_BY and LIMIT."""
    places = list(range(size))
    for name, descending in reversed(plan.order):
        places.sort(key=sort_keys(cells(name)).__getitem__, reverse=descending)
    return places[: plan.limit]


def _check_size(cells: int, cells_max: int | None) -> None:
    if cells_max and cells > cells_max:
        remedy = "Narrow it with WHERE, SELECT or LIMIT, or total it with GROUP_BY."
        raise InputError(Problem(f"The result is over the limit of {cells_max:,} cells.", remedy=remedy))
