"""`crossfoot audit`"""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

import typer

from crossfoot.cli.common import FormatOption, example, finish, group
from crossfoot.render.text import printable

app = group("Check that a document agrees with the figures.", "crossfoot audit values memo.md --figures figures.json")

Documents = Annotated[list[Path], typer.Argument(metavar="DOC...", help="Markdown, text or Word (.docx) files.")]
ScopeOption = Annotated[
    Literal["narrative", "all"],
    typer.Option(help="'narrative' reads grammar and layout. 'all' goes by nearness alone and leaves nothing out."),
]
VerboseOption = Annotated[bool, typer.Option("--verbose", help="Also list what agrees and what was not checked.")]


def _show(report: object, output: str, lines: Iterable[str]) -> None:
    from crossfoot.audit.printing import as_json

    print(as_json(report) if output == "json" else printable("\n".join(lines)))


@app.command(epilog=example("crossfoot audit values examples/audit/memo.md --figures examples/audit/figures.json"))
def values(
    paths: Documents,
    figures: Annotated[Path, typer.Option(metavar="FILE", help="The true figures, as JSON, CSV or a workbook.")],
    scope: ScopeOption = "narrative",
    verbose: VerboseOption = False,
    output: FormatOption = "table",
) -> None:
    """Find figures that are misstated, or attached to the wrong subject."""
    from crossfoot.audit import check_values
    from crossfoot.audit.documents import read_documents
    from crossfoot.audit.printing import Excerpts, values_lines

    documents = read_documents(paths)
    report = check_values(documents, figures, scope=scope)
    _show(report, output, values_lines(report, Excerpts(documents), verbose=verbose))
    finish(raised=bool(report.violations))
