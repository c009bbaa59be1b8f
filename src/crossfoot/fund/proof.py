"""What the bank statements show for one period, in the form that the check reads."""

from collections.abc import Mapping
from dataclasses import dataclass

from crossfoot.core.evidence import Input
from crossfoot.fund.model import Doubt
from crossfoot.fund.result import BankLine, BankStatus

CANDIDATES_MAX = 20
"""The most lines shown for one undecided store: thousands can be alike."""


@dataclass(frozen=True, slots=True)
class ReceiptProof:
    """`banked_cents` is this receipt's share of `lines`, net of returns.

    `candidates` go with `ambiguous`, and with a gap that a credit would fill if it had come in time.
    """

    status: BankStatus
    banked_cents: int = 0
    lines: tuple[BankLine, ...] = ()
    candidates: tuple[BankLine, ...] = ()
    reason: str = ""


@dataclass(frozen=True, slots=True)
class BankProof:
    """`receipts` has an entry for every receipt's key, and `unpaid_allocations` holds positions in the period's list.

    `doubts` concern the statements themselves, such as one that contradicts its own balances.
    """

    receipts: Mapping[str, ReceiptProof]
    unmatched_credits: tuple[BankLine, ...]
    unmatched_debits: tuple[BankLine, ...]
    unpaid_allocations: tuple[int, ...]
    doubts: tuple[Doubt, ...]
    inputs: tuple[Input, ...]
    assumptions: tuple[str, ...] = ()
