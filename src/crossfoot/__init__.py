"""Proves that money went where the paperwork says, to the cent, and quotes the line that shows it."""

from crossfoot.core.errors import InputError

__all__ = ["InputError"]
