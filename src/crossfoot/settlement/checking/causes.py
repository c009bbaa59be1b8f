"""Known mistakes, each tested on a break by recomputing its net as the mistake would have."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from crossfoot.settlement import columns as c
from crossfoot.settlement.checking.columnar import DIFFERENCE, FEES, GROSS, NET, converted, per_major_unit, whole
from crossfoot.settlement.units import PLACES

PROVED = "#proved"
UNKNOWN_FEES_MAX = 20  # With the known causes, as many as fit the bits of one 128-bit integer.

_INVERTED, _RESCALED, _PER_UNIT = "#inverted", "#rescaled", "#per unit"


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
    yield Cause(f"{name} in minor units", "minor-units", _in_minor_units(fee), column)


def _in_minor_units(amount: pl.Expr) -> pl.Expr:
    """The row's own difference, if dividing `amount` would leave it. Multiplying back is far quicker than dividing."""
    return pl.when((amount + pl.col(DIFFERENCE)) * pl.col(_PER_UNIT) == amount).then(DIFFERENCE)


def _row_causes(unknown_fees: Sequence[str]) -> Iterator[Cause]:
    gross, fees, net, difference = pl.col(GROSS), pl.col(FEES), pl.col(NET), pl.col(DIFFERENCE)
    expected, per_unit = net - difference, pl.col(_PER_UNIT)
    yield from _fee_causes(None)
    for column in unknown_fees:
        yield Cause(f"{column} is in the net but is not a known fee", "unknown-fee", pl.col(column), column)
    yield Cause("sign flipped on the net", "flipped-sign", expected * -2, c.NET)
    yield Cause("sign flipped on the order amount", "flipped-sign", gross * -2, c.ORDER)
    yield Cause("inverted rate", "inverted-rate", pl.col(_INVERTED) - gross, c.RATE)
    unconverted = pl.when(pl.col("#multiplies") | pl.col("#divides")).then(pl.col(c.ORDER) - gross)
    yield Cause("order amount not converted", "currency-conversion", unconverted, c.ORDER)
    yield Cause("net in minor units", "minor-units", expected * (per_unit - 1), c.NET)
    yield Cause("order amount in minor units", "minor-units", pl.col(_RESCALED) - gross, c.ORDER)
    yield Cause("order amount and fees in minor units", "minor-units", _in_minor_units(gross + fees))
    yield Cause("fees taken from the net in minor units", "minor-units", fees * (per_unit - 1))
    no_cents = pl.when(per_unit == 1).then(expected * 99)
    yield Cause("net in minor units, as if the currency had cents", "minor-units", no_cents, c.NET)


def prove(breaks: pl.DataFrame, causes: Sequence[Cause]) -> pl.DataFrame:
    """Add `PROVED`, in which bit n is set where cause n reproduces the row's difference exactly."""
    # An order is in the minor units of its own currency, which need not be the settlement currency's.
    order, per_unit = pl.col(c.ORDER), per_major_unit(breaks, c.ORDER)
    breaks = breaks.with_columns(
        converted(breaks, order, inverted=True).alias(_INVERTED),
        pl.when(order % per_unit == 0).then(converted(breaks, order // per_unit)).alias(_RESCALED),
        (whole(10**PLACES) // pl.col("#unit")).alias(_PER_UNIT),
    )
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
