"""Running totals whose size depends on the kinds of row in a report, never on their number."""

from collections.abc import Sequence
from dataclasses import asdict
from decimal import Decimal

import polars as pl

from crossfoot.core.errors import InputError, Problem
from crossfoot.settlement import columns as c
from crossfoot.settlement.checking.causes import PROVED
from crossfoot.settlement.checking.columnar import (
    DIFFERENCE,
    FAULT,
    FEES,
    GROSS,
    MODEL,
    NET,
    OTHER,
    SPECIAL,
    cleaned,
    whole,
)
from crossfoot.settlement.result import CurrencyTotals, Fees, MethodFees, Totals
from crossfoot.settlement.rules import MODELS
from crossfoot.settlement.units import to_money

CURRENCY, ROWS, BREAKS = "#currency", "#rows", "#breaks"
_PARTS = (GROSS, FEES, SPECIAL, OTHER, DIFFERENCE, NET)
_METHOD = (c.METHOD, c.BRAND, c.COUNTRY)
_KINDS_MAX = 200_000
_PROFILES_MAX = 100_000


class Tally:
    """`profiles` counts the clean rows and the breaks that have each combination of traits."""

    def __init__(self) -> None:
        self._waiting: list[pl.DataFrame] = []
        self._parts = self._fees = self._profiles = pl.DataFrame()
        self.traits = list(c.TRAITS)

    def add(self, rows: pl.DataFrame) -> None:
        traits = [name for name in c.TRAITS if name in rows and rows[name].null_count() < rows.height]
        needed = [name for name in traits if name in (*self.traits, c.BATCH, c.TYPE, *_METHOD, c.OLDER_COUNTRY)]
        keys = [CURRENCY, MODEL, FAULT, *needed, *([PROVED] if PROVED in rows else [])]
        sums = [*_PARTS, *(column for column in c.FEES if column in rows)]
        # Grouping by one hash is several times quicker than grouping by a dozen columns of text.
        groups = (
            rows.select(*sums, pl.int_range(pl.len(), dtype=pl.UInt32).alias("#first"))
            .group_by(rows.select(keys).hash_rows())
            .agg(pl.col("#first").first(), pl.len().cast(pl.Int64).alias(ROWS), pl.col(sums).sum())
        )
        # Text is copied out, because a view of it would keep the whole chunk in memory.
        named = rows.select(keys)[groups["#first"]].with_columns(pl.col(pl.String) + "")
        self._waiting.append(named.hstack(groups.select(ROWS, *sums)))
        if sum(waiting.height for waiting in self._waiting) > _PROFILES_MAX:
            self._settle()

    def _settle(self) -> None:
        if not self._waiting:
            return
        groups, self._waiting = pl.concat(self._waiting, how="diagonal"), []
        groups = groups.with_columns(
            *(_trimmed(groups, name) for name in c.TRAITS),
            (pl.col(PROVED).fill_null(0) if PROVED in groups else whole(0)).alias(PROVED),
            (pl.col(ROWS) * (pl.col(FAULT) > 0)).alias(BREAKS),
        )
        self._parts = _merged(self._parts, groups, [CURRENCY, c.BATCH, c.TYPE], [ROWS, BREAKS, *_PARTS])
        country = pl.when(pl.col(c.COUNTRY) == "").then(c.OLDER_COUNTRY).otherwise(c.COUNTRY).alias(c.COUNTRY)
        fees = [ROWS, GROSS, FEES, *(column for column in c.FEES if column in groups or column in self._fees)]
        self._fees = _merged(self._fees, groups.with_columns(country), [CURRENCY, MODEL, *_METHOD], fees)
        if max(self._parts.height, self._fees.height) > _KINDS_MAX:
            message = f"There are over {_KINDS_MAX:,} combinations of batch and type, or of payment method and card."
            raise InputError(Problem(message, remedy="Analyse fewer reports at a time."))
        self._profiles = _merged(self._profiles, groups, self._profile_keys(), [ROWS, DIFFERENCE])
        while self._profiles.height > _PROFILES_MAX and self.traits:
            # A trait with a value for nearly every row, such as a marketplace's store, is given up to bound memory.
            self.traits.remove(max(self.traits, key=lambda name: self._profiles[name].n_unique()))
            self._profiles = _merged(pl.DataFrame(), self._profiles, self._profile_keys(), [ROWS, DIFFERENCE])

    def _profile_keys(self) -> list[str]:
        return [CURRENCY, FAULT, PROVED, *self.traits]

    def profiles(self) -> dict[str, pl.DataFrame]:
        self._settle()
        return _by_currency(self._profiles)

    def currencies(self) -> dict[str, CurrencyTotals]:
        self._settle()
        return {currency: _currency_totals(parts, currency) for currency, parts in _by_currency(self._parts).items()}

    def fees(self) -> dict[str, Fees]:
        self._settle()
        return {currency: _fees(fees, currency) for currency, fees in _by_currency(self._fees).items()}


