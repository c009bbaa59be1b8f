"""Saved runs and people's decisions."""

from typing import TYPE_CHECKING

from crossfoot.core.lazy import on_first_use
from crossfoot.history.checking import check

if TYPE_CHECKING:
    from crossfoot.history.book import History

__all__ = ["History", "check"]

if not TYPE_CHECKING:  # A check with no history file never waits for SQLAlchemy.
    __getattr__ = on_first_use(__name__, {"History": "book"})
