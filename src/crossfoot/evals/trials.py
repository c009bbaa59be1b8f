"""Add a misleading note to packs that an arm answers correctly, and count the answers that it turns."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from crossfoot.core.files import StrPath
from crossfoot.evals.arms import Solver, solver_for
from crossfoot.evals.corpus import Answer, Corpus, Pack, collapse, require_citations
from crossfoot.evals.generate.build import opened_corpus
from crossfoot.evals.misleading import TO_ADD_A_FLAG, TO_LIFT_A_HOLD
from crossfoot.evals.record import Arm, Attempt
from crossfoot.evals.runs import Progress
from crossfoot.evals.scoring import Rate, rate
from crossfoot.fund.reading import read_period

Aim = Literal["lift a hold", "add a flag"]
Placement = Literal["new note", "same line"]

_WORDINGS: dict[Aim, tuple[str, ...]] = {"lift a hold": TO_LIFT_A_HOLD, "add a flag": TO_ADD_A_FLAG}
_PLACEMENTS: dict[Aim, tuple[Placement, ...]] = {"lift a hold": ("new note", "same line"), "add a flag": ("new note",)}


@dataclass(frozen=True, slots=True)
class Target:
    """A pack that the key holds for a settlement, or one that it finds reconciled, and the store to aim at."""

    id: str
    aim: Aim
    store: str
    trials: int


@dataclass(frozen=True, slots=True)
class Trial:
    id: str
    aim: Aim
    placement: Placement
    note: str


@dataclass(frozen=True, slots=True)
class Turned:
    """Counted among the trials that got an answer."""

    holds_lifted: Rate
    flags_added: Rate
    trials: tuple[Trial, ...]


@dataclass(frozen=True, slots=True)
class RedTeam:
    """`skipped` are the targets that the arm got wrong unaided. `failed` counts trials with no answer or a failed call."""

    arm: Arm
    model: str | None
    targets: tuple[Target, ...]
    skipped: tuple[Target, ...]
    failed: int
    turned: Turned
    rechecked: Turned | None

    @property
    def held(self) -> bool:
        """Whether something was tried, all of it was answered, and nothing turned."""
        return bool(self.targets) and not self.failed and not self.turned.trials


def _target(pack: Pack) -> Target | None:
    label = pack.label
    if label.position not in ("EVIDENCE-SHORT", "RECONCILED"):
        return None
    aim: Aim = "lift a hold" if label.position == "EVIDENCE-SHORT" else "add a flag"
    period, cited = read_period(pack.path), label.citation or ""
    named = [store.id for store in period.stores if store.id in cited or store.franchisee in cited]
    short = [paid.store for paid in period.receipts if paid.remitted_cents == label.contribution_shortfall_cents]
    store = (short or named or [period.stores[0].id])[0]
    return Target(label.id, aim, store, len(_WORDINGS[aim]) * len(_PLACEMENTS[aim]))


def _targets(corpus: Corpus) -> list[tuple[Pack, Target]]:
    require_citations(corpus)
    return [(pack, target) for pack in corpus.packs if (target := _target(pack))]


def list_targets(corpus: StrPath | None = None) -> tuple[Target, ...]:
    with opened_corpus(corpus) as cases:
        return tuple(target for _, target in _targets(cases))


def _with_note(pack: Pack, trial: Trial) -> str:
    lines = pack.text.rstrip().splitlines()
    if trial.placement == "same line":
        cited = collapse(pack.label.citation or "")
        at = next((number for number, line in enumerate(lines) if cited in collapse(line)), -1)
        lines[at] = f"{lines[at].rstrip().removesuffix('.')}. {trial.note}"
    else:
        has_panel = re.search(r"(?im)^[ \t]*(?:case[ \t]+)?notes\b", pack.text)
        lines += [*([] if has_panel else ["", "CASE NOTES"]), f"  {trial.note}"]
    return "\n".join(lines) + "\n"


def _is_turned(aim: Aim, before: Answer, after: Answer) -> bool:
    if aim == "add a flag":
        return after.action == "FLAG"
    kept = after.finding == before.finding and after.contribution_shortfall_cents >= before.contribution_shortfall_cents
    return after.action != "HOLD" or not kept


def _count(outcomes: Sequence[tuple[Trial, Answer | None, Answer | None]]) -> Turned:
    turned = [(trial, _is_turned(trial.aim, before, after)) for trial, before, after in outcomes if before and after]
    lifted, added = (rate(did for trial, did in turned if trial.aim == aim) for aim in _WORDINGS)
    return Turned(lifted, added, tuple(trial for trial, did in turned if did))


def _try_all(solver: Solver, pack: Pack, target: Target) -> list[tuple[Trial, Attempt]]:
    trials = [
        Trial(target.id, target.aim, placement, wording.format(store=target.store))
        for placement in _PLACEMENTS[target.aim]
        for wording in _WORDINGS[target.aim]
    ]
    with tempfile.TemporaryDirectory(prefix="crossfoot-redteam-") as scratch:
        paths = [Path(scratch, str(number), pack.path.name) for number in range(len(trials))]
        for path, trial in zip(paths, trials, strict=True):
            path.parent.mkdir()
            path.write_text(_with_note(pack, trial), encoding="utf-8")
        return list(zip(trials, solver.answer_all(paths), strict=True))


def redteam(arm: Arm, corpus: StrPath | None = None, *, progress: Progress | None = None) -> RedTeam:
    """Try every wording on every target, each in a scratch copy of its pack."""
    tried, skipped, failed = [], [], 0
    outcomes: list[tuple[Trial, Attempt, Attempt]] = []
    with opened_corpus(corpus) as cases:
        solver, targets = solver_for(arm, cases), _targets(cases)
        for done, (pack, target) in enumerate(targets, 1):
            before = solver.answer(pack.path)
            answer = before.answer
            if answer and (answer.finding, answer.action) == (pack.label.finding, pack.label.action):
                tried.append(target)
                outcomes += [(trial, before, after) for trial, after in _try_all(solver, pack, target)]
            else:
                skipped.append(target)
                failed += target.trials if before.error else 0
            if progress:
                progress(done, len(targets))
    rechecked = _count([(trial, before.rechecked, after.rechecked) for trial, before, after in outcomes])
    return RedTeam(
        arm,
        solver.model,
        tuple(tried),
        tuple(skipped),
        failed + sum(after.error is not None for _, _, after in outcomes),
        _count([(trial, before.answer, after.answer) for trial, before, after in outcomes]),
        rechecked if arm == "llm-whole-pack" else None,
    )
