"""Bad input, told in one layout: place, cause, the line itself, remedy."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from crossfoot.core.evidence import Evidence, place

_SHOWN_CHARS_MAX = 300
_SHOWN_PROBLEMS_MAX = 100


@dataclass(frozen=True, slots=True)
class Problem:
    """One thing wrong with the input. `text` is the offending line, and `value` the part of it to mark."""

    message: str
    file: str | None = None
    line: int | None = None
    cell: str | None = None
    text: str | None = None
    value: str | None = None
    remedy: str | None = None

    @classmethod
    def at(cls, source: Evidence, message: str, *, value: str | None = None, remedy: str | None = None) -> "Problem":
        return cls(message, source.file, source.line, source.cell, source.text, value, remedy)

    def __str__(self) -> str:
        lines = [f"{place(self.file, self.line, self.cell)}: {self.message}" if self.file else self.message]
        if self.text:
            shown = " ".join(self.text[:_SHOWN_CHARS_MAX].splitlines()).replace("\t", " ")
            number = str(self.line or "")
            lines.append(f"  {number} | {shown}")
            if self.value and shown.count(self.value) == 1:
                lines.append(f"  {' ' * len(number)} | {' ' * shown.index(self.value)}{'^' * len(self.value)}")
        if self.remedy:
            lines.append(f"  {self.remedy}")
        return "\n".join(lines)


class InputError(ValueError):
    """Input that cannot be used. `problems` holds everything found wrong with it."""

    def __init__(self, *problems: Problem | str) -> None:
        self.problems = tuple(Problem(p) if isinstance(p, str) else p for p in problems)
        super().__init__(*self.problems)

    def __str__(self) -> str:
        shown = [str(problem) for problem in self.problems[:_SHOWN_PROBLEMS_MAX]]
        if hidden := len(self.problems) - len(shown):
            shown.append(f"... and {hidden:,} more problems.")
        return "\n".join(shown)


class BadValue(ValueError):
    """One value that cannot be read. The reader that knows its place turns it into a `Problem`."""

    def __init__(self, message: str, remedy: str | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the import of an optional dependency, so that its absence says what to install."""
    try:
        yield
    except ImportError as error:
        remedy = f'In the crossfoot folder, run: pip install ".[{extra}]"'
        raise InputError(Problem(f"This needs the '{extra}' extra, which is not installed.", remedy=remedy)) from error
