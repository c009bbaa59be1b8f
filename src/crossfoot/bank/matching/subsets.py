"""Which of some amounts add up to a total. The search counts its steps, so its result never depends on the machine."""

from collections.abc import Sequence
from dataclasses import dataclass

SMALL = 12
"""Up to this many amounts are always searched in full."""

_STEPS_PER_SEARCH = 200_000
_STEPS_IN_ALL = 2_000_000

_Chain = tuple[int, "_Chain"] | None


@dataclass(frozen=True, slots=True)
class Subset:
    """`positions` is one answer, if any was found. `only` says that there is no other, so with none: none at all."""

    positions: list[int] | None
    only: bool


class Search:
    def __init__(self) -> None:
        self._steps_left = _STEPS_IN_ALL

    def affords(self, size: int) -> bool:
        """Take the cost of looking at `size` amounts from what is left."""
        if size > SMALL:
            self._steps_left -= size
        return size <= SMALL or self._steps_left > 0

    def find(self, amounts: Sequence[int], total: int) -> Subset:
        rest = sum(amounts) - total
        if rest < 0 or total < 0:
            return Subset(None, True)
        found = self._find(amounts, min(total, rest))
        if found.positions is None or total <= rest:
            return found
        left_out = set(found.positions)
        return Subset([at for at in range(len(amounts)) if at not in left_out], found.only)

    def _find(self, amounts: Sequence[int], total: int) -> Subset:
        usable = sorted(((cents, at) for at, cents in enumerate(amounts) if cents <= total), reverse=True)
        to_come = sum(cents for cents, _ in usable)
        sums: dict[int, _Chain] = {0: None}
        twice: set[int] = set()
        steps = 0
        for cents, at in usable:
            steps += len(sums)
            if len(usable) > SMALL and (steps > _STEPS_PER_SEARCH or not self.affords(len(sums))):
                return Subset(_positions(sums, total), False)
            to_come -= cents
            grown = [(s + cents, (at, chain), s in twice) for s, chain in sums.items() if s + cents <= total]
            sums = {s: chain for s, chain in sums.items() if s + to_come >= total}
            for reached, longer, doubled in grown:
                if doubled or reached in sums:
                    twice.add(reached)
                sums.setdefault(reached, longer)
            if total in twice:
                break
        return Subset(_positions(sums, total), total not in twice)


def _positions(sums: dict[int, _Chain], total: int) -> list[int] | None:
    if total not in sums:
        return None
    positions, chain = [], sums[total]
    while chain:
        at, chain = chain
        positions.append(at)
    return sorted(positions)
