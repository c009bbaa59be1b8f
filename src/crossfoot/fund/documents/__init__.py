"""The auditor's workpaper: the same schedules as a workbook or as one printable page."""

from crossfoot.fund.documents.workpaper import write_html, write_workbook

__all__ = ["write_html", "write_workbook"]
