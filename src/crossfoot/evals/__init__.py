"""Measure the fund checker: a generated corpus, a check of its key, and arms that are scored side by side."""

from crossfoot.evals.generate.build import build_corpus
from crossfoot.evals.labels import check_labels

__all__ = ["build_corpus", "check_labels"]
