"""Write a corpus, and prove that its seed alone decides its bytes."""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import cycle, islice
from pathlib import Path
from random import Random

from crossfoot.core.errors import InputError, Problem
from crossfoot.core.files import StrPath
from crossfoot.evals.corpus import KEY_FILE, PACKS_FOLDER, REGISTER_FILES, Corpus, fingerprint, load_corpus
from crossfoot.evals.documents import read_record
from crossfoot.evals.generate.draft import clean_draft
from crossfoot.evals.generate.families import FAMILIES
from crossfoot.evals.generate.pack import label, render

SEED = 2026
PACKS = sum(family.count for family in FAMILIES)
PACKS_MAX = 100_000

_STATISTICS_FILE = "stats.json"
_ENTRIES = (PACKS_FOLDER, KEY_FILE, REGISTER_FILES[0], _STATISTICS_FILE)


@dataclass(frozen=True, slots=True)
class Statistics:
    """What a generated corpus holds. `sha256` is the dataset fingerprint that its runs carry."""

    seed: int
    packs: int
    stores: int
    allocations: int
    families: dict[str, int]
    registers: dict[str, int]
    findings: dict[str, int]
    actions: dict[str, int]
    sha256: str


def _tally(words: Iterable[str]) -> dict[str, int]:
    return dict(sorted(Counter(words).items()))


def generate(packs: int, seed: int) -> tuple[dict[str, bytes], Statistics]:
    """Every file by name. Each run of 62 packs holds the planned count of each family, in a shuffled order."""
    if not 1 <= packs <= PACKS_MAX:
        raise InputError(f"A corpus holds from 1 to {PACKS_MAX:,} packs.")
    plan = [family for family in FAMILIES for _ in range(family.count)]
    Random(seed).shuffle(plan)
    turns: Counter[str] = Counter()
    files, labels, register, stores, allocations = {}, [], [], 0, 0
    for number, family in enumerate(islice(cycle(plan), packs), 1):
        draft = clean_draft(f"AFP-{number:0{max(4, len(str(packs)))}}", Random(f"{seed}/{number}"), turns[family.name])
        turns[family.name] += 1
        family.plant(draft)
        text = render(draft)
        files[f"{PACKS_FOLDER}/{draft.id}.txt"] = text.encode()
        labels.append(label(draft, family.name, text))
        register.append({"id": draft.id, "register": draft.register})
        stores += len(draft.stores)
        allocations += len(draft.spend)
    lines = (json.dumps({"id": line.id, "family": line.family} | asdict(line)) for line in labels)
    files[KEY_FILE] = ("\n".join(lines) + "\n").encode()
    files[REGISTER_FILES[0]] = ("[\n" + ",\n".join(map(json.dumps, register)) + "\n]\n").encode()
    statistics = Statistics(
        seed,
        packs,
        stores,
        allocations,
        families=_tally(line.family for line in labels),
        registers=_tally(row["register"] for row in register),
        findings=_tally(line.finding for line in labels),
        actions=_tally(line.action for line in labels),
        sha256=fingerprint(files.items()),
    )
    files[_STATISTICS_FILE] = (json.dumps(asdict(statistics), indent=2) + "\n").encode()
    return files, statistics


def _is_untouched_build(folder: Path) -> bool:
    try:
        return read_record(Statistics, folder / _STATISTICS_FILE).sha256 == load_corpus(folder).sha256
    except InputError:
        return False


def build_corpus(out: StrPath, packs: int = PACKS, seed: int = SEED) -> Statistics:
    """Write a corpus into the folder `out`. Only an earlier build that nobody has edited is written over."""
    folder = Path(out)
    files, statistics = generate(packs, seed)
    try:
        earlier = [name for name in _ENTRIES if (folder / name).exists()]
        if earlier and not _is_untouched_build(folder):
            message = f"It holds {', '.join(earlier)}, which this command did not write or someone has changed."
            raise InputError(Problem(message, str(folder), remedy="Choose another folder."))
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".build-", dir=folder) as scratch:
            Path(scratch, PACKS_FOLDER).mkdir()
            for name, data in files.items():
                Path(scratch, name).write_bytes(data)
            for name in earlier:
                (folder / name).rename(Path(scratch, f"earlier-{name}"))
            for name in _ENTRIES:
                Path(scratch, name).rename(folder / name)
    except OSError as error:
        raise InputError(Problem(f"Cannot write it: {error.strerror}.", str(folder))) from None
    return statistics


@contextmanager
def opened_corpus(folder: StrPath | None) -> Iterator[Corpus]:
    """The corpus in `folder`, or else the default one, built for as long as the block lasts."""
    if folder is not None:
        yield load_corpus(folder)
        return
    with tempfile.TemporaryDirectory(prefix="crossfoot-corpus-") as scratch:
        build_corpus(scratch)
        yield load_corpus(scratch)


def is_reproducible(packs: int = PACKS, seed: int = SEED) -> bool:
    """Whether two fresh interpreters, with different hash seeds, generate the same bytes as this one."""
    program = (
        f"from {__name__} import fingerprint, generate; print(fingerprint(generate({packs:d}, {seed:d})[0].items()))"
    )
    here = fingerprint(generate(packs, seed)[0].items())
    return all(
        subprocess.check_output([sys.executable, "-P", "-c", program], env=os.environ | {"PYTHONHASHSEED": hash_seed})
        .decode()
        .strip()
        == here
        for hash_seed in ("1", "2")
    )
