"""One store's difference, split into the parts that explain it, and the findings that they make."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from crossfoot.core.evidence import Evidence
from crossfoot.core.money import money, percent
from crossfoot.fund.checking.cash import Cash
from crossfoot.fund.checking.obligations import Obligation
from crossfoot.fund.checking.settlements import finding_id
from crossfoot.fund.model import Note, Period, Receipt, Store
from crossfoot.fund.result import Finding, FindingKind, Part, StoreResult


@dataclass(frozen=True, slots=True)
class Account:
    """Everything known of one store. `notes` are those that record a settlement."""

    store: Store
    owed: Sequence[Obligation]
    receipts: Sequence[Receipt]
    cash: Cash
    notes: Sequence[Note]


def store_result(account: Account, period: Period) -> StoreResult:
    cash = account.cash
    required = sum(each.working.required_cents for each in account.owed)
    return StoreResult(
        account.store.id,
        account.store.franchisee,
        sum(each.working.base_cents for each in account.owed),
        required,
        cash.remitted_cents,
        cash.received_cents,
        required - cash.received_cents,
        _parts(account, required, period),
        tuple(each.working for each in account.owed),
        account.store.evidence,
        tuple(dict.fromkeys(receipt.evidence for receipt in account.receipts)),
        account.store.opening_arrears_cents,
        cash.status,
        cash.banked_cents,
        cash.lines,
    )


def _parts(account: Account, required: int, period: Period) -> dict[Part, int]:
    cash = account.cash
    on_schedule = required - cash.remitted_cents
    parts: dict[Part, int] = {}
    settled = cash.settled_cents
    if account.notes and not cash.remitted_cents:
        settled += on_schedule  # The schedule shows no payment, and the note says why.
    elif abs(on_schedule) <= period.charter.tolerance_cents:
        parts["tolerated"] = on_schedule
    else:
        on_own_base = sum(each.on_own_base_cents for each in account.owed)
        at_own_rate = sum(each.at_own_rate_cents for each in account.owed)
        rest = at_own_rate - cash.remitted_cents
        overpaid = max(-rest, 0)
        waiver_end = account.store.waiver_end
        wholly_waived = waiver_end is not None and waiver_end >= period.end
        in_waiver = overpaid if wholly_waived else min(overpaid, max(sum(e.waived_cents for e in account.owed), 0))
        parts["base"] = required - on_own_base
        parts["rate"] = on_own_base - at_own_rate
        parts["short"] = max(rest, 0)
        parts["waiver"] = -in_waiver
        parts["prepaid"] = in_waiver - overpaid
    parts["settled"] = settled
    parts["unbanked"] = cash.unbanked_cents
    return {part: cents for part, cents in parts.items() if cents}


def store_findings(account: Account, result: StoreResult, period: Period) -> Iterator[Finding]:
    def finding(kind: FindingKind, part: Part, arithmetic: str, evidence: Sequence[Evidence]) -> Finding:
        return Finding(
            finding_id(period, kind, result.store),
            kind,
            result.store,
            result.parts.get(part, 0),
            f"{arithmetic} {totals}" if len(parts) > 1 or part in ("settled", "unbanked", "waiver") else arithmetic,
            tuple(dict.fromkeys(evidence)) or (result.evidence,),
            ("settled", "not_settled") if part == "settled" else (),
        )

    def shown(cents: int) -> str:
        return money(cents, period.charter.currency)

    parts, cash = result.parts, account.cash
    totals = f"Required {shown(result.required_cents)}, received {shown(result.received_cents)}."
    if account.notes:  # Even where nothing is short, or a waiver added to the same note would lift the hold.
        bank = " The bank statement does not show it either." if cash.status == "not_banked" else ""
        text = f"{shown(parts.get('settled', 0))} was set against a credit, so it is not cash.{bank}"
        rows = [*(note.evidence for note in account.notes), *(receipt.evidence for receipt in cash.settled)]
        yield finding("settled_remittance", "settled", text, rows)
    if "unbanked" in parts:
        claimed = sum(receipt.remitted_cents for receipt in cash.unbanked)
        banked = shown(claimed - cash.unbanked_cents)
        text = f"Remitted {shown(claimed)} - banked {banked} = {shown(cash.unbanked_cents)} not in the bank."
        rows = [*(receipt.evidence for receipt in cash.unbanked), *(line.evidence for line in cash.lines)]
        yield finding("unbanked_remittance", "unbanked", text, rows)
    if not result.difference_cents:
        return
    on_schedule = result.required_cents - result.remitted_cents
    if parts.get("base", 0) > 0 and on_schedule > 0:
        wrong = [each for each in account.owed if each.delivery_cents]
        due, own = sum(e.working.required_cents for e in wrong), sum(e.on_own_base_cents for e in wrong)
        left_out = shown(sum(each.delivery_cents for each in wrong))
        text = (
            f"Delivery commission of {left_out} was left out of the base. Due {_due(wrong, due, period)}; "
            f"on its own base {shown(own)}; short {shown(parts['base'])}."
        )
        yield finding("sales_base_wrong", "base", text, [each.working.evidence for each in wrong])
    if "rate" in parts:
        wrong = [each for each in account.owed if each.at_own_rate_cents != each.on_own_base_cents]
        first = wrong[0].working
        due, own = sum(e.on_own_base_cents for e in wrong), sum(e.at_own_rate_cents for e in wrong)
        applied = percent(first.applied_rate) if first.applied_rate is not None else "another rate"
        contracted = percent(first.rate) if first.rate is not None else "rates"
        text = (
            f"At the contracted {contracted} its sales give {shown(due)}; at the applied {applied}, {shown(own)}; "
            f"{'short' if parts['rate'] > 0 else 'over'} {shown(abs(parts['rate']))}."
        )
        yield finding("rate_wrong", "rate", text, [each.working.evidence for each in wrong])
    if "short" in parts and on_schedule > 0:
        own = parts["short"] + result.remitted_cents
        due_text = (
            _due(account.owed, own, period) if own == result.required_cents else f"{shown(own)} on its own figures"
        )
        text = f"Due {due_text}; remitted {shown(result.remitted_cents)}; short {shown(parts['short'])}."
        yield finding("contribution_short", "short", text, _underpaid_rows(account))
    if "waiver" in parts:
        text = (
            f"Its opening waiver runs to {account.store.waiver_end}, yet it paid {shown(-parts['waiver'])} inside it."
        )
        last_day = account.store.waiver_end or period.end
        paid = [r.evidence for r in account.receipts if r.remitted_cents > 0 and r.start <= last_day]
        yield finding("exempt_store_charged", "waiver", text, paid)


def _due(owed: Sequence[Obligation], cents: int, period: Period) -> str:
    if len(owed) == 1:
        return owed[0].working.arithmetic
    return f"{money(cents, period.charter.currency)} over {len(owed)} intervals"


def _underpaid_rows(account: Account) -> list[Evidence]:
    """The rows of the intervals that were paid short, where remittances name their interval."""
    paid: dict[object, list[Receipt]] = {}
    for receipt in account.receipts:
        paid.setdefault((receipt.start, receipt.end), []).append(receipt)
    rows = []
    for each in account.owed:
        receipts = paid.get((each.working.start, each.working.end), [])
        if sum(receipt.remitted_cents for receipt in receipts) < each.at_own_rate_cents:
            rows += [each.working.evidence, *(receipt.evidence for receipt in receipts)]
    return rows
