"""A period kept as tables: files in a folder, or the sheets of one workbook."""

import re
from pathlib import Path

from crossfoot.core.errors import InputError
from crossfoot.core.files import File, read_file
from crossfoot.fund.model import Note
from crossfoot.fund.reading.papers import Entry, Papers
from crossfoot.fund.reading.vocabulary import CHARTER, PANELS, TABLES
from crossfoot.tables.headings import fold
from crossfoot.tables.sheets import Sheet, read_sheets

COMMON = "common"
"""A folder of this name beside the periods holds the tables that they all share."""

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm")
_SHAREABLE = ("charter", "terms", "roster", "accounts", "columns", "bank")


def listing(folder: Path) -> list[Path]:
    """A folder's entries, without hidden files and a spreadsheet's lock files."""
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$")))


def table_named(name: str) -> str | None:
    """The table that a file or sheet holds, by its whole name or by one word of it, as in `Stores Q2`."""
    named = {TABLES.field(word) for word in re.findall(r"[A-Za-z]+", name)} - {None}
    return TABLES.field(name) or ("bank" if "bank" in named else named.pop() if len(named) == 1 else None)


def read_folder(folder: Path) -> Papers:
    papers = Papers(folder.resolve().name, str(folder))
    for path in listing(folder):
        _add_file(path, papers, common=False)
    return _with_common(folder, papers)


def read_workbook(file: File) -> Papers:
    papers = Papers(Path(file.name).stem, file.name, inputs=[file.input])
    for sheet in read_sheets(file):
        table = table_named(sheet.name)
        if table and table != "bank":
            _add_sheet(table, sheet, papers, common=False)
        elif sheet.rows:
            _pass_over(sheet, papers)
    return _with_common(Path(file.name), papers)


def _with_common(period: Path, papers: Papers) -> Papers:
    common = (period if period.name not in ("", "..") else period.resolve()).parent / COMMON
    if common.is_dir():
        for path in listing(common):
            _add_file(path, papers, common=True)
    return papers


def _add_file(path: Path, papers: Papers, *, common: bool) -> None:
    table = table_named(path.stem)
    suffix = path.suffix.lower()
    if table == "bank" and suffix != ".pdf":
        papers.statements += [str(file) for file in (listing(path) if path.is_dir() else [path])]
    elif not table or suffix not in (*TABLE_SUFFIXES, ".txt", ".md") or (common and table not in _SHAREABLE):
        papers.assumptions.append(f"The file {path.name} is not one of the period's tables, and was not read.")
    else:
        try:
            _add_table(table, read_file(path), papers, common=common)
        except InputError as error:
            papers.problems += error.problems


def _add_table(table: str, file: File, papers: Papers, *, common: bool) -> None:
    papers.inputs.append(file.input)
    if table == "notes" and not file.name.lower().endswith(TABLE_SUFFIXES):
        papers.add_case_notes(list(file.lines()))
        return
    sheets = read_sheets(file) or [Sheet(file.name, "", ())]
    wanted = max(sheets, key=lambda sheet: (table_named(sheet.name) == table, sum(len(r.cells) for r in sheet.rows)))
    for sheet in sheets:
        if sheet is wanted or table == "notes":
            _add_sheet(table, sheet, papers, common=common)
        elif sheet.rows:
            _pass_over(sheet, papers)


def _pass_over(sheet: Sheet, papers: Papers) -> None:
    papers.assumptions.append(f"The sheet '{sheet.name}' of {Path(sheet.file).name} was not read as a table.")


def _add_sheet(table: str, sheet: Sheet, papers: Papers, *, common: bool) -> None:
    if table == "notes":
        for row in sheet.rows:
            cells = [cell for cell in row.cells if cell]
            if row is not sheet.rows[0] or not any(PANELS.field(c) == "notes" or fold(c) == "note" for c in cells):
                papers.add_note(Note(", ".join(cells), row.evidence))
        return
    earlier = papers.sheets.setdefault(table, [])
    if earlier and not common:
        names = " and ".join(each.name or Path(each.file).name for each in (earlier[0], sheet))
        papers.lacks(f"There are two {table} tables: {names}.", "Keep one, and move or rename the other.")
        return
    earlier.append(sheet)
    if table == "charter":
        _add_entries(sheet, papers, common=common)


def _add_entries(sheet: Sheet, papers: Papers, *, common: bool) -> None:
    """A charter runs down the sheet, a term and its value on each row, or across it in two rows."""
    for labels, values in zip(sheet.rows, sheet.rows[1:2], strict=False):
        if sum(bool(CHARTER.field(cell)) for cell in labels.cells) > 3 and len(sheet.rows) == 2:
            across = enumerate(labels.cells)
            papers.entries += [Entry(label, values.cell(i), values.evidence, common) for i, label in across if label]
            return
    widest = max((len(row.cells) for row in sheet.rows), default=0)
    terms = max(range(widest), key=lambda i: sum(bool(CHARTER.field(row.cell(i))) for row in sheet.rows), default=0)
    first = next((i for i, row in enumerate(sheet.rows) if CHARTER.field(row.cell(terms))), len(sheet.rows))
    header = sheet.rows[first - 1].cells if first else ()
    has_header = sum(map(bool, header)) > 1 and not any(character.isdigit() for character in "".join(header))
    value = next((i for i, cell in enumerate(header) if fold(cell) == "value"), terms + 1)
    for row in sheet.rows[:first]:
        if row.cell(terms) and any(map(str.isdigit, row.cell(value))):
            papers.entries.append(Entry(row.cell(terms), row.cell(value), row.evidence, common))
    for row in sheet.rows[first:]:
        # Cells past the headed columns are the rest of a value whose commas were not put in quotes.
        rest = [cell for cell in row.cells[max(len(header) if has_header else 0, value + 1) :] if cell]
        text = ",".join([row.cell(value), *rest]) if rest and not sheet.name else row.cell(value)
        if any(map(str.isalnum, row.cell(terms) + text)):
            papers.entries.append(Entry(row.cell(terms), text, row.evidence, common))
