"""The interval that a sales or remittance row is for."""

import calendar
import re
from datetime import date, timedelta

from crossfoot.core.errors import BadValue
from crossfoot.fund.model import Billing
from crossfoot.fund.reading.cells import Cells
from crossfoot.tables.dates import DateOrder, read_date
from crossfoot.tables.sheets import Row

Span = tuple[date, date]

_SIX_DAYS = timedelta(6)


def _month_of(day: date) -> Span:
    return day.replace(day=1), day.replace(day=calendar.monthrange(day.year, day.month)[1])


def _read_month(text: str, order: DateOrder | None) -> Span:
    """`2026-05`, `05/2026`, `May 2026`, `May-26`, or any date in the month."""
    if numbers := re.fullmatch(r"(\d{4})[-/](\d\d?)|(\d\d?)[-/.](\d{4})", text):
        text = f"{numbers[1] or numbers[4]}-{numbers[2] or numbers[3]}-01"
    elif re.fullmatch(r"[A-Za-z]+[- ]\d\d(?:\d\d)?", text):
        text = f"1-{text.replace(' ', '-')}"
    try:
        return _month_of(read_date(text, order))
    except BadValue as error:
        raise BadValue(str(error), "Write the month like 2026-05.") from None


class Intervals:
    """Reads one table's intervals. A table with no such column has one row a store, for the whole period."""

    def __init__(self, cells: Cells, period: Span, billing: Billing | None) -> None:
        self._cells, self._period, self._billing = cells, period, billing
        fields = ["week_end", "week_start", "month", "end", "start"]
        if cells.name == "sales" or (cells.name == "stores" and billing in ("week", "month")):
            fields.append("date")  # Elsewhere, a bare "Date" is the day of payment.
        self.field = next((field for field in fields if cells.has(field)), None)
        if self.field in ("start", "end") and billing not in ("week", "month"):
            cells.require("start", "end")
        elif self.field == "date" and billing is None:
            remedy = "Rename it 'Week ending' or 'Month', or state the charter's 'Billing interval'."
            cells.refuse(
                cells.header, "The date column does not say whether a row is a day, a week or a month.", remedy
            )
        days = {cells.text(row, "date") for row in cells.rows} if self.field == "date" else set()
        self._daily = len(days) > (period[1] - period[0]).days // 7 + 2

    def of(self, row: Row) -> Span | None:
        """None for a row whose interval is bad, which has then been reported."""
        span = self._stated(row)
        if span and span[1] < span[0]:
            self._cells.refuse(row, "The row's interval ends before it starts.", "Correct the dates.")
        elif span and not self._period[0] <= span[1] <= self._period[1]:
            message = (
                f"The row's interval ends on {span[1]}, outside the period {self._period[0]} to {self._period[1]}."
            )
            self._cells.refuse(
                row, message, "Move it to the period in which it ends. Use From and To for fiscal months."
            )
        else:
            return span
        return None

    def _stated(self, row: Row) -> Span | None:
        cells = self._cells
        if self.field is None:
            return self._period
        if self.field == "month":
            return cells.read(row, "month", lambda text: _read_month(text, cells.order), required=True)
        if not (day := cells.date(row, self.field, required=True)):
            return None
        if self.field == "end" and cells.has("start"):
            start = cells.date(row, "start", required=True)
            return (start, day) if start else None
        if self._daily:
            return day, day
        if self.field.startswith("week") or self._billing == "week":
            return (day, day + _SIX_DAYS) if self.field.endswith("start") else (day - _SIX_DAYS, day)
        return _month_of(day) if self._billing == "month" else self._period
