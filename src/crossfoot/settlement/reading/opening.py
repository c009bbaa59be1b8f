"""Putting files through the gates, and finding each one's header."""

import codecs
import filecmp
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path

from crossfoot.core.errors import InputError, Problem
from crossfoot.core.files import StrPath
from crossfoot.core.limits import TABLE_COLUMNS_MAX
from crossfoot.settlement import columns as c
from crossfoot.settlement.gates import ReportTypeError, check_header, check_name, core_count, has_sftp_name
from crossfoot.settlement.reading.pieces import read_blocks, read_pieces, split_line
from crossfoot.settlement.reading.report import Report
from crossfoot.settlement.result import Notice

_TITLE_ROWS_MAX = 50
_HEAD_BYTES = 256 * 1024
_DELIMITERS = ",;\t|"
_PLAINLY_A_HEADER = 6


def open_reports(
    paths: Sequence[StrPath], *, any_name: bool = False, sftp_names: bool = False, encoding: str | None = None
) -> tuple[list[Report], list[Notice]]:
    """Every file is gated before any is analysed. A byte-for-byte copy is read once, with a warning."""
    if not paths:
        raise InputError("Name at least one Settlement Detail report.")
    if not all(isinstance(path, str | PathLike) for path in paths):
        raise InputError("Each report must be given as one file's path. Unpack a list of them, as in analyze(*paths).")
    _check_encoding(encoding)
    reports: list[Report] = []
    copies, refusals = [], []
    by_size: dict[int, list[str]] = {}
    for path in map(str, paths):
        try:
            opened = _open_file(path, any_name=any_name or (sftp_names and has_sftp_name(path)), encoding=encoding)
        except ReportTypeError as refusal:
            refusals.append(refusal)
            continue
        alike = by_size.setdefault(opened[0].size, [])
        original = next((other for other in alike if filecmp.cmp(other, path, shallow=False)), None)
        # The reports of two days without a payout are the same bytes, and neither is a copy.
        if original and (original == path or opened[0].has_rows()):
            copies.append(Notice("duplicate_file", f"This is the same file as {original}, and is counted once.", path))
        else:
            alike.append(path)
            reports += opened
    if refusals:
        refusals[0].problems = tuple(problem for refusal in refusals for problem in refusal.problems)
        raise refusals[0]
    return reports, copies


def _open_file(path: str, *, any_name: bool, encoding: str | None) -> list[Report]:
    """One report, or one for each sheet of a workbook that has a report's header."""
    check_name(path, any_name=any_name)
    try:
        size = Path(path).stat().st_size
        if not Path(path).is_file():
            raise InputError("This is not a file. Name the reports themselves.")
        with Path(path).open("rb") as stream:
            is_workbook = stream.read(4) == b"PK\x03\x04"
        return _open_workbook(path, size) if is_workbook else [_open_csv(path, size, encoding)]
    except OSError as error:
        raise ReportTypeError(f"Cannot read it: {error.strerror}. Check the file's name and folder.", path) from None
    except ReportTypeError:
        raise
    except InputError as error:
        problem = error.problems[0]
        raise ReportTypeError(f"{problem.message} {problem.remedy or ''}".strip(), path) from None


def _check_encoding(encoding: str | None) -> None:
    try:
        if encoding is not None:
            "".encode(encoding)
            codecs.getincrementaldecoder(encoding)
    except (LookupError, ValueError):
        remedy = "Use a name such as utf-8, gbk, cp1252 or utf-16."
        raise InputError(Problem(f"'{encoding}' is not a text encoding.", remedy=remedy)) from None


def _open_csv(path: str, size: int, encoding: str | None) -> Report:
    head, _ = next(read_blocks(path, encoding, _HEAD_BYTES), (b"", 1))
    if not head.strip():
        raise InputError("The file is empty, without even a header. Download the report again.")
    line, headings, delimiter = _header(
        (number, split_line(text, delimiter), delimiter)
        for number, text in enumerate(head.decode().split("\n", _TITLE_ROWS_MAX)[:_TITLE_ROWS_MAX], 1)
        for delimiter in _DELIMITERS
    )
    pieces = partial(read_pieces, path, encoding, delimiter, line)
    return Report(path, path, size, check_header(headings, path), delimiter, pieces)


def _header(candidates: Iterator[tuple[int, Sequence[str], str]]) -> tuple[int, Sequence[str], str]:
    """The first row that is plainly a header, else the one most like it. Knowing the header settles the delimiter."""
    best: tuple[int, Sequence[str], str] = (1, (), ",")
    most = 0
    for candidate in candidates:
        if len(candidate[1]) > TABLE_COLUMNS_MAX:
            raise InputError(f"The table is over the limit of {TABLE_COLUMNS_MAX:,} columns.")
        if (count := core_count(candidate[1])) > most:
            best, most = candidate, count
        if most >= _PLAINLY_A_HEADER:
            break
    return best


def _open_workbook(path: str, size: int) -> list[Report]:
    from crossfoot.settlement.reading.workbook import parse_pieces, read_tabs, to_pieces

    reports, refusals = {}, []
    for tab in read_tabs(path):
        _, headings, _ = _header((line, cells, ",") for line, cells in islice(tab.rows, _TITLE_ROWS_MAX))
        try:
            columns = check_header(headings, path)
        except ReportTypeError as refusal:
            refusals.append((core_count(headings), refusal))
            continue
        report = Report(path, path, size, columns, ",", partial(parse_pieces, to_pieces(tab.rows)), is_workbook=True)
        report.rounded_ids = {
            columns[at]: line for at, line in tab.rounded.items() if columns[at:] and columns[at] in (c.BATCH, *c.IDS)
        }
        reports[tab.name] = report
    closest = max(refusals, key=lambda refused: refused[0], default=None)
    # A summary or a pivot table beside the detail is passed over, but not a sheet of transactions that was refused.
    if closest and (not reports or closest[0] > _PLAINLY_A_HEADER):
        raise closest[1]
    if not reports:
        raise InputError("The workbook is empty. Download the report again.")
    if len(reports) > 1:
        for name, report in reports.items():
            report.name = f"{path}[{name}]"
    return list(reports.values())
