"""`crossfoot history`"""

from crossfoot.cli.common import group

app = group("Look at saved runs.", "crossfoot history list")
