"""What a store owes for each billing interval.

Sales rows are gathered or cut into billing intervals. An interval is cut again wherever the terms change, its pieces
are charged exactly, and their sum is rounded once. Cutting a row prorates its sales by days, which is an estimate.
"""

import calendar
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import groupby
from operator import add

from crossfoot.core.money import money, percent, round_cents
from crossfoot.fund.checking.terms import ONE_DAY, Exact, InForce, Timeline
from crossfoot.fund.model import Billing, Charter, Period, Sales
from crossfoot.fund.result import Working

_WEEK = timedelta(7)
_MONTH_DAYS_MIN, _MONTH_DAYS_MAX = 28, 35  # A fiscal month has four or five weeks.


@dataclass(frozen=True, slots=True)
class Obligation:
    """An interval's working, with what it would have come to under each of the store's own departures."""

    working: Working
    on_own_base_cents: int
    at_own_rate_cents: int
    waived_cents: int
    delivery_cents: int


@dataclass(frozen=True, slots=True)
class _Interval:
    """`share` is how much of a whole billing interval it is."""

    start: date
    end: date
    rows: tuple[Sales, ...]
    share: Exact = 1


@dataclass(frozen=True, slots=True)
class _Piece:
    """A stretch of an interval under one set of terms."""

    terms: InForce
    days: int
    share: Exact
    reported: Exact
    own_base: Exact
    base: Exact
    prorated: bool


def obligations(rows: Sequence[Sales], timeline: Timeline, period: Period) -> list[Obligation]:
    if len(rows) == len(timeline) == 1 and timeline[0][1].is_plain_rate:  # The usual case has nothing to gather or cut.
        return [_obligation(_Interval(rows[0].start, rows[0].end, (rows[0],)), timeline, period.charter)]
    rows = sorted(rows, key=lambda row: row.start)
    return [_obligation(interval, timeline, period.charter) for interval in _intervals(rows, timeline, period)]


def _days(start: date, end: date) -> int:
    return (end - start).days + 1


def _stretches(timeline: Timeline, start: date, end: date) -> Iterator[tuple[date, date, InForce]]:
    for index, (first, terms) in enumerate(timeline, 1):
        last = timeline[index][0] - ONE_DAY if index < len(timeline) else date.max
        if first <= end and last >= start:
            yield max(first, start), min(last, end), terms


def _intervals(rows: Sequence[Sales], timeline: Timeline, period: Period) -> Iterator[_Interval]:
    in_force = [terms for _, _, terms in _stretches(timeline, period.start, period.end)]
    billing = next((terms.billing for terms in reversed(in_force) if terms.billing), None)
    # A plain rate is the same however a total is cut, so cutting would only add rounding.
    cuts = billing is not None and not all(terms.is_plain_rate for terms in in_force)
    for _, group in groupby(rows, lambda row: _billed_with(row, billing, period)):
        gathered = tuple(group)
        whole = _Interval(gathered[0].start, gathered[-1].end, gathered)
        yield from _cut(whole, billing, period) if cuts and len(gathered) == 1 else [whole]


def _billed_with(row: Sales, billing: Billing | None, period: Period) -> object:
    """A key shared by the rows of one billing interval."""
    days = _days(row.start, row.end)
    if billing == "period" or (billing == "month" and _days(period.start, period.end) <= _MONTH_DAYS_MAX):
        return None
    if billing == "month" and days < _MONTH_DAYS_MIN:
        return _month_of(row.end, period)
    if billing == "week" and days < 7:
        return (row.end - period.start).days // 7
    return row.start


def _month_of(day: date, period: Period) -> tuple[date, date]:
    """The calendar month. In a period of whole weeks, the few days at either edge join the month beside them."""
    fiscal = _days(period.start, period.end) % 7 == 0 and period.end - period.start > 2 * _WEEK
    inner = (period.start + _WEEK, period.end - _WEEK) if fiscal else (day, day)
    day = min(max(day, inner[0]), inner[1])
    first, last = day.replace(day=1), day.replace(day=calendar.monthrange(day.year, day.month)[1])
    if fiscal and abs(first - period.start) <= _WEEK:
        first = period.start
    if fiscal and abs(last - period.end) <= _WEEK:
        last = period.end
    return first, last


def _cut(whole: _Interval, billing: Billing | None, period: Period) -> Iterator[_Interval]:
    if billing == "period" or _days(whole.start, whole.end) <= (7 if billing == "week" else _MONTH_DAYS_MAX):
        yield whole
        return
    start = whole.start
    while start <= whole.end:
        first, last = (start, start + timedelta(6)) if billing == "week" else _month_of(start, period)
        end = min(last, whole.end)
        yield _Interval(start, end, whole.rows, Fraction(_days(start, end), _days(first, last)))
        start = end + ONE_DAY


def _delivery_added(row: Sales, charter: Charter) -> int:
    if row.basis == charter.basis:
        return 0
    return row.delivery_cents if charter.basis == "gross of delivery" else -row.delivery_cents


