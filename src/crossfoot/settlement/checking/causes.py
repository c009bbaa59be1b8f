"""Known mistakes, each tested on a break by recomputing its net as the mistake would have."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from crossfoot.settlement import columns as c
from crossfoot.settlement.checking.columnar import DIFFERENCE, FEES, GROSS, NET, converted, whole
from crossfoot.settlement.units import PLACES

PROVED = "#proved"
UNKNOWN_FEES_MAX = 32  # With the known causes, as many as fit the bits of one 128-bit integer.

_INVERTED = "#inverted"


@dataclass(frozen=True, slots=True)
class Cause:
    """`effect` is the difference that the mistake would make to a row. `column` is the one that it concerns."""

    name: str
    article: str
    effect: pl.Expr
    column: str | None = None


def known_causes(unknown_fees: Sequence[str]) -> list[Cause]:
    """Where two causes fit the same rows, the earlier is the plainer way to say it."""
    return [*(cause for column in c.FEES for cause in _fee_causes(column)), *_row_causes(unknown_fees)]


def _fee_causes(column: str | None) -> Iterator[Cause]:
    fee, name = pl.col(column or FEES), column or "every fee"
    yield Cause(f"{name} left out of the net", "fee-left-out", fee * -1, column)
    yield Cause(f"{name} taken twice", "fee-taken-twice", fee, column)
    yield Cause(f"sign flipped on {name}", "flipped-sign", fee * -2, column)


def _row_causes(unknown_fees: Sequence[str]) -> Iterator[Cause]:
    gross, fees, net, difference = pl.col(GROSS), pl.col(FEES), pl.col(NET), pl.col(DIFFERENCE)
    expected, hundred = net - difference, whole(10**PLACES) // pl.col("#unit")
    yield from _fee_causes(None)
    for column in unknown_fees:
        yield Cause(f"{column} is in the net but is not a known fee", "unknown-fee", pl.col(column), column)
    yield Cause("sign flipped on the net", "flipped-sign", expected * -2, c.NET)
    yield Cause("sign flipped on the order amount", "flipped-sign", gross * -2, c.ORDER)
    yield Cause("inverted rate", "inverted-rate", pl.col(_INVERTED) - gross, c.RATE)
    unconverted = pl.when(pl.col("#multiplies") | pl.col("#divides")).then(pl.col(c.ORDER) - gross)
    yield Cause("order amount not converted", "currency-conversion", unconverted, c.ORDER)
    yield Cause("net in minor units", "minor-units", expected * (hundred - 1), c.NET)
    for name, concerned, part in (
        ("order amount", c.ORDER, gross),
        ("fees", None, fees),
        ("order amount and fees", None, gross + fees),
    ):
        effect = pl.when(part % hundred == 0).then(part // hundred - part)
        yield Cause(f"{name} in minor units", "minor-units", effect, concerned)


def prove(breaks: pl.DataFrame, causes: Sequence[Cause]) -> pl.DataFrame:
    """Add `PROVED`, in which bit n is set where cause n reproduces the row's difference exactly."""
    breaks = breaks.with_columns(converted(breaks, pl.col(c.ORDER), inverted=True).alias(_INVERTED))
    # With no gross of our own there is nothing to recompute.
    testable = (pl.col(DIFFERENCE) != 0) & pl.col("#computed").is_not_null()
    bits = [
        pl.when(cause.effect == pl.col(DIFFERENCE)).then(whole(1 << number)).otherwise(whole(0))
        for number, cause in enumerate(causes)
        if all(name in breaks for name in cause.effect.meta.root_names())
    ]
    return breaks.with_columns(pl.when(testable).then(pl.sum_horizontal(bits)).otherwise(whole(0)).alias(PROVED))


def fitting(proved: int, causes: Sequence[Cause]) -> list[Cause]:
    """The causes that a set of bits stands for. Of a row's only fee, "every fee" says nothing more."""
    found = [cause for number, cause in enumerate(causes) if proved >> number & 1]
    return [cause for cause in found if cause.column] or found


def either(causes: Sequence[Cause]) -> str | None:
    """Two fees of one size fit equally well, and then neither is singled out."""
    return ", or ".join(cause.name for cause in causes) or None
