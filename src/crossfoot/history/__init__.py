"""Saved runs and people's decisions."""

from typing import TYPE_CHECKING

from crossfoot.history.checking import check

if TYPE_CHECKING:
    from crossfoot.history.book import History

__all__ = ["History", "check"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """`History` is loaded on first use, so that a check with no history file never waits for SQLAlchemy."""
        if name != "History":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from crossfoot.history.book import History

        return History
