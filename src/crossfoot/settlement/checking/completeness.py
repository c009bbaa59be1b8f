"""Reasons to doubt that the reports are all there, there once, and understood."""

import re
from collections.abc import Iterable, Iterator, Sequence

import polars as pl

from crossfoot.render.text import count
from crossfoot.settlement import columns as c
from crossfoot.settlement.checking.columnar import FOREIGN, NET_ONLY, cleaned
from crossfoot.settlement.gates import own_name
from crossfoot.settlement.notices import Notices
from crossfoot.settlement.reading.report import LINE, Chunk, Report
from crossfoot.settlement.result import Notice
from crossfoot.settlement.units import PLACES

# Rows that agree in all of these are one transaction, whether they came as CSV or as a workbook.
IDENTITY = (
    *(c.BATCH, c.TYPE, *c.IDS, *c.TIMES, "referenceMerchantId", "referenceStoreId", c.METHOD),
    *(c.ORDER, c.NET, c.CURRENCY),
)

_PART = re.compile(r"(?P<batch>.+)_(?P<part>\d{3})\.\w+")
_ANTOM_BATCH = re.compile(r"^settlementitems_|_\d{12,}$", re.IGNORECASE)


class Repeats:
    """A 64-bit fingerprint and a line number for each row: 12 bytes a row is all that grows with a report."""

    def __init__(self) -> None:
        self._seen: list[tuple[int, pl.DataFrame]] = []

    def add(self, report: int, rows: pl.DataFrame, *, padded: bool) -> None:
        # A blank adds nothing, so a layout that lacks a column agrees with one that leaves it empty.
        key = pl.lit(0, pl.UInt64)
        for seed, name in enumerate(IDENTITY):
            if name in rows and rows[name].null_count() < rows.height:
                is_text = rows[name].dtype == pl.String
                cell = pl.col(name).str.strip_chars() if is_text and padded else pl.col(name)
                key += pl.when(cell != ("" if is_text else 0)).then(cell.hash(seed)).otherwise(0)
        self._seen.append((report, rows.select(key.alias("key"), LINE)))

    def note(self, reports: Sequence[Report]) -> Iterator[Notice]:
        """Add each report's repeated rows to its notices, and yield the reports that hold nothing else."""
        if not self._seen:
            return
        keys = pl.concat(seen["key"] for _, seen in self._seen).sort()
        repeated = keys.tail(-1).filter(keys.tail(-1) == keys.head(-1))
        del keys
        if not repeated.len():
            return
        alike = pl.concat(
            seen.filter(_among(seen["key"], repeated)).with_columns(report=pl.lit(number, pl.UInt32))
            for number, seen in self._seen
        )
        later = alike.filter(~pl.col("key").is_first_distinct())
        summary = later.group_by("report", maintain_order=True).agg(pl.len(), pl.col("key", LINE).first())
        for number, rows, key, line in summary.iter_rows():
            _, first_line, first_report = alike.row(alike["key"].index_of(key) or 0)
            report, original = reports[number], reports[first_report]
            if rows == report.rows:
                message = (
                    f"Every row of this file is also in an earlier one, beginning with {original.name}. Both are "
                    "counted in the totals. Leave one out and run the analysis again."
                )
                yield Notice("duplicate_file", message, report.name)
            else:
                place = f"line {first_line}" + ("" if original is report else f" of {original.name}")
                report.notices.add("duplicate_row", place, rows=rows, line=line)


def _among(keys: pl.Series, ordered: pl.Series) -> pl.Series:
    return ordered.gather(ordered.search_sorted(keys).clip(upper_bound=ordered.len() - 1)) == keys


def note_rows(rows: pl.DataFrame, notices: Notices) -> None:
    def note(kind: str, found: pl.DataFrame) -> None:
        types = found.select(cleaned(found, c.TYPE), LINE).group_by(c.TYPE, maintain_order=True)
        for name, size, line in types.agg(pl.len(), pl.first(LINE)).iter_rows():
            notices.add(kind, name or "(blank)", rows=size, line=line)

    def of_types(frame: pl.DataFrame, kinds: Iterable[str]) -> pl.Series:
        return cleaned(frame, c.TYPE).is_in(list(kinds))

    if (unknown := rows.select(c.TYPE, LINE).filter(~rows["#is_known"])).height:
        note("unknown_type", unknown)
    if (net_only := rows.select(c.TYPE, LINE).filter(rows[NET_ONLY] & rows["#is_known"])).height:
        note("unchecked_row", net_only.filter(~of_types(net_only, (*c.SPECIAL_FEES, *c.HELD_FUNDS, c.CORRECTION))))
    for name in rows.columns:
        if name.startswith(FOREIGN) and (lines := rows[LINE].filter(rows[name])).len():
            notices.add("fee_currency", name.removeprefix(FOREIGN), rows=lines.len(), line=lines[0])


class DecimalPoints:
    """For each report, the currencies with cents in which no amount has yet shown a decimal point."""

    def __init__(self) -> None:
        self._shown: dict[tuple[int, str], bool] = {}

    def add(self, report: int, chunk: Chunk, rows: pl.DataFrame) -> None:
        has_cents = (pl.col("#unit") < 10**PLACES) & (pl.col("#net") != 0)
        for currency in rows.select(pl.col("#currency").filter(has_cents).unique()).to_series():
            if not self._shown.get((report, currency)):
                own = chunk.frame.select(name for name in c.AMOUNTS if name in chunk.frame)
                own = own.filter(rows["#currency"] == currency)
                pointed = pl.all().str.contains(chunk.mark or ".", literal=True).any()
                self._shown[report, currency] = any(own.select(pointed).row(0))

    def note(self, reports: Sequence[Report]) -> None:
        for (number, currency), shown in sorted(self._shown.items()):
            # A workbook keeps 100.00 as 100, so there only the layout that was ever in cents is doubted.
            if not shown and (not reports[number].is_workbook or c.OLDER_FEE in reports[number].columns):
                reports[number].notices.add("minor_units", currency)


def missing_parts(paths: Iterable[str]) -> Iterator[Notice]:
    """A large batch comes in parts numbered from 000. A missing last part cannot be seen from the others."""
    batches: dict[str, dict[int, str]] = {}
    for path in paths:
        if match := _PART.fullmatch(own_name(path)):
            batches.setdefault(match["batch"], {})[int(match["part"])] = path
    for batch, parts in batches.items():
        first = 0 if _ANTOM_BATCH.search(batch) else min(*parts, 1) if len(parts) > 1 else max(parts)
        if missing := [f"{part:03}" for part in range(first, max(parts)) if part not in parts]:
            listed = ", ".join(missing[:10]) + (", ..." if len(missing) > 10 else "")
            message = (
                f"This batch comes in parts, and lacks {count(len(missing), 'part')}: {listed}. Add what is missing."
            )
            yield Notice("missing_part", message, parts[max(parts)])
