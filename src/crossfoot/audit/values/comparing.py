"""Whether a figure, as it is shown, is a true value."""

from bisect import bisect_left, bisect_right
from decimal import Context, Decimal
from functools import cached_property

from crossfoot.audit.values.claims import Claim
from crossfoot.audit.values.context import scales
from crossfoot.audit.values.truth import Truth, is_a_loss, kinds_in
from crossfoot.core.figures import Binding

# An inferred claim is called wrong only within this factor of the true value.
_LIKE_FACTOR = Decimal("1.5")
# Fewer digits than this agree with some other figure by chance too often to be a hint.
_TELLING_DIGITS = 2
_HINTS_MAX = 3

Reading = tuple[Decimal, Decimal]


class Comparer:
    def __init__(self, truth: Truth, text: str) -> None:
        self.truth, self.text = truth, text

    @cached_property
    def powers(self) -> list[int]:
        """The scales that the document declares somewhere, as "in thousands" does."""
        return scales(self.text)

    def readings(self, claim: Claim, metric: str) -> list[Reading]:
        """Each value that the figure may stand for, with half of its last digit's worth. The plainest comes first."""
        quantity = claim.quantity
        shown = quantity.shown.normalize() if claim.hedged and "." not in str(quantity.shown) else quantity.shown
        half = Decimal(5).scaleb(int(shown.as_tuple().exponent) - 1)
        if claim.hedged and len(shown.as_tuple().digits) == 1 and half >= 50:
            half = min(half, shown / 10)
        signs = self._signs(claim, metric)
        return [(sign * shown.scaleb(p), half.scaleb(p)) for p in self._powers(claim, metric) for sign in signs]

    def agrees(self, claim: Claim, binding: Binding) -> bool:
        """Whether it is the true value rounded to the digits shown. A tie may be rounded either way."""
        quantity = claim.quantity
        is_plain = not (quantity.sign or quantity.bracketed or quantity.power or claim.loss or claim.setting.power)
        if is_plain and quantity.shown == binding.value:
            return True
        return any(abs(value - binding.value) <= half for value, half in self.readings(claim, binding.metric))

    def resembles(self, claim: Claim, binding: Binding) -> bool:
        """Whether it is of the true value's size, or a slip for it."""
        true, quantity = abs(binding.value), claim.quantity
        if quantity.is_whole_and_bare and quantity.shown < 100 and true % 1 and claim.setting.power is None:
            return False
        sizes = (abs(value) for value, _ in self.readings(claim, binding.metric))
        is_of_a_size = any(size <= true * _LIKE_FACTOR and true <= size * _LIKE_FACTOR for size in sizes)
        return is_of_a_size or self.is_a_slip(claim, binding)

    def is_a_slip(self, claim: Claim, binding: Binding) -> bool:
        """Whether it is the true value mistyped, has its digits at another scale or sign, or is another subject's."""
        digits = claim.quantity.shown.normalize().as_tuple().digits
        is_rescaled = digits == Context(len(digits)).normalize(binding.value).as_tuple().digits
        if len(digits) > _TELLING_DIGITS and (is_rescaled or self.is_mistyped(claim, binding)):
            return True
        return any(other.metric == binding.metric for other in self._owners(claim, binding))

    def is_mistyped(self, claim: Claim, binding: Binding) -> bool:
        """Whether it has the true digits but for one, or with two of them swapped."""
        value, half = self.readings(claim, binding.metric)[0]
        shown, true = (str(round(abs(number) / (2 * half))) for number in (value, binding.value))
        differing = [pair for pair in zip(shown, true, strict=False) if pair[0] != pair[1]]
        return len(shown) == len(true) and (len(differing) < 2 or differing[1:] == [differing[0][::-1]])

    def hint(self, claim: Claim, binding: Binding) -> str | None:
        if any(abs(value + binding.value) <= half for value, half in self.readings(claim, binding.metric)):
            return "Only the sign is wrong."
        owners = self._owners(claim, binding)
        if not owners or len(owners) > _HINTS_MAX:
            return None
        return f"This is the {' and the '.join(map(describe, owners))}."

    def _owners(self, claim: Claim, binding: Binding) -> list[Binding]:
        """The other true figures that this one agrees with: of the same metric if any, else of the same subject."""
        if len(claim.quantity.shown.as_tuple().digits) < _TELLING_DIGITS or not claim.quantity.shown:
            return []
        values, bindings = self._in_order
        equal: list[Binding] = []
        for value, half in self.readings(claim, binding.metric):
            first = bisect_left(values, value - half)
            equal += bindings[first : min(bisect_right(values, value + half), first + 50)]
        return [b for b in equal if b.metric == binding.metric] or [b for b in equal if b.subject == binding.subject]

    @cached_property
    def _in_order(self) -> tuple[list[Decimal], list[Binding]]:
        bindings = sorted(self.truth.bindings, key=lambda binding: binding.value)
        return [binding.value for binding in bindings], bindings

    def _powers(self, claim: Claim, metric: str) -> list[int]:
        quantity, is_rate = claim.quantity, self.truth.is_rate(metric)
        if quantity.unit == "rate" and self.truth.is_in_points(metric):
            return [(quantity.power or 0) + 2]
        if quantity.power is not None:
            return [quantity.power]
        if claim.setting.power is not None and is_rate == (claim.setting.power < 0):
            return [claim.setting.power + 2 * self.truth.is_in_points(metric)]
        if is_rate:
            return [0, *(power for power in (-2, -4) if power in self.powers or (power == -2 and quantity.shown > 1))]
        return [0, *(power for power in self.powers if power > 0)]

    def _signs(self, claim: Claim, metric: str) -> tuple[int, ...]:
        quantity, kinds = claim.quantity, kinds_in(metric)
        if is_a_loss(metric):
            return 1, -1
        if claim.loss:
            return (-1,) if "signed" in kinds else (-1, 1)
        if quantity.bracketed and not quantity.sign and claim.aside:
            return 1, -1
        if (quantity.bracketed and quantity.sign != "+") or quantity.sign == "-":
            # A statement shows what went out as a deduction, although it is bound as a positive amount.
            return (-1, 1) if "outflow" in kinds and not self.truth.is_rate(metric) else (-1,)
        return (1,)


def describe(binding: Binding) -> str:
    qualifiers = ", ".join(filter(None, (binding.slice, binding.period)))
    return f"{binding.metric} of {binding.subject}" + (f" ({qualifiers})" if qualifiers else "")
