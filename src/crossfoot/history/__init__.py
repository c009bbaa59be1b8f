"""Saved runs and people's decisions."""

from crossfoot.history.checking import check

__all__ = ["check"]
