"""Business days, and which days a set of statements shows."""

from collections.abc import Sequence
from datetime import date, timedelta
from functools import lru_cache

from crossfoot.bank.model import Span, Statement

CLEARING_DAYS = 5
"""The business days that a payment may take to reach the statement."""

_MONTH_END_GAP_DAYS = 4


@lru_cache(maxsize=8192)
def business_days_on(day: date, count: int) -> date:
    """The day `count` Mondays to Fridays later, or earlier if it is negative."""
    step = timedelta(1 if count > 0 else -1)
    for _ in range(abs(count)):
        day += step
        while day.weekday() > 4:
            day += step
    return day


class Coverage:
    """The unbroken runs of days that the statements show."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        spans = [(span, index) for index, statement in enumerate(statements) for span in statement.spans]
        self.runs: list[tuple[date, date]] = []
        self._partial = [span for span, _ in spans if not span.complete]
        last: tuple[Span, int] | None = None
        for span, index in sorted(spans, key=lambda pair: (pair[0].start, pair[0].end)):
            if last and _follows(last[0], span, last[1] == index, statements[index].format in ("csv", "xlsx")):
                self.runs[-1] = self.runs[-1][0], max(self.runs[-1][1], span.end)
            else:
                self.runs.append((span.start, span.end))
            if not last or span.end >= last[0].end:
                last = span, index

    def shows(self, start: date, end: date) -> bool:
        if any(span.start <= end and start <= span.end for span in self._partial):
            return False
        return any(first <= start and end <= last for first, last in self.runs)

    def __str__(self) -> str:
        runs = ", ".join(f"{first} to {last}" for first, last in self.runs[:6]) + (", ..." if self.runs[6:] else "")
        partial = ", with totals in place of entries on some days" if self._partial else ""
        return f"The statements show {runs}{partial}." if runs else "No statement shows the fund's account."


def _follows(before: Span, after: Span, same_file: bool, is_table: bool) -> bool:
    """Whether nothing can have been booked between two spans."""
    if after.start <= business_days_on(before.end, 1):
        return True
    if before.closing_cents is not None and after.opening_cents is not None:
        return before.closing_cents == after.opening_cents
    # A table's dates are those of its first and last entries, so monthly exports leave a few quiet days between them.
    turns_month = before.end.month != after.start.month
    return same_file or (is_table and turns_month and after.start <= business_days_on(before.end, _MONTH_END_GAP_DAYS))
