"""Replies already paid for, and the day's count of calls, in one SQLite file that processes can share."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path

from crossfoot.core.errors import InputError, Problem

_TABLES = """
CREATE TABLE IF NOT EXISTS replies (question TEXT PRIMARY KEY, reply TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS calls (day TEXT PRIMARY KEY, made INTEGER NOT NULL);
"""


class Cache:
    """A question is kept only as its fingerprint."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "replies.db"
        with self._opened() as database:
            database.executescript(_TABLES)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            if not self._path.exists():
                self._path.touch(mode=0o600)
            with closing(sqlite3.connect(self._path, timeout=30)) as database, database:
                yield database
        except (OSError, sqlite3.Error) as error:
            remedy = "Delete the file, or name another folder in CROSSFOOT_CACHE."
            raise InputError(Problem(f"Cannot use the reply cache: {error}.", str(self._path), remedy=remedy)) from None

    def get(self, question: str) -> str | None:
        with self._opened() as database:
            row = database.execute("SELECT reply FROM replies WHERE question = ?", (question,)).fetchone()
        return row[0] if row else None

    def put(self, question: str, reply: str) -> None:
        with self._opened() as database:
            database.execute("INSERT OR REPLACE INTO replies VALUES (?, ?)", (question, reply))

    def take_call(self, calls_max: int, day: date) -> bool:
        """Count one more call on `day`, unless that would pass the cap."""
        with self._opened() as database:
            database.execute("INSERT OR IGNORE INTO calls VALUES (?, 0)", (str(day),))
            taken = database.execute(
                "UPDATE calls SET made = made + 1 WHERE day = ? AND made < ?", (str(day), calls_max)
            )
            return taken.rowcount == 1
