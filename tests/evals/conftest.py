import json
import shutil

import pytest

from crossfoot import evals
from tests.llm.conftest import either, server, unconfigured  # noqa: F401


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The default corpus. Do not change it."""
    folder = tmp_path_factory.mktemp("corpus")
    evals.build_corpus(folder)
    return folder


class Cases:
    """A user's own corpus: the first pack of each family named."""

    def __init__(self, source, folder, families):
        rows = [json.loads(line) for line in (source / "gold.jsonl").read_text().splitlines()]
        self.folder, self.key = folder, [next(row for row in rows if row["family"] == name) for name in families]
        (folder / "packs").mkdir(parents=True)
        shutil.copy(source / "register.json", folder)
        self.paths = [folder / "packs" / f"{row['id']}.txt" for row in self.key]
        for path in self.paths:
            shutil.copy(source / "packs" / path.name, path)
        self.save()

    def save(self):
        (self.folder / "gold.jsonl").write_text("".join(json.dumps(row) + "\n" for row in self.key))


@pytest.fixture
def cases(built, tmp_path):
    return lambda *families: Cases(built, tmp_path / "own", families)
