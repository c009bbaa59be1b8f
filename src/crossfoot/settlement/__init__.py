"""Antom settlement reports: does the payout add up, what did it cost, and what explains a difference?"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from crossfoot.settlement.result import Analysis, Answer, QueryResult

if TYPE_CHECKING:
    from crossfoot.settlement.analysis import analyze
    from crossfoot.settlement.export import figures
    from crossfoot.settlement.gates import ReportTypeError
    from crossfoot.settlement.knowledge import ask
    from crossfoot.settlement.ported import (
        compute_gross_settle_amount,
        compute_settlement_summary,
        detect_fee_model,
        validate_batch_formula,
        validate_row_formula,
    )
    from crossfoot.settlement.ported_files import detect_report_type, parse_reports
    from crossfoot.settlement.queries.run import query

__all__ = [
    "Analysis",
    "Answer",
    "QueryResult",
    "ReportTypeError",
    "analyze",
    "ask",
    "compute_gross_settle_amount",
    "compute_settlement_summary",
    "detect_fee_model",
    "detect_report_type",
    "figures",
    "parse_reports",
    "query",
    "validate_batch_formula",
    "validate_row_formula",
]

# A synthetic report with a few breaks, for demonstrations.
SAMPLE = Path(__file__).parent / "sample" / "SETTLEMENT_DETAIL_sample.csv"

# Loaded on first use, so that asking a question does not wait for polars.
_HOMES = {
    "analysis": ("analyze",),
    "export": ("figures",),
    "gates": ("ReportTypeError",),
    "knowledge": ("ask",),
    "ported": (
        "compute_gross_settle_amount",
        "compute_settlement_summary",
        "detect_fee_model",
        "validate_batch_formula",
        "validate_row_formula",
    ),
    "ported_files": ("detect_report_type", "parse_reports"),
    "queries.run": ("query",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
