"""Four invented markets that show what the check is for, and a memo about them with one figure on the wrong store."""

import shutil
from pathlib import Path

from crossfoot.core.errors import InputError, Problem

DEMO = Path(__file__).with_name("periods")
MEMO = DEMO / "memo.md"

LESSONS = {
    "harbor": "A clean quarter. Its note speaks of netting, but only to quote a rule.",
    "lakeside": "Every column ties, yet the fund is short: a note says that one remittance was never cash.",
    "millbrook": "Spreadsheets with two ordinary faults, each shown with its arithmetic and its line.",
    "ridgeway": "Every column ties and no note tells. Only the bank statement shows the missing money.",
}


def copy_demo(folder: Path) -> None:
    try:
        shutil.copytree(DEMO, folder, copy_function=shutil.copyfile)
    except OSError as error:
        raise InputError(
            Problem(f"Cannot write it: {error.strerror}.", str(folder), remedy="Choose a new name.")
        ) from None
