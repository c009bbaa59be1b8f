"""The options of every command that checks a fund's periods."""

from pathlib import Path
from typing import Annotated

import typer

PeriodsArgument = Annotated[
    list[Path],
    typer.Argument(
        metavar="PATH...", help="A text pack, a workbook, a folder of tables, or a folder of many such periods."
    ),
]
RegisterOption = Annotated[
    Path | None,
    typer.Option("--register", metavar="FILE", help="Each fund's standing, as JSON or CSV. Without it: active."),
]
RulebookOption = Annotated[
    Path | None, typer.Option("--rulebook", metavar="FILE", help="Your own rule table. Without it: AFR-2026.")
]
BankOption = Annotated[
    list[Path] | None,
    typer.Option("--bank", metavar="FILE", help="A statement of the fund's account. Repeat it for each file."),
]