def _trimmed(groups: pl.DataFrame, name: str) -> pl.Series:
    """Codes are compared without their case. Ids and names keep theirs."""
    if name not in groups or name in (c.TYPE, c.METHOD, c.BRAND, c.COUNTRY, c.OLDER_COUNTRY, c.ORDER_CURRENCY, c.PAIR):
        return cleaned(groups, name)
    return groups[name].str.strip_chars().fill_null("")


def _merged(before: pl.DataFrame, groups: pl.DataFrame, keys: Sequence[str], sums: Sequence[str]) -> pl.DataFrame:
    fresh = groups.select(name for name in (*keys, *sums) if name in groups)
    return pl.concat([fresh, before], how="diagonal").group_by(keys).agg(pl.col(sums).sum())


def _by_currency(frame: pl.DataFrame) -> dict[str, pl.DataFrame]:
    if not frame.height:
        return {}
    return {str(key[0]): part for key, part in frame.sort(CURRENCY).partition_by(CURRENCY, as_dict=True).items()}


def _currency_totals(parts: pl.DataFrame, currency: str) -> CurrencyTotals:
    sums = pl.col(ROWS, *_PARTS, BREAKS).sum()

    def totals(rows: int, *figures: int) -> Totals:
        gross, fees, special, other, difference, net = (to_money(units, currency) for units in figures[:-1])
        return Totals(rows, gross, fees, special, other, difference, net, figures[-1], not (figures[-1] or difference))

    def split(column: str) -> dict[str, Totals]:
        return {name: totals(*figures) for name, *figures in parts.group_by(column).agg(sums).sort(column).iter_rows()}

    overall = totals(*parts.select(sums).row(0))
    return CurrencyTotals(**asdict(overall), by_batch=split(c.BATCH), by_type=split(c.TYPE))


def _fees(fees: pl.DataFrame, currency: str) -> Fees:
    columns = [column for column in c.FEES if column in fees]

    def largest_first(amounts: dict[str, int]) -> dict[str, Decimal]:
        return {name: to_money(amounts[name], currency) for name in sorted(amounts, key=amounts.__getitem__)}

    def by_column(amounts: Sequence[int]) -> dict[str, Decimal]:
        return largest_first({column: amount for column, amount in zip(columns, amounts, strict=True) if amount})

    models = fees.group_by(MODEL).agg(pl.col(FEES).sum()).sort(MODEL)
    methods = fees.group_by(_METHOD).agg(pl.col(ROWS, GROSS, FEES, *columns).sum()).sort(FEES, *_METHOD)
    return Fees(
        by_column([fees.select(pl.col(column).sum()).item() for column in columns]),
        largest_first({MODELS[model]: amount for model, amount in models.iter_rows()}),
        tuple(
            MethodFees(
                method, brand, country, rows, to_money(gross, currency), to_money(total, currency), by_column(amounts)
            )
            for method, brand, country, rows, gross, total, *amounts in methods.iter_rows()
        ),
    )
