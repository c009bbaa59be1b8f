"""Reconcile a franchise advertising fund."""

from crossfoot.fund.result import Decision, PeriodError, PeriodResult
from crossfoot.fund.rulebook import rule_records
from crossfoot.fund.run import check

__all__ = ["Decision", "PeriodError", "PeriodResult", "check", "rule_records"]
