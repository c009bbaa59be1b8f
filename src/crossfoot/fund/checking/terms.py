"""The terms in force for a store on a day, and what they charge."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from crossfoot.fund.model import Billing, Period, Store, Terms, Tier

ONE_DAY = timedelta(1)
Exact = Fraction | int

exact = lru_cache(maxsize=1024)(Fraction)


@dataclass(frozen=True, slots=True)
class InForce:
    """Exactly one of `rate`, `tiers` and `flat_cents` is set."""

    rate: Decimal | None = None
    tiers: tuple[Tier, ...] | None = None
    flat_cents: int | None = None
    minimum_cents: int | None = None
    maximum_cents: int | None = None
    billing: Billing | None = None
    waived: bool = False

    @property
    def is_plain_rate(self) -> bool:
        return self.rate is not None and self.minimum_cents is None and self.maximum_cents is None

    def before_limits(self, base: Exact, share: Exact) -> Exact:
        """The fee on `base` for a `share` of a billing interval, which scales every fixed amount."""
        if self.rate is not None:
            return base * exact(self.rate)
        if self.tiers:
            return sum(amount * exact(rate) for amount, rate in self.slices(base, share))
        return (self.flat_cents or 0) * share

    def slices(self, base: Exact, share: Exact) -> list[tuple[Exact, Decimal]]:
        """The part of the base in each tier that it reaches, with that tier's rate."""
        reached = [tier for tier in self.tiers or () if not tier.from_cents or base > tier.from_cents * share]
        tops = [*(tier.from_cents * share for tier in reached[1:]), base]
        return [(top - tier.from_cents * share, tier.rate) for tier, top in zip(reached, tops, strict=True)]

    def charge(self, base: Exact, share: Exact) -> Exact:
        if self.waived:
            return 0
        fee = self.before_limits(base, share)
        if self.minimum_cents is not None:
            fee = max(fee, self.minimum_cents * share)
        if self.maximum_cents is not None:
            fee = min(fee, self.maximum_cents * share)
        return fee

    def under(self, terms: Terms) -> "InForce":
        """These terms, overruled by whatever `terms` states."""
        prices = terms if (terms.rate, terms.tiers, terms.flat_cents) != (None, None, None) else self
        return InForce(
            prices.rate,
            prices.tiers,
            prices.flat_cents,
            self.minimum_cents if terms.minimum_cents is None else terms.minimum_cents,
            self.maximum_cents if terms.maximum_cents is None else terms.maximum_cents,
            terms.billing or self.billing,
        )


Timeline = list[tuple[date, InForce]]
"""Terms with the day that each takes over, in order. The first has been in force for ever."""


class TermsBook:
    def __init__(self, period: Period) -> None:
        self._period = period
        self._system = InForce().under(period.charter.terms)
        self._stated: dict[str | None, list[Terms]] = defaultdict(list)
        # Later terms overrule earlier ones, and of two that start together, the shorter overrules the longer.
        for terms in sorted(period.terms, key=lambda t: (t.days[0], date.max - t.days[1])):
            self._stated[terms.store].append(terms)

    def timeline(self, store: Store) -> Timeline:
        stated = [*self._stated.get(None, ()), *self._stated.get(store.id, ())]
        waived_to = self._waived_to(store)
        if not stated and not waived_to:
            return [(date.min, self._system)]
        changes = {date.min, *(t.start for t in stated if t.start), *(t.end + ONE_DAY for t in stated if t.end)}
        timeline: Timeline = []
        for day in sorted(changes | ({waived_to + ONE_DAY} if waived_to else set())):
            in_force = self._system
            for terms in stated:
                if terms.days[0] <= day <= terms.days[1]:
                    in_force = in_force.under(terms)
            if waived_to and day <= waived_to:
                in_force = replace(in_force, waived=True)
            if not timeline or timeline[-1][1] != in_force:
                timeline.append((day, in_force))
        return timeline

    def _waived_to(self, store: Store) -> date | None:
        """A waiver that ends mid-period counts only where the charter splits the period."""
        end = store.waiver_end
        return end if end and (end >= self._period.end or self._period.charter.split_waiver) else None
