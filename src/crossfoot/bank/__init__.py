"""Bank statements: reading them, and matching what they show to what the papers claim."""

from crossfoot.bank.summary import BankResult, read

__all__ = ["BankResult", "read"]
