"""`rules.check_row` for a whole chunk at once, in 128-bit integers."""

from functools import cache

import polars as pl

from crossfoot.core.errors import BadValue, Problem
from crossfoot.core.money import minor_units
from crossfoot.settlement import columns as c
from crossfoot.settlement.reading.amounts import read_numbers
from crossfoot.settlement.reading.report import Chunk
from crossfoot.settlement.rules import STAND_INS, Fault, Terms, convert, terms_of
from crossfoot.settlement.units import PLACES, RATE_PLACES, UNITS_LIMIT, clean

GROSS, FEES, SPECIAL, OTHER, DIFFERENCE, NET = "#gross", "#fees", "#special", "#other", "#difference", "#net"
FAULT, MODEL, NET_ONLY = "#fault", "#model", "#net only"
FOREIGN = "#foreign "

_CODES = (c.TYPE, c.CURRENCY, c.ORDER_CURRENCY, c.STATED_CURRENCY, c.PAIR)
_TERMS_SCHEMA = dict.fromkeys(Terms._fields, pl.Boolean) | {
    "currency": pl.String,
    "unit": pl.Int128,
    "pair_fault": pl.UInt8,
}
_MINOR_PLACES = 4  # No currency has more decimals, so an amount with this many can be divided exactly.
_PRODUCT_MAX = 1e37  # Beyond it a 128-bit product may wrap around, which polars does not report.


@cache
def whole(number: int) -> pl.Expr:
    return pl.lit(number, dtype=pl.Int128)


