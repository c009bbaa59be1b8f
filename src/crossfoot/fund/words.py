"""A result's terms in an accountant's words, the same on every screen and document."""

from crossfoot.fund.result import BankStatus, FindingKind, Part, PeriodResult

FINDINGS: dict[FindingKind, str] = {
    "settled_remittance": "Remittance settled against a credit",
    "unbanked_remittance": "Remittance not in the bank",
    "spend_ineligible": "Ineligible spend",
    "admin_fee_over_cap": "Administration over the cap",
    "sales_base_wrong": "Wrong sales base",
    "rate_wrong": "Wrong rate",
    "contribution_short": "Contribution short",
    "exempt_store_charged": "Paid inside a waiver",
    "none": "No finding",
}

PARTS: dict[Part, str] = {
    "base": "wrong base",
    "rate": "wrong rate",
    "short": "short",
    "prepaid": "prepaid",
    "waiver": "paid in waiver",
    "tolerated": "tolerated",
    "settled": "settled against a credit",
    "unbanked": "not in the bank",
}

BANK_STATUSES: dict[BankStatus, str] = {
    "banked": "banked",
    "partly_banked": "partly banked",
    "not_banked": "not banked",
    "not_covered": "not covered",
    "ambiguous": "ambiguous",
    "nothing_remitted": "nothing remitted",
}


def standing(result: PeriodResult) -> str:
    """The position, which is never shown without saying that it is provisional."""
    return f"{result.position} (provisional)" if result.provisional else result.position