def _pieces(interval: _Interval, timeline: Timeline, charter: Charter) -> Iterator[_Piece]:
    length = _days(interval.start, interval.end)
    for start, end, terms in _stretches(timeline, interval.start, interval.end):
        reported: Exact = 0
        own: Exact = 0
        base: Exact = 0
        prorated = False
        for row in interval.rows:
            days, row_days = _days(max(start, row.start), min(end, row.end)), _days(row.start, row.end)
            if days > 0:
                part = 1 if days == row_days else Fraction(days, row_days)
                row_base = row.reported_cents + sum(cents for _, cents in row.base_columns)
                reported += row.reported_cents * part
                own += row_base * part
                base += (row_base + _delivery_added(row, charter)) * part
                prorated |= days < row_days
        days = _days(start, end)
        share = interval.share * (1 if days == length else Fraction(days, length))
        yield _Piece(terms, days, share, reported, own, base, prorated)


def _at_rate(terms: InForce, applied: Decimal | None) -> InForce:
    return terms if applied is None or terms.rate in (None, applied) else replace(terms, rate=applied)


def _obligation(interval: _Interval, timeline: Timeline, charter: Charter) -> Obligation:
    def rounded(amounts: Iterator[Exact]) -> int:
        return round_cents(reduce(add, amounts), charter.rounding)

    pieces = list(_pieces(interval, timeline, charter))
    applied_rates = {row.applied_rate for row in interval.rows}
    applied = applied_rates.pop() if len(applied_rates) == 1 else None
    rates = {piece.terms.rate for piece in pieces}
    required = on_own_base = rounded(p.terms.charge(p.base, p.share) for p in pieces)
    if any(piece.own_base != piece.base for piece in pieces):
        on_own_base = rounded(p.terms.charge(p.own_base, p.share) for p in pieces)
    at_own_rate = on_own_base
    if applied is not None and rates != {applied}:
        at_own_rate = rounded(_at_rate(p.terms, applied).charge(p.own_base, p.share) for p in pieces)
    waived = 0
    if any(piece.terms.waived for piece in pieces):
        waived = rounded(replace(p.terms, waived=False).charge(p.base, p.share) for p in pieces) - required
    estimate = any(p.prorated and p.terms.flat_cents is None and not p.terms.waived for p in pieces)
    working = Working(
        interval.start,
        interval.end,
        round(sum(piece.reported for piece in pieces)),
        round(sum(piece.base for piece in pieces)),
        rates.pop() if len(rates) == 1 else None,
        applied,
        required,
        estimate,
        _arithmetic(interval, pieces, required, estimate, charter),
        interval.rows[0].evidence,
    )
    return Obligation(working, on_own_base, at_own_rate, waived, round(sum(p.base - p.own_base for p in pieces)))


def _arithmetic(interval: _Interval, pieces: list[_Piece], required: int, estimate: bool, charter: Charter) -> str:
    if all(piece.terms.waived for piece in pieces):
        return "Inside its opening waiver, so nothing is required"
    if len(pieces) > 1:
        text = " + ".join(f"{_fee_text(p, _amount(p.base, charter), charter)} for {p.days} days" for p in pieces)
    else:
        text = _fee_text(pieces[0], _base_text(interval, pieces[0], charter), charter)
    return f"{text} = {_amount(required, charter)}" + (" (estimate: sales prorated by days)" if estimate else "")


def _amount(cents: Exact, charter: Charter) -> str:
    return money(round(cents), charter.currency)


def _base_text(interval: _Interval, piece: _Piece, charter: Charter) -> str:
    row = interval.rows[0]
    steps = [step for step in (*row.base_columns, ("delivery", _delivery_added(row, charter))) if step[1]]
    if len(interval.rows) > 1 or piece.prorated or not steps:
        return _amount(piece.base, charter)
    added = (f"{'+' if cents > 0 else '-'} {_amount(abs(cents), charter)} {name.lower()}" for name, cents in steps)
    return f"({_amount(row.reported_cents, charter)} {' '.join(added)})"


def _fee_text(piece: _Piece, base: str, charter: Charter) -> str:
    terms = piece.terms
    if terms.waived:
        return "waived"
    if terms.rate is not None:
        text = f"{base} × {percent(terms.rate)}"
    elif terms.tiers:
        text = " + ".join(
            f"{_amount(a, charter)} × {percent(rate)}" for a, rate in terms.slices(piece.base, piece.share)
        )
    else:
        text = f"flat fee {_amount(terms.before_limits(0, piece.share), charter)}"
    if terms.minimum_cents is None and terms.maximum_cents is None:
        return text
    fee, limited = terms.before_limits(piece.base, piece.share), terms.charge(piece.base, piece.share)
    limit = "raised to the minimum" if limited > fee else "held to the maximum"
    return text if limited == fee else f"({text}, {limit} {_amount(limited, charter)})"
