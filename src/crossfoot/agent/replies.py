"""A reply that fits an assistant's context. A larger one goes to a file, and is returned by name."""

import json
from pathlib import Path
from typing import Any

from crossfoot.core.errors import InputError
from crossfoot.core.evidence import stable_id
from crossfoot.core.files import writing

REPLY_CHARS_MAX = 20_000


class Replies:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._written: dict[str, Path] = {}

    def fit(self, data: dict[str, Any]) -> dict[str, Any]:
        """Keys are left out whole, the largest first, since part of a list could be taken for all of it."""
        sizes = {key: len(json.dumps(value, ensure_ascii=False)) for key, value in data.items()}
        if sum(sizes.values()) <= REPLY_CHARS_MAX:
            return data
        text = json.dumps(data, ensure_ascii=False, indent=1)
        name = f"{stable_id('result', text)}.json"
        self._written[name] = self._folder / name
        with writing(self._written[name]) as scratch:
            scratch.write_text(text, encoding="utf-8")
        while sum(sizes.values()) > REPLY_CHARS_MAX:
            del sizes[max(sizes, key=sizes.__getitem__)]
        left_out = [key for key in data if key not in sizes]
        kept = {key: data[key] for key in sizes}
        return kept | {"left_out": left_out, "result_name": name, "result_file": str(self._written[name])}

    def read(self, name: str, offset: int) -> dict[str, Any]:
        if name not in self._written:
            raise InputError(f"No tool has returned the result_name '{name}'.")
        text, start = self._written[name].read_text(encoding="utf-8"), max(offset, 0)
        end = start + REPLY_CHARS_MAX
        return {"text": text[start:end], "next_offset": end if end < len(text) else None}
