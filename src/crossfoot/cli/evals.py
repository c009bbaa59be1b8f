"""`crossfoot eval`"""

from crossfoot.cli.common import group

app = group("Measure how right the fund checker is.", "crossfoot eval run --arm local")
