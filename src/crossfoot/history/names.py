"""Files that are checked in a scratch folder, and shown under the names that their owner knows."""

import json
import os
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import TypeVar

from crossfoot.core.records import from_json, to_json
from crossfoot.fund.result import PeriodResult

T = TypeVar("T")


def mirrored(folder: str, name: str) -> PurePath:
    """A file's whole path, less its root and any `..`, so that it stays inside whatever folder it is put under."""
    return PurePath(*PurePath(os.path.normpath(PurePath(os.sep, folder, name))).parts[1:])


def period_path(folder: str, result: PeriodResult) -> PurePath:
    """The mirrored pack, workbook or folder. A period's own files come first, and a folder has its id as its name."""
    first = mirrored(folder, result.inputs[0].file)
    return first.parent if first.parent.name == result.id else first


def renamed(record: T, scratch: Path, names: Mapping[str, str] | None = None) -> T:
    """`record` with each path in `names` replaced, and `scratch` taken off the front of any other."""
    text = to_json(record)
    for old, new in (*sorted((names or {}).items(), key=lambda pair: -len(pair[0])), (f"{scratch}{os.sep}", "")):
        text = text.replace(_as_json(old), _as_json(new))
    return from_json(type(record), text)


def _as_json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]
