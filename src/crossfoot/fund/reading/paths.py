"""Which periods a list of paths names."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from crossfoot.core.errors import InputError, Problem
from crossfoot.core.files import StrPath
from crossfoot.fund.reading.folder import COMMON, OTHER_SPREADSHEETS, TABLE_SUFFIXES, listing, table_named
from crossfoot.fund.reading.vocabulary import TABLES

_DEPTH_MAX = 6
# A file that may be a period but cannot be read is reported, never passed over.
_PERIOD_SUFFIXES = (".txt", ".xlsx", ".xlsm", "", *OTHER_SPREADSHEETS)
_NOT_PERIODS = ("readme", "license", "register", "bank")
_OWN_TABLES = ("charter", "stores", "sales", "remittances", "spend")


def find_periods(paths: Iterable[StrPath]) -> list[Path]:
    """A path is a period or a folder of periods. The same period named twice counts once."""
    found: dict[Path, Path] = {}
    for path in map(Path, paths):
        try:
            periods = list(_within(path, _DEPTH_MAX)) if path.is_dir() else [path]
        except OSError as error:
            raise InputError(Problem(f"Cannot read it: {error.strerror}.", str(error.filename))) from None
        if not periods:
            remedy = "A period is a .txt pack, an .xlsx workbook, or a folder with charter, stores and spend tables."
            raise InputError(Problem("This folder holds no period.", str(path), remedy=remedy))
        for period in periods:
            found.setdefault(period.resolve(), period)
    return list(found.values())


def _is_own_table(path: Path) -> bool:
    """A workbook or text file counts only by its whole name, since `Q2 sales.xlsx` may be a period itself."""
    suffix = path.suffix.lower()
    named = table_named if suffix in (".csv", ".tsv") else TABLES.field
    return suffix in (*TABLE_SUFFIXES, ".txt", *OTHER_SPREADSHEETS) and named(path.stem) in _OWN_TABLES


def _within(folder: Path, depth: int) -> Iterator[Path]:
    entries = listing(folder)
    if any(map(_is_own_table, entries)):
        yield folder
        return
    for path in entries:
        if path.is_dir():
            if not depth:
                raise InputError(Problem(f"Folders are nested past the limit of {_DEPTH_MAX}.", str(path)))
            if path.name != COMMON:
                yield from _within(path, depth - 1)
        elif path.suffix.lower() in _PERIOD_SUFFIXES and path.stem.casefold() not in _NOT_PERIODS:
            yield path
