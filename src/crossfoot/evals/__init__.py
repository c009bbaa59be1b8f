"""Measure the fund checker: a generated corpus, a check of its key, and arms that are scored side by side."""

from typing import TYPE_CHECKING

from crossfoot.core.lazy import on_first_use

if TYPE_CHECKING:
    from crossfoot.evals.comparison import compare
    from crossfoot.evals.generate.build import build_corpus
    from crossfoot.evals.labels import check_labels
    from crossfoot.evals.record import Arm, Run, load_run
    from crossfoot.evals.runs import rescore, run_arm
    from crossfoot.evals.trials import redteam

__all__ = ["Arm", "Run", "build_corpus", "check_labels", "compare", "load_run", "redteam", "rescore", "run_arm"]

_MODULES = {
    "Arm": "record",
    "Run": "record",
    "build_corpus": "generate.build",
    "check_labels": "labels",
    "compare": "comparison",
    "load_run": "record",
    "redteam": "trials",
    "rescore": "runs",
    "run_arm": "runs",
}

if not TYPE_CHECKING:  # Building a corpus and checking its key never import the checker.
    __getattr__ = on_first_use(__name__, _MODULES)
