"""Check that a document says what the figures and the records say."""

from crossfoot.audit.documents import Document, read_document
from crossfoot.audit.figures import load_figures
from crossfoot.audit.result import CheckedValue, Unchecked, ValuesReport
from crossfoot.audit.values.checking import check_values

__all__ = ["CheckedValue", "Document", "Unchecked", "ValuesReport", "check_values", "load_figures", "read_document"]
