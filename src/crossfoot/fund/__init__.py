"""Reconcile a franchise advertising fund."""

from crossfoot.fund.export import figures
from crossfoot.fund.result import Decision, PeriodError, PeriodResult
from crossfoot.fund.rulebook import rule_records
from crossfoot.fund.run import check
from crossfoot.fund.statement import Statement, statement

__all__ = ["Decision", "PeriodError", "PeriodResult", "Statement", "check", "figures", "rule_records", "statement"]
