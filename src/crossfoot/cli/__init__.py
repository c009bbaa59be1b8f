"""The `crossfoot` command. Each command parses a request, makes one library call and prints."""

import gc
import io
import sys

from crossfoot.core.errors import InputError


def main() -> None:
    gc.set_threshold(100_000)  # A run keeps most of what it builds, so frequent collections only cost time.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        from crossfoot.cli.app import app
        from crossfoot.cli.common import BAD_INPUT, complain

        app(prog_name="crossfoot")
    except InputError as error:
        complain(error)
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(130)
