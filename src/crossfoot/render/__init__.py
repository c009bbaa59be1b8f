"""Workbook, page, chart and terminal parts."""
