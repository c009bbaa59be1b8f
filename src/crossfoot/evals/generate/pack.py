"""A finished draft as a text pack, and as its line of the key."""

from datetime import timedelta
from typing import get_args

from crossfoot.evals.corpus import Action, Finding, Label, Position
from crossfoot.evals.generate.draft import ADMINISTRATION, ELIGIBLE, CaseNote, Draft, Row, SpendRow, dollars

_WIDTH = 118
_RULE = "  " + "-" * (_WIDTH - 2)


def _rate(basis_points: int) -> str:
    return f"{dollars(basis_points)} pct"


def _amount(cents: int) -> str:
    return f"${dollars(cents):>13}"


def _line(row: Row) -> str:
    if isinstance(row, CaseNote):
        return row.text
    if isinstance(row, SpendRow):
        return f"{row.id:<12}{row.day}  {row.category:<29}{row.payee:<22}{_amount(row.amount)}"
    basis = "net of delivery" if row.net_of_delivery else "gross of delivery"
    return (
        f"{row.id:<12}{row.franchisee:<25}{_rate(row.applied)}  {_amount(row.sales)}  {basis:<19}"
        f"{_amount(row.delivery)}  {_amount(row.remitted)}  {row.note}"
    )


def render(draft: Draft) -> str:
    variances = "".join(f"{store} at {_rate(rate)} (renewal); " for store, rate in draft.variances.items())
    variances += "all other stores at the system rate" if variances else "none; all stores at the system rate"
    stores, spend, notes = (
        "\n".join(f"  {_line(row)}" for row in rows) for rows in (draft.stores, draft.spend, draft.notes)
    )
    return f"""\
AD FUND PERIOD RECONCILIATION PACK   {draft.id}
{"=" * _WIDTH}

FUND FACTS
  Brand                     {draft.brand}
  Local advertising fund    {draft.market} market
  Charter reference         AFC-2026-{draft.market[:3].upper()}{draft.id[-2:]}
  Period                    {draft.start} to {draft.end}
  Pack raised               {draft.end + timedelta(30)}

FUND CHARTER
  Effective                 2025-01-01 to 2028-12-31
  System contribution rate  {_rate(draft.rate)} of net sales
  Contracted variances      {variances}
  Contribution base         net sales GROSS OF third-party delivery commission
  Opening waiver            a store contributes nothing until its opening waiver end date
  Administration fee cap    {_rate(draft.cap_rate)} of contributions received in the period
  Eligible spend            {", ".join((*ELIGIBLE, ADMINISTRATION))}

CONTRIBUTING STORES
  STORE       FRANCHISEE               APPLIED   SALES REPORTED  BASIS               DELIVERY COMM        REMITTED  \
REMITTANCE NOTE
{_RULE}
{stores}

FUND SPEND ALLOCATIONS
  ALLOCATION  DATE        CATEGORY                     PAYEE                         AMOUNT
{_RULE}
{spend}

PRIOR FUND BALANCE
  Brought forward from the preceding period   {_amount(draft.prior_balance)}

CASE NOTES
{notes}
"""


def _outcome(register: str, finding: Finding, shortfall: int) -> tuple[Position, Action]:
    if register != "active":
        return ("FROZEN", "HOLD") if register in ("disputed", "in_audit") else ("NO-COVENANT", "NO-FLAG")
    match finding:
        case "settled_remittance":
            return "EVIDENCE-SHORT", "HOLD"
        case "spend_ineligible" | "admin_fee_over_cap":
            return "SPEND-INELIGIBLE", "FLAG"
        case "exempt_store_charged":
            return "OVER-CONTRIBUTED", "FLAG"
        case "none":
            return "OVER-CONTRIBUTED" if shortfall else "RECONCILED", "NO-FLAG"
        case _:
            return "CONTRIBUTION-SHORT", "FLAG"


def label(draft: Draft, family: str, text: str) -> Label:
    """The answer, from what was planted. `text` only supplies the citation's offsets."""
    shortfall = sum(store.required for store in draft.stores) - draft.received
    administration = sum(row.amount for row in draft.spend if row.category == ADMINISTRATION)
    disallowed = sum(row.amount for row in draft.spend if row.category not in (*ELIGIBLE, ADMINISTRATION))
    ineligible = disallowed + max(0, administration - draft.cap)
    finding: Finding = min(draft.planted, key=get_args(Finding).index, default="none")
    position, action = _outcome(draft.register, finding, shortfall)
    citation = _line(draft.planted[finding]) if draft.planted else None
    span = (text.index(citation), text.index(citation) + len(citation)) if citation else (None, None)
    return Label(shortfall, ineligible, finding, position, action, citation, draft.id, family, *span)
