"""Whether a person's decision fits the item that it names."""

from crossfoot.core.errors import InputError, Problem
from crossfoot.fund.result import Decision, Finding, PeriodResult, ReviewItem


def require_reason(reason: str) -> None:
    if not reason.strip():
        raise InputError("A decision needs its reason.")


def validate(result: PeriodResult, decision: Decision) -> None:
    items: list[Finding | ReviewItem] = [*result.findings, *result.needs_review]
    item = next((each for each in items if each.id == decision.item), None)
    if item is None:
        raise InputError(f"{result.id} has no open finding or review item {decision.item}.")
    if not item.outcomes:
        remedy = "Correct the period's papers and check them again."
        raise InputError(Problem(f"{item.id} rests on arithmetic, which no decision can change.", remedy=remedy))
    if decision.outcome not in item.outcomes:
        raise InputError(f"The outcome for {item.id} must be {' or '.join(item.outcomes)}.")
    require_reason(decision.reason)
    if isinstance(item, ReviewItem):
        if decision.outcome in ("settled", "credit") and decision.store not in item.stores:
            raise InputError(f"Name the store that {item.id} is about: {', '.join(item.stores[:20])}.")
        if decision.outcome == "credit" and decision.entry not in (lines := [line.id for line in item.candidates]):
            raise InputError(f"Name the bank line that pays {item.subject}: {', '.join(lines[:20])}.")
