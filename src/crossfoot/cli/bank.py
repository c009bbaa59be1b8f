"""`crossfoot bank`"""

from crossfoot.cli.common import group

app = group("Read bank statements.", "crossfoot bank read june.bai")