def check_chunk(chunk: Chunk, tolerance: int, problems: list[Problem], *, in_minor_units: bool) -> pl.DataFrame | None:
    """The chunk with its amounts as integers, and each row's terms, parts and fault. None if it has problems.

    Of the fee columns only those that hold something are kept.
    """
    places = dict.fromkeys(c.AMOUNTS, _MINOR_PLACES if in_minor_units else PLACES) | {c.RATE: RATE_PLACES}
    before = len(problems)
    numbers = read_numbers(chunk, places, problems)
    frame = _with_currencies(chunk.frame, numbers)
    terms = _terms(chunk, frame, problems)
    if terms is None or len(problems) > before:
        return None
    fees = [column for column in c.FEES if column in numbers]
    blank = [name for name in (c.ORDER, c.STATED, c.NET, c.RATE) if name not in numbers]
    frame = frame.drop(places, strict=False).hstack(numbers).hstack(terms)
    frame = frame.with_columns(pl.lit(None, pl.Int128).alias(name) for name in blank)
    if in_minor_units:
        amounts = (name for name in numbers.columns if name != c.RATE)
        scale = 10 ** (PLACES - _MINOR_PLACES)
        frame = frame.with_columns(pl.col(name) * scale // per_major_unit(frame, name) for name in amounts)
    frame = _without_foreign_fees(chunk, frame, fees, problems)
    return None if len(problems) > before else _check(frame, fees, tolerance)


def cleaned(frame: pl.DataFrame, column: str) -> pl.Series:
    """`units.clean` for a column of codes."""
    if column not in frame:
        return pl.repeat("", frame.height, eager=True).alias(column)
    codes = frame[column].fill_null("")
    changes = {code: clean(code) for code in codes.unique() if code != clean(code)}
    return codes.replace(changes) if changes else codes


def _with_currencies(frame: pl.DataFrame, numbers: pl.DataFrame) -> pl.DataFrame:
    """`rules.settlement_currency`"""
    frame = frame.with_columns(pl.lit(None, pl.String).alias(name) for name in _CODES if name not in frame)
    if not (frame[c.CURRENCY].str.len_bytes().ne_missing(3).any()):
        return frame
    own = pl.lit(cleaned(frame, c.CURRENCY)).replace("", None)
    others = [
        pl.when(pl.lit(numbers[name].is_not_null())).then(pl.lit(cleaned(frame, c.AMOUNTS[name])).replace("", None))
        for name in STAND_INS
        if name in numbers
    ]
    has_net = pl.lit(numbers[c.NET].is_not_null() if c.NET in numbers else False)
    return frame.with_columns(pl.when(has_net).then(own).otherwise(pl.coalesce(own, *others)).alias(c.CURRENCY))


def _terms(chunk: Chunk, frame: pl.DataFrame, problems: list[Problem]) -> pl.DataFrame | None:
    """A report has few different sets of codes, so each is worked out once, by the rule for single rows."""
    keys = frame.select(_CODES).hash_rows()
    firsts = keys.arg_unique()
    known = []
    refused: set[str | None] = set()
    for codes in frame.select(_CODES)[firsts].iter_rows():
        kind, currency, *rest = map(clean, codes)
        try:
            if not currency:
                raise BadValue("The currency is blank.", "Every row needs one. Use the report as Antom issued it.")
            known.append(terms_of(kind, currency, *rest))
        except BadValue as error:
            if codes[1] not in refused and len(refused) < 100:
                rows = frame.filter(pl.col(c.CURRENCY).eq_missing(codes[1]))
                problems += chunk.problems(rows, c.CURRENCY, str(error), error.remedy)
            refused.add(codes[1])
    if refused:
        return None
    numbers = keys.replace_strict(keys[firsts], pl.int_range(len(firsts), dtype=pl.UInt32, eager=True))
    terms = pl.DataFrame(known, schema=_TERMS_SCHEMA, orient="row")
    return terms.rename(lambda name: f"#{name}")[numbers]


def per_major_unit(frame: pl.DataFrame, column: str) -> pl.Expr:
    """How many minor units make one of the currency that an amount is in, or else of the settlement currency."""

    def scale(code: str) -> int | None:
        try:
            return int(10 ** minor_units(code))
        except BadValue:
            return None

    codes = cleaned(frame, c.AMOUNTS[column])
    scales = codes.replace_strict({code: scale(code) for code in codes.unique()}, return_dtype=pl.Int128)
    return pl.lit(scales).fill_null(whole(10**PLACES) // pl.col("#unit"))


def _without_foreign_fees(chunk: Chunk, frame: pl.DataFrame, fees: list[str], problems: list[Problem]) -> pl.DataFrame:
    """A fee in another currency is marked, and never added to the settlement currency's."""
    for column in fees:
        name = c.AMOUNTS[column]
        if name not in frame or not (frame[name] != frame["#currency"]).any():
            continue
        codes = cleaned(frame, name)
        foreign = (codes != "") & (codes != frame["#currency"])
        # An amount with an unquoted comma pushes its own digits into the currency's cell.
        if (slipped := frame.filter(foreign & codes.str.contains(r"\d"))).height:
            remedy = "Look for a comma inside an amount that has no quotation marks around it."
            problems += chunk.problems(slipped, name, "This is not a currency code.", remedy)
        frame = frame.with_columns(
            (pl.lit(foreign) & (pl.col(column).fill_null(0) != 0)).alias(FOREIGN + column),
            pl.when(~pl.lit(foreign)).then(pl.col(column)).alias(column),
        )
    return frame


def converted(frame: pl.DataFrame, amount: pl.Expr, *, inverted: bool = False) -> pl.Series:
    """`rules._in_settlement_currency`. Inverted, it is what a rate used the wrong way round would give."""
    work = frame.select(
        amount.fill_null(0).alias("amount"),
        pl.col(c.RATE).alias("rate"),
        pl.col("#unit").alias("unit"),
        pl.col("#divides" if inverted else "#multiplies").alias("multiplies"),
        (pl.col("#multiplies") | pl.col("#divides")).alias("converts"),
        (pl.col("#pair_fault") > 0).alias("faulty"),
    )
    value, rate, unit, multiplies = (pl.col(name) for name in ("amount", "rate", "unit", "multiplies"))
    result = work.select(pl.when((value == 0) | ~(pl.col("converts") | pl.col("faulty"))).then(value)).to_series()
    work = work.with_row_index("at").filter(pl.col("converts") & (value != 0) & (rate > 0))
    if not work.height:
        return result
    one = whole(10**RATE_PLACES)
    up, down = pl.when(multiplies).then(rate).otherwise(one), pl.when(multiplies).then(one).otherwise(rate)
    work = work.with_columns(up=up, down=down).with_columns(
        top=value * pl.col("up"),
        bottom=pl.col("down") * unit,
        wraps=(value.cast(pl.Float64).abs() * pl.col("up").cast(pl.Float64) > _PRODUCT_MAX)
        | (pl.col("down") > whole(10**29)),
    )
    top, bottom, floor = pl.col("top"), pl.col("bottom"), pl.col("floor")
    twice_rest = (top - floor * bottom) * 2
    rounds_up = (twice_rest > bottom) | ((twice_rest == bottom) & ((floor & whole(1)) == 1))
    rounded = work.with_columns(floor=top // bottom).select((floor + rounds_up.cast(pl.Int128)) * unit)
    result.scatter(
        work["at"], rounded.select(pl.when(pl.first().abs() < whole(UNITS_LIMIT)).then(pl.first())).to_series()
    )
    if (large := work.filter("wraps")).height:
        rows = large.select(value, rate, unit, multiplies).iter_rows()
        result.scatter(large["at"], pl.Series([convert(a, r, u, multiplies=m) for a, r, u, m in rows], dtype=pl.Int128))
    return result


def _total(columns: list[str]) -> pl.Expr:
    return sum((pl.col(column) for column in columns), whole(0))


def _any_of(conditions: list[pl.Expr]) -> pl.Expr:
    return pl.any_horizontal(conditions) if conditions else pl.lit(False)


def _check(frame: pl.DataFrame, fees: list[str], tolerance: int) -> pl.DataFrame:
    col, unit, applies = pl.col, pl.col("#unit"), pl.col("#stated_applies")
    order, stated, computed = col(c.ORDER), col(c.STATED), col("#computed")
    converts = col("#multiplies") | col("#divides")
    frame = frame.with_columns(
        converted(frame, order).alias("#computed"),
        order.is_null().alias("#no order"),
        col(c.ORDER, c.STATED, *fees).fill_null(0),
    )
    has_foreign_fee = _any_of([col(name) for name in frame.columns if name.startswith(FOREIGN)])
    frame = frame.with_columns(
        (stated - computed.fill_null(0)).abs().alias("#stated gap"),
        _total(fees).alias(FEES),
        (has_foreign_fee | _any_of([col(column) != 0 for column in fees])).alias("#charged"),
    )
    takes_stated = applies & (computed.is_null() | (converts & (stated != 0) & (col("#stated gap") <= unit)))
    frame = frame.with_columns(
        pl.when(takes_stated).then(stated).otherwise(computed.fill_null(0)).alias(GROSS),
        col(c.NET).fill_null(pl.when("#is_correction").then(FEES).otherwise(whole(0))).alias(NET),
    )
    frame = _without_older_total(frame, fees).with_columns((col(NET) - col(GROSS) - col(FEES)).alias("#gap"))
    net_only = (col(NET) != 0) & (order == 0) & (stated == 0) & ~col("#charged") & ~col("#needs_order")
    frame = frame.with_columns(net_only.alias(NET_ONLY), _coupon(frame).alias("#coupon"))
    is_special = col(NET_ONLY) & col("#is_special")
    frame = frame.with_columns(
        pl.when(is_special).then(NET).otherwise(whole(0)).alias(SPECIAL),
        pl.when(is_special).then(whole(0)).when(NET_ONLY).then(NET).otherwise("#coupon").alias(OTHER),
        pl.when(NET_ONLY).then(whole(0)).otherwise(col("#gap") - col("#coupon")).alias(DIFFERENCE),
    )

    def beyond(gap: pl.Expr, has_slack: pl.Expr) -> pl.Expr:
        return (gap > whole(tolerance)) & ~(has_slack & (gap <= unit))

    differs = beyond(col(DIFFERENCE).abs(), converts & (order != 0) & (stated == 0))
    stated_differs = (stated != 0) & (converts | applies) & (~applies | beyond(col("#stated gap"), pl.lit(True)))
    faults = [
        (col("#is_sale") & col("#no order"), pl.lit(int(Fault.NO_ORDER))),
        (computed.is_null() & (col("#pair_fault") > 0), col("#pair_fault")),
        (computed.is_null(), pl.lit(int(Fault.NO_RATE))),
        (has_foreign_fee, pl.lit(int(Fault.FEE_CURRENCY))),
        (stated_differs, pl.lit(int(Fault.STATED_DIFFERS))),
        (col(c.NET).is_null() & differs, pl.lit(int(Fault.NO_NET))),
        (differs, pl.lit(int(Fault.NET_DIFFERS))),
    ]
    fault = pl.lit(int(Fault.NONE), pl.UInt8)
    for found, code in reversed(faults):
        fault = pl.when(found).then(code.cast(pl.UInt8)).otherwise(fault)

    def charges(columns: tuple[str, ...]) -> pl.Expr:
        return _any_of([col(column) != 0 for column in columns if column in fees])

    model = pl.when(charges(c.INTERCHANGE_PLUS_FEES)).then(0).when(charges(c.BLENDED_FEES)).then(1).otherwise(2)
    return frame.with_columns(fault.alias(FAULT), model.cast(pl.UInt8).alias(MODEL))


def _without_older_total(frame: pl.DataFrame, fees: list[str]) -> pl.DataFrame:
    if c.OLDER_FEE not in fees:
        return frame
    itemised = _total([column for column in c.INTERCHANGE_PLUS_FEES if column in fees])
    is_total = (pl.col(c.OLDER_FEE) == itemised) & (pl.col(NET) - pl.col(GROSS) != pl.col(FEES))
    repeated = pl.when(is_total).then(c.OLDER_FEE).otherwise(whole(0))
    return frame.with_columns(pl.col(c.OLDER_FEE) - repeated, pl.col(FEES) - repeated)


def _coupon(frame: pl.DataFrame) -> pl.Expr:
    if c.COUPON not in frame:
        return whole(0)
    signed = pl.col(c.COUPON).fill_null(0).abs() * pl.when(pl.col(c.ORDER) < 0).then(whole(1)).otherwise(whole(-1))
    code = pl.lit(cleaned(frame, c.COUPON_CURRENCY))
    value = (
        pl.when((code == "") | (code == pl.col("#currency")))
        .then(signed)
        .when(code == pl.lit(cleaned(frame, c.ORDER_CURRENCY)))
        .then(pl.lit(converted(frame, signed)).fill_null(0))
        .otherwise(whole(0))
    )
    return pl.when((pl.col("#gap") - value).abs() < pl.col("#gap").abs()).then(value).otherwise(whole(0))
