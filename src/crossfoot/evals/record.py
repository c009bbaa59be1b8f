"""What a run leaves behind."""

from dataclasses import dataclass
from decimal import Decimal
from math import isfinite
from pathlib import Path
from typing import Literal

from crossfoot.core.errors import InputError, Problem
from crossfoot.core.files import StrPath, writing
from crossfoot.core.limits import MB
from crossfoot.core.records import to_json
from crossfoot.evals.corpus import Answer, Label
from crossfoot.evals.documents import read_record
from crossfoot.evals.scoring import Grade, Rate, Scores
from crossfoot.llm.usage import Call, Tokens

Arm = Literal["null", "phrases", "local", "llm", "llm-whole-pack"]

_RECORD_BYTES_MAX = 512 * MB


@dataclass(frozen=True, slots=True)
class Attempt:
    """What an arm made of one pack, before grading: all that rescoring needs.

    `error` says why there is no answer, or which call failed behind one; such a pack is asked again on resuming.
    `milliseconds` is by stage. Only `llm-whole-pack` has a `rechecked` answer.
    """

    answer: Answer | None
    milliseconds: dict[str, float]
    error: str | None = None
    needs_review: bool = False
    confidence: float | None = None
    reason: str | None = None
    rechecked: Answer | None = None
    calls: tuple[Call, ...] = ()


@dataclass(frozen=True, slots=True)
class PackScore:
    expected: Label
    attempt: Attempt
    grade: Grade
    rechecked: Grade | None

    @property
    def right(self) -> bool:
        return self.grade.cause is None


@dataclass(frozen=True, slots=True)
class Timing:
    p50_ms: float
    p95_ms: float

    def __post_init__(self) -> None:
        if not isfinite(self.p50_ms + self.p95_ms):
            raise ValueError("a time is a number of milliseconds")


@dataclass(frozen=True, slots=True)
class Run:
    """One arm on one corpus. A figure that was not measured is None.

    The dataset is the packs, the register and the key; `packs_sha256` leaves out the key. `calls`, `tokens` and `cost`
    cover every reply that the answers rest on, and `calls_bought` those that did not come from the cache.
    """

    arm: Arm
    model: str | None
    dataset_sha256: str
    packs_sha256: str
    rulebook_sha256: str
    version: str
    packs: int
    packs_right: int
    packs_failed: int
    scores: Scores
    rechecked: Scores | None
    sent_to_review: Rate
    timings: dict[str, Timing]
    calls: int
    calls_bought: int
    tokens: Tokens
    cost: Decimal | None
    currency: str | None
    results: tuple[PackScore, ...]


def load_run(path: StrPath) -> Run:
    return read_record(Run, path, "Name a record that 'crossfoot eval run' wrote.", _RECORD_BYTES_MAX)


def save_run(run: Run, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(Problem(f"Cannot write there: {error.strerror}.", str(path.parent))) from None
    with writing(path) as scratch:
        scratch.write_text(to_json(run) + "\n", encoding="utf-8")
