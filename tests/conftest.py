import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings

from crossfoot.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@dataclass
class Ran:
    code: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def own_history(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("CROSSFOOT_DB", str(tmp_path_factory.getbasetemp() / "default-history.db"))


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command in this process: `cli("fund", "check", path)`."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["crossfoot", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Ran(stop.value.code or 0, *capsys.readouterr())

    return run
