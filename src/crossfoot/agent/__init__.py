"""Read-only tools for assistants, over the Model Context Protocol."""

from pathlib import Path

SKILL = Path(__file__).with_name("SKILL.md")
