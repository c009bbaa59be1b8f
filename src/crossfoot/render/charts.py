"""Charts as inline SVG, drawn on the server.

    waterfall("From gross to net", [("Gross", gross), ("Fees", fees)], ("Net", net), "USD")
    bars("Spend by category", [("Television", tv), ("Radio", radio)], "USD")
    grouped_bars("By period", ["P01", "P02"], {"Received": [a, b], "Spent": [c, d]}, "USD")

Amounts are `Decimal`s in whole units of one currency, and may be negative. Each call returns markup that a template can
print as it is: labels are escaped, every figure is in the description that a screen reader gets, and no style
attribute or script is used. Floats place the shapes, and never reach a printed figure.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal

from markupsafe import Markup

from crossfoot.render.table import Money
from crossfoot.render.text import printable

Item = tuple[str, Decimal]

_WIDTH = 760
_INK, _MUTED, _LINE = "#1c252c", "#55616b", "#dde2e6"
_SERIES = ("#2f5d7c", "#d9a441", "#7fa9c4", "#a3262a", "#5c8d6b", "#6b7780")
_TOTAL, _UP, _DOWN = "#2f5d7c", "#5c8d6b", "#b9603f"
_CHAR_WIDTH = 6.8
_ROW_HEIGHT = 26
_LABEL_CHARS_MAX = 34


def bars(title: str, items: Sequence[Item], currency: str) -> Markup:
    """One horizontal bar for each item, in the order given."""
    return _rows(
        title, [(label, Decimal(0), amount, _DOWN if amount < 0 else _TOTAL) for label, amount in items], currency
    )


def waterfall(title: str, steps: Sequence[Item], total: Item, currency: str) -> Markup:
    """The first step is the starting amount, each later one a signed change, and `total` is where they end."""
    rows, level = [], Decimal(0)
    for number, (label, amount) in enumerate(steps):
        rows.append((label, level, amount, _TOTAL if not number else _DOWN if amount < 0 else _UP))
        level += amount
    return _rows(title, [*rows, (total[0], Decimal(0), total[1], _TOTAL)], currency)


def grouped_bars(title: str, periods: Sequence[str], series: Mapping[str, Sequence[Decimal]], currency: str) -> Markup:
    """For each period, one upright bar from each of up to six series."""
    if not periods:
        return Markup()
    ticks = _ticks([amount for amounts in series.values() for amount in amounts])
    left, top, bottom = max(len(f"{tick:,f}") for tick in ticks) * _CHAR_WIDTH + 12, 34, 226
    y = _scale(ticks, bottom, top)
    shapes = []
    for tick in ticks:
        shapes += [
            _line(left, y(tick), _WIDTH, y(tick), _LINE if tick else _MUTED),
            _text(left - 8, y(tick) + 4, f"{tick:,f}", "end", _MUTED),
        ]
    slot = (_WIDTH - left) / len(periods)
    width = min(slot * 0.76 / max(len(series), 1), 44)
    labels = [_short(period, 16) for period in periods]
    every = math.ceil((max(map(len, labels)) * _CHAR_WIDTH + 6) / slot)
    said = []
    for at, period in enumerate(periods):
        middle = left + slot * (at + 0.5)
        for number, (name, amounts) in enumerate(series.items()):
            said.append(f"{period}, {name}: {Money(amounts[at], currency)}")
            high, low = sorted((y(amounts[at]), y(Decimal(0))))
            x = middle + width * (number - len(series) / 2)
            shapes.append(_box(x, high, width * 0.92, low - high, _SERIES[number], said[-1]))
        if at % every == 0:
            shapes.append(_text(middle, bottom + 18, labels[at], "middle", _MUTED))
    x = left
    for number, name in enumerate(series):
        shapes += [_box(x, 6, 11, 11, _SERIES[number], name), _text(x + 16, 16, name, "start")]
        x += len(name) * _CHAR_WIDTH + 36
    return _svg(title, currency, said, bottom + 26, shapes)


def _rows(title: str, rows: Sequence[tuple[str, Decimal, Decimal, str]], currency: str) -> Markup:
    """Each row is a label, where its bar starts, its signed length and its colour."""
    if not rows:
        return Markup()
    labels = [_short(label, _LABEL_CHARS_MAX) for label, *_ in rows]
    figures = [str(Money(amount, currency)) for _, _, amount, _ in rows]
    left = max(map(len, labels)) * _CHAR_WIDTH + 14
    right = _WIDTH - max(map(len, figures)) * _CHAR_WIDTH - 16
    x = _scale([Decimal(0), *(start + amount for _, start, amount, _ in rows)], left, right)
    height = len(rows) * _ROW_HEIGHT
    shapes, said = [], []
    for number, (label, start, amount, colour) in enumerate(rows):
        top = number * _ROW_HEIGHT
        low, high = sorted((x(start), x(start + amount)))
        said.append(f"{label}: {figures[number]}")
        shapes += [
            _line(0, top + _ROW_HEIGHT, _WIDTH, top + _ROW_HEIGHT, _LINE),
            _text(0, top + 17, labels[number], "start"),
            # A cent beside a million still gets a mark that can be seen.
            _box(low, top + 5, max(high - low, 1.5) if amount else 0, _ROW_HEIGHT - 10, colour, said[-1]),
            _text(_WIDTH, top + 17, figures[number], "end"),
        ]
    return _svg(title, currency, said, height + 1, [*shapes, _line(x(Decimal(0)), 0, x(Decimal(0)), height, _MUTED)])


def _scale(values: Sequence[Decimal], start: float, end: float) -> Callable[[Decimal], float]:
    low, span = min(values), max(values) - min(values)
    return lambda value: start + (end - start) * float((value - low) / (span or 1))


def _ticks(values: Sequence[Decimal]) -> list[Decimal]:
    """Round figures that take in zero and every value."""
    low, high = min([Decimal(0), *values]), max([Decimal(0), *values])
    rough = (high - low) / 5 or Decimal(1)
    step = next(step for lead in (1, 2, 5, 10) if (step := Decimal(lead).scaleb(rough.adjusted())) >= rough)
    return [step * number or Decimal(0) for number in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _short(label: str, chars_max: int) -> str:
    return label if len(label) <= chars_max else f"{label[: chars_max - 1]}…"


def _text(x: float, y: float, text: str, anchor: str, colour: str = _INK) -> Markup:
    shape = Markup('<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}">{}</text>')
    return shape.format(x, y, anchor, colour, printable(text))


def _line(x1: float, y1: float, x2: float, y2: float, colour: str) -> Markup:
    return Markup('<line x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}" stroke="{}"/>').format(x1, y1, x2, y2, colour)


def _box(x: float, y: float, width: float, height: float, colour: str, tip: str) -> Markup:
    shape = Markup('<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"><title>{}</title></rect>')
    return shape.format(x, y, width, height, colour, printable(tip))


def _svg(title: str, currency: str, said: Iterable[str], height: int, shapes: Iterable[Markup]) -> Markup:
    frame = Markup(
        '<svg class="chart" xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} {}" role="img" font-size="12">'
        "<title>{}</title><desc>In {}. {}.</desc>{}</svg>"
    )
    return frame.format(_WIDTH, height, printable(title), currency, printable("; ".join(said)), Markup().join(shapes))
