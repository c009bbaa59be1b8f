"""`crossfoot audit`"""

from crossfoot.cli.common import group

app = group("Check that a document agrees with the figures.", "crossfoot audit values memo.md --figures figures.json")
