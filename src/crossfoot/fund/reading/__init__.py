"""From a pack, a folder of tables or a workbook to one `Period`."""

from crossfoot.fund.reading.paths import find_periods
from crossfoot.fund.reading.period import PeriodRefused, read_period

__all__ = ["PeriodRefused", "find_periods", "read_period"]
