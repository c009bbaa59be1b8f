"""`crossfoot fund`"""

from crossfoot.cli.common import group

app = group("Reconcile a franchise advertising fund.", "crossfoot fund check q2/")
