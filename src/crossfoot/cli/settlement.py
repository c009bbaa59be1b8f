"""`crossfoot settlement`"""

from crossfoot.cli.common import group

app = group("Check and explain Antom settlement reports.", "crossfoot settlement analyze SETTLEMENT_DETAIL_june.csv")
