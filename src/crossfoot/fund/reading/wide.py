"""A sales or remittances table with one column for each week or month, turned into one row for each."""

import re

from crossfoot.fund.reading.intervals import MONTH
from crossfoot.tables.dates import DATE_PATTERN
from crossfoot.tables.headings import Vocabulary, find_table
from crossfoot.tables.sheets import Row, Sheet

_WEEK = re.compile(rf"(?:w/?e|week end(?:ing|ed)?)?[ :]*({DATE_PATTERN})", re.IGNORECASE)


def lengthen(sheet: Sheet, vocabulary: Vocabulary) -> Sheet:
    """The sheet itself unless its headings are dates. Rows come interval by interval, so totals stay under theirs."""
    table = find_table(sheet, vocabulary)
    if table is None:
        return sheet
    headings = table.header.cells
    dated = {
        i: found[1] for i, text in enumerate(headings) if (found := _WEEK.fullmatch(text) or MONTH.fullmatch(text))
    }
    if len(dated) < 2:
        return sheet
    # A spreadsheet keeps a month as its first day, and weeks are never all on the first.
    monthly = all(MONTH.fullmatch(text) or re.fullmatch(r"\d{4}-\d\d-01", text) for text in dated.values())
    kept = [i for i in range(max(len(row.cells) for row in sheet.rows)) if i not in dated]
    names = (re.sub(r"(?i)^total\b.*", "Row total", table.header.cell(i)) for i in kept)
    rows = [*table.titles, Row((*names, "Month" if monthly else "Week ending", "Amount"), table.header.evidence)]
    for column, when in dated.items():
        rows += [Row((*map(r.cell, kept), when, r.cell(column)), r.evidence) for r in table.rows if r.cell(column)]
    first = next(iter(dated.values()))
    for row in table.rows:
        if not any(map(row.cell, dated)):  # A remark is passed on whole, and a store with no figure is refused.
            is_remark = sum(map(bool, row.cells)) == 1 and " " in "".join(row.cells)
            rows.append(row if is_remark else Row((*map(row.cell, kept), first, ""), row.evidence))
    return Sheet(sheet.file, sheet.name, tuple(rows))
