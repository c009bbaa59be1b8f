"""The folders that the tools may read, and nothing beyond them."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from crossfoot.core.errors import InputError, Problem
from crossfoot.fund.reading.folder import COMMON


class Folders:
    def __init__(self, roots: Sequence[Path]) -> None:
        if missing := [root for root in roots if not root.is_dir()]:
            raise InputError(*(Problem("This is not a folder.", str(root)) for root in missing))
        self.roots = [root.resolve() for root in roots]

    def path(self, name: str) -> Path:
        """A relative name is looked for in each folder in turn. A folder is allowed only with all that it holds."""
        if "\0" in name:
            raise InputError("A path cannot hold a NUL character.")
        path = next((root / name for root in self.roots if (root / name).exists()), self.roots[0] / name)
        self._allow(path, set())
        return path.resolve()

    def paths(self, names: Iterable[str]) -> list[Path]:
        return [self.path(name) for name in names]

    def optional(self, name: str | None) -> Path | None:
        return self.path(name) if name else None

    def periods(self, names: Iterable[str]) -> list[Path]:
        """A period also reads the common folder beside it."""
        paths = self.paths(names)
        for common in (path.parent / COMMON for path in paths):
            if common.is_dir():
                self._allow(common, set())
        return paths

    def _allow(self, path: Path, seen: set[Path]) -> None:
        real = path.resolve()
        if not any(real.is_relative_to(root) for root in self.roots):
            remedy = f"The tools may read only: {', '.join(map(str, self.roots))}"
            raise InputError(Problem("This leads outside the folders named at start.", str(path), remedy=remedy))
        if real not in seen and real.is_dir():
            seen.add(real)
            for link in filter(Path.is_symlink, real.rglob("*")):
                self._allow(link, seen)
