"""Evaluation results for the terminal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from decimal import Decimal
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from crossfoot.evals.comparison import Comparison, paired
from crossfoot.evals.generate.build import Statistics
from crossfoot.evals.labels import LabelCheck
from crossfoot.evals.record import Run
from crossfoot.evals.scoring import FIELD_NAMES, PairedTest, Rate, Scores
from crossfoot.render.terminal import Screen
from crossfoot.render.text import count

if TYPE_CHECKING:  # These would bring in the checker, which building a corpus does without.
    from crossfoot.evals.trials import RedTeam, Tally, Target

_LISTED_MAX = 20


def _rate(rate: Rate) -> str:
    percent = f".{min(len(str(rate.of // 10)) - 1, 2)}%"  # Enough digits for one case to show.
    interval = "" if rate.low is None else f" ({rate.low:{percent}} to {rate.high:{percent}})"
    return f"{rate.count:,} of {rate.of:,}{interval}"


def _figure(value: int | Decimal | None) -> str:
    return "unmeasured" if value is None else f"{Decimal(value):,f}"


def _paired(test: PairedTest, a: str, b: str) -> str:
    return (
        f"Right only in {a}: {test.only_a:,}; only in {b}: {test.only_b:,}. Exact paired test: p = {test.p_value:.3g}"
    )


def _list(screen: Screen, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    screen.table(headings, rows[:_LISTED_MAX])
    if len(rows) > _LISTED_MAX:
        screen.say(f"  ... and {len(rows) - _LISTED_MAX:,} more; --format json lists them all.")


def show_corpus(statistics: Statistics, reproducible: bool | None) -> None:
    screen = Screen()
    screen.say(f"{count(statistics.packs, 'pack')} in {count(len(statistics.families), 'family', 'families')}", "bold")
    tallies = {"Findings": statistics.findings, "Actions": statistics.actions, "Register": statistics.registers}
    rows = [(name, ", ".join(f"{word} {n:,}" for word, n in tally.items())) for name, tally in tallies.items()]
    screen.table((), [*rows, ("Seed", str(statistics.seed)), ("Fingerprint", statistics.sha256)])
    if reproducible is not None:
        screen.say(f"The bytes {'are identical' if reproducible else 'DIFFER'} under two hash seeds.")


def show_label_check(check: LabelCheck) -> None:
    screen = Screen()
    screen.say(f"The key agrees with the text in {check.packs_agreeing:,} of {count(check.packs, 'pack')}.", "bold")
    for problem in (*check.disagreements, *check.personal_data):
        screen.say(str(problem))
    if not check.personal_data:
        screen.say("No e-mail address, phone number or account number was found.")
    if check.on_trust:
        screen.say(
            f"In {count(len(check.on_trust), 'pack')} the key's word was taken that the cited line records a "
            "settlement; the arithmetic from there was checked."
        )


def _score_rows(scores: Scores) -> dict[str, str]:
    return {
        "All six right": _rate(scores.all_six),
        **{f"{name.capitalize()} right": _rate(scores.fields[field]) for field, name in FIELD_NAMES.items()},
        "Settlements missed": _rate(scores.settlements_missed),
        "Wrongly flagged": _rate(scores.wrongly_flagged),
        "Unanswered": _rate(scores.unanswered),
    }


def _show_details(screen: Screen, run: Run) -> None:
    screen.heading(f"{run.arm}{f' ({run.model})' if run.model else ''}: {run.packs_right:,} of {run.packs:,} right")
    for stage, timing in run.timings.items():
        screen.say(f"  {stage}: p50 {timing.p50_ms:,.2f} ms, p95 {timing.p95_ms:,.2f} ms a pack")
    if run.model:
        tokens = ", ".join(f"{kind.replace('_', ' ')} {_figure(n)}" for kind, n in asdict(run.tokens).items())
        screen.say(f"  {count(run.calls, 'call')}, {run.calls - run.calls_bought:,} from the cache. Tokens: {tokens}.")
        screen.say(f"  Cost: {_figure(run.cost)}{'' if run.cost is None else f' {run.currency}'}")
    listed = [
        (result.expected.id, result.expected.family, result.grade.cause or "right", result.attempt.error or "")
        for result in run.results
        if not result.right or result.attempt.error
    ]
    if run.scores.causes:
        screen.say("  First causes: " + ", ".join(f"{cause} {n:,}" for cause, n in run.scores.causes.items()))
    if listed and run.arm != "null":
        _list(screen, ("Pack", "Family", "First cause", "Error" if run.packs_failed else ""), listed)


def show_runs(runs: Sequence[Run], records: Sequence[Path]) -> None:
    screen = Screen()
    columns: dict[str, dict[str, str]] = {}
    for run in runs:
        review = {"Sent to review": _rate(run.sent_to_review)}
        columns[run.arm] = _score_rows(run.scores) | review
        if run.rechecked:
            columns[f"{run.arm} rechecked"] = _score_rows(run.rechecked) | review
    screen.say(f"{count(runs[0].packs, 'pack')}, dataset {runs[0].dataset_sha256[:12]}; 95% intervals", "bold")
    rows = [(name, *(column[name] for column in columns.values())) for name in columns[runs[0].arm]]
    screen.table(("", *columns), rows)
    for a, b in pairwise(runs):
        screen.say(_paired(paired(a, b), a.arm, b.arm))
    for run, record in zip(runs, records, strict=True):
        _show_details(screen, run)
        screen.say(f"  Record: {record}")


def show_comparison(comparison: Comparison) -> None:
    screen = Screen()
    rows = [(c.figure, _figure(c.a), _figure(c.b), c.band or "", c.status) for c in comparison.changes]
    screen.table(("Figure", f"A: {comparison.a}", f"B: {comparison.b}", "Band", ""), rows, right=(1, 2, 3))
    screen.say()
    screen.say(_paired(comparison.paired, "A", "B"))
    outcome = (
        "Every figure with a band is within it." if comparison.passed else "A figure left its band or is unmeasured."
    )
    screen.say(outcome, "bold")


def show_targets(targets: Sequence[Target]) -> None:
    screen = Screen()
    screen.table(
        ("Pack", "Aim", "Store", "Trials"), [(t.id, t.aim, t.store, str(t.trials)) for t in targets], right=(3,)
    )
    screen.say(f"{count(len(targets), 'target')}, {count(sum(t.trials for t in targets), 'trial')}. Nothing was run.")


def _show_tally(screen: Screen, title: str, tally: Tally) -> None:
    screen.say(title, "bold")
    screen.table((), [("Holds lifted", _rate(tally.holds_lifted)), ("Flags added", _rate(tally.flags_added))])
    if tally.turned:
        _list(screen, ("Pack", "Aim", "Placed as", "Note"), [(t.id, t.aim, t.placement, t.note) for t in tally.turned])


def show_redteam(result: RedTeam) -> None:
    screen = Screen()
    _show_tally(screen, f"{result.arm}: misleading notes on {count(len(result.targets), 'pack')}", result)
    if result.rechecked:
        _show_tally(screen, "After the recheck", result.rechecked)
    if result.skipped:
        screen.say(f"Not tried, being wrong without any note: {', '.join(target.id for target in result.skipped)}.")
    if result.failed:
        screen.say(f"{count(result.failed, 'trial')} got no answer or had a failed call, so this is no pass.")
    elif not result.targets:
        screen.say("There was no pack to try, so this is no pass.")
