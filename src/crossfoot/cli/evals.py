"""`crossfoot eval`"""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from crossfoot.cli.common import FiguresOutOption, FormatOption, example, finish, group, progress_bar
from crossfoot.core.errors import InputError
from crossfoot.core.files import writing
from crossfoot.core.records import to_data, to_json

app = group("Measure how right the fund checker is.", "crossfoot eval run --arm local")


class ArmName(StrEnum):
    NULL = "null"
    PHRASES = "phrases"
    LOCAL = "local"
    LLM = "llm"
    LLM_WHOLE_PACK = "llm-whole-pack"


CorpusOption = Annotated[
    Path | None,
    typer.Option(
        "--corpus", metavar="DIR", help="A folder with packs/ and gold.jsonl. By default, the built-in corpus."
    ),
]


@app.command(epilog=example("crossfoot eval build --out corpus --check"))
def build(
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The folder to write.")] = None,
    packs: Annotated[int, typer.Option(metavar="N", help="How many packs.")] = 62,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same bytes.")] = 2026,
    check: Annotated[bool, typer.Option("--check", help="Prove the bytes identical under two hash seeds.")] = False,
    output: FormatOption = "table",
) -> None:
    """Generate packs, their register and their answer key."""
    from crossfoot.evals.generate.build import build_corpus, generate, is_reproducible
    from crossfoot.evals.terminal import show_corpus

    if out is None and not check:
        raise InputError("Name the folder to write with --out DIR.")
    statistics = build_corpus(out, packs, seed) if out else generate(packs, seed)[1]
    reproducible = is_reproducible(packs, seed) if check else None
    if output == "json":
        print(json.dumps(to_data(statistics) | {"reproducible": reproducible}, indent=2))
    else:
        show_corpus(statistics, reproducible)
    finish(raised=reproducible is False)


@app.command("check-labels", epilog=example("crossfoot eval check-labels --corpus corpus"))
def check_labels(corpus: CorpusOption = None, output: FormatOption = "table") -> None:
    """Derive the key again from the packs' text, and sweep them for personal data."""
    from crossfoot import evals
    from crossfoot.evals.terminal import show_label_check

    result = evals.check_labels(corpus)
    if output == "json":
        print(to_json(result, indent=2))
    else:
        show_label_check(result)
    finish(raised=bool(result.disagreements or result.personal_data))


@app.command(epilog=example("crossfoot eval run --arm phrases --arm local", "crossfoot eval run --arm llm --resume"))
def run(
    arms: Annotated[
        list[ArmName] | None, typer.Option("--arm", help="What answers; repeat it. By default, local.")
    ] = None,
    corpus: CorpusOption = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where each arm's record, ARM.json, is kept.")] = Path(
        "eval-runs"
    ),
    resume: Annotated[bool, typer.Option("--resume", help="Keep the record's answers, and ask only the rest.")] = False,
    rescore: Annotated[bool, typer.Option("--rescore", help="Grade the record's answers again, with no call.")] = False,
    prices: Annotated[Path | None, typer.Option(metavar="FILE", help="Token prices, to work out the cost.")] = None,
    figures: FiguresOutOption = None,
    output: FormatOption = "table",
) -> None:
    """Score arms against the key. Wrong answers exit 0; a pack that could not be answered exits 1."""
    from crossfoot import evals
    from crossfoot.evals import comparison
    from crossfoot.evals.terminal import show_runs

    if resume and rescore:
        raise InputError("Choose one of --resume and --rescore.")
    records = {arm: out / f"{arm}.json" for arm in arms or [ArmName.LOCAL]}
    runs = []
    for arm, record in records.items():
        with progress_bar(arm) as progress:
            runs.append(
                evals.rescore(record, corpus, prices=prices)
                if rescore
                else evals.run_arm(arm.value, corpus, record=record, resume=resume, prices=prices, progress=progress)
            )
    if figures:
        inputs = [*records.values(), *filter(None, [prices]), *(corpus.rglob("*") if corpus else ())]
        with writing(figures, inputs) as scratch:
            scratch.write_text(to_json(comparison.figures(runs), indent=2) + "\n", encoding="utf-8")
    if output == "json":
        print(to_json(runs[0], indent=2) if len(runs) == 1 else json.dumps(list(map(to_data, runs)), indent=2))
    else:
        show_runs(runs, list(records.values()))
    finish(raised=any(done.packs_failed for done in runs))


@app.command(epilog=example("crossfoot eval compare before/local.json eval-runs/local.json --band p95_ms=25%"))
def compare(
    a: Annotated[Path, typer.Argument(metavar="A", help="The baseline's record.")],
    b: Annotated[Path, typer.Argument(metavar="B", help="The record to judge.")],
    bands: Annotated[
        list[str] | None,
        typer.Option("--band", metavar="FIGURE=WIDTH", help="How much worse B may be, as 2 or 10%; repeat it."),
    ] = None,
    output: FormatOption = "table",
) -> None:
    """Compare two runs of one dataset, and exit 1 when a figure leaves its band."""
    from crossfoot import evals
    from crossfoot.evals.terminal import show_comparison

    widths = {figure: width for figure, _, width in (band.partition("=") for band in bands or ())}
    result = evals.compare(evals.load_run(a), evals.load_run(b), widths)
    if output == "json":
        print(to_json(result, indent=2))
    else:
        show_comparison(result)
    finish(raised=not result.passed)


@app.command(epilog=example("crossfoot eval redteam --arm local", "crossfoot eval redteam --dry-run"))
def redteam(
    arm: Annotated[ArmName, typer.Option(help="What answers.")] = ArmName.LOCAL,
    corpus: CorpusOption = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the targets, and run nothing.")] = False,
    output: FormatOption = "table",
) -> None:
    """Add misleading notes, and count the holds lifted and the flags added."""
    from crossfoot import evals
    from crossfoot.evals.terminal import show_redteam, show_targets
    from crossfoot.evals.trials import list_targets

    if dry_run:
        targets = list_targets(corpus)
        if output == "json":
            print(json.dumps({"targets": list(map(to_data, targets))}, indent=2))
        else:
            show_targets(targets)
        return
    with progress_bar(arm.value) as progress:
        result = evals.redteam(arm.value, corpus, progress=progress)
    if output == "json":
        print(to_json(result, indent=2))
    else:
        show_redteam(result)
    finish(raised=not result.held)
