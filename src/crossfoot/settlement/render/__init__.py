"""An analysis as a terminal report, a workbook and a page, all drawn from the same tables."""
