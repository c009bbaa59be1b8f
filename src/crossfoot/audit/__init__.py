"""Check that a document says what the figures, the records and its sister documents say."""

from crossfoot.audit.citations.checking import check_citations
from crossfoot.audit.citations.records import Record
from crossfoot.audit.documents import Document, read_document
from crossfoot.audit.drift.checking import check_drift
from crossfoot.audit.drift.embedding import minilm
from crossfoot.audit.figures import load_figures
from crossfoot.audit.result import CitationsReport, DriftReport, ValuesReport
from crossfoot.audit.values.checking import check_values

__all__ = [
    "CitationsReport",
    "Document",
    "DriftReport",
    "Record",
    "ValuesReport",
    "check_citations",
    "check_drift",
    "check_values",
    "load_figures",
    "minilm",
    "read_document",
]
