"""What calls took, and what they cost."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import ClassVar

_TOKENS_A_PRICE = 1_000_000


@dataclass(frozen=True, slots=True)
class Tokens:
    """`input` includes the cached and cache-writing tokens, and `output` the reasoning. None means not reported."""

    input: int | None = None
    cached: int | None = None
    cache_write: int | None = None
    output: int | None = None
    reasoning: int | None = None


@dataclass(frozen=True, slots=True)
class Call:
    """One reply. One that was not `bought` came from the cache, with the tokens and time that it first took."""

    tokens: Tokens
    milliseconds: float
    bought: bool = True


@dataclass(frozen=True, slots=True)
class Price:
    """For a million tokens. Cached and cache-writing tokens cost the same as other input unless they have a price."""

    # A misspelt price must not pass for one that was left out.
    __pydantic_config__: ClassVar[dict[str, str]] = {"extra": "forbid"}

    input: Decimal
    output: Decimal
    cached: Decimal | None = None
    cache_write: Decimal | None = None

    def __post_init__(self) -> None:
        if any(not 0 <= (getattr(self, kind.name) or 0) <= _TOKENS_A_PRICE for kind in fields(self)):
            raise ValueError(f"a price must be from 0 to {_TOKENS_A_PRICE:,}")


def total_tokens(calls: Sequence[Call]) -> Tokens:
    """A count that any call left out is unknown, since a sum without it would pass for the whole."""
    counted = [call.tokens for call in calls]
    columns = ([getattr(tokens, kind.name) for tokens in counted] for kind in fields(Tokens))
    return Tokens(*(sum(column) if column and None not in column else None for column in columns))


def cost(calls: Sequence[Call], price: Price) -> Decimal | None:
    tokens = total_tokens(calls)
    if tokens.input is None or tokens.output is None:
        return None
    total = tokens.input * price.input + tokens.output * price.output
    if price.cached is not None:
        total += sum(call.tokens.cached or 0 for call in calls) * (price.cached - price.input)
    if price.cache_write is not None:
        total += sum(call.tokens.cache_write or 0 for call in calls) * (price.cache_write - price.input)
    return total / _TOKENS_A_PRICE
