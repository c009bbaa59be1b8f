"""How routes that take files describe them."""

from typing import Any

_FILE = {"type": "string", "format": "binary"}


def takes(*, plain: str | None = None, **fields: str) -> dict[str, Any]:
    """OpenAPI for multipart `fields`, each with its description, and for a `plain` body in place of the first."""
    files = {name: {"type": "array", "items": _FILE, "description": text} for name, text in fields.items()}
    form = {"type": "object", "properties": files, "required": [next(iter(fields))]}
    content: dict[str, Any] = {"multipart/form-data": {"schema": form}}
    if plain:
        content["application/octet-stream"] = {"schema": {**_FILE, "description": plain}}
    return {"requestBody": {"required": True, "content": content}}
