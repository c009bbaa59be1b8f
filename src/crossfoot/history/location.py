"""Where the history file is."""

import os
from pathlib import Path

from crossfoot.core.files import StrPath


def locate(db: StrPath | None = None) -> Path:
    """`db`, else `CROSSFOOT_DB`, else a file in the user's data folder."""
    if named := db or os.environ.get("CROSSFOOT_DB"):
        return Path(named)
    from platformdirs import user_data_path

    return user_data_path("crossfoot", appauthor=False) / "history.db"
