"""The word lists in words.toml."""

import tomllib
from importlib.resources import files
from typing import Any

_LISTS: dict[str, Any] = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))


def _split(text: str) -> list[str]:
    return [" ".join(item.split()) for item in text.split(",")]


def listed(name: str) -> list[str]:
    return _split(_LISTS[name])


def table(name: str) -> dict[str, list[str]]:
    return {key: _split(text) for key, text in _LISTS[name].items()}
