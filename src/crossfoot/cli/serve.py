"""`crossfoot serve` and `crossfoot mcp`"""

import typer

app = typer.Typer()
