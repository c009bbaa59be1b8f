"""The tools as a Model Context Protocol server on standard input and output."""

import inspect
import tempfile
from collections.abc import Callable, Sequence
from functools import wraps
from importlib.metadata import version
from pathlib import Path

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from crossfoot.agent import SKILL
from crossfoot.agent.folders import Folders
from crossfoot.agent.replies import Replies
from crossfoot.agent.tools import Reply, Tools
from crossfoot.core.errors import InputError


def serve(roots: Sequence[Path], db: Path | None) -> None:
    folders = Folders(roots)
    guide = SKILL.read_text(encoding="utf-8").split("---\n", 2)[-1]
    instructions = f"{guide}\nThe tools may read these folders: {', '.join(map(str, folders.roots))}"
    server = MCPServer("crossfoot", instructions=instructions, version=version("crossfoot"), log_level="WARNING")
    read_only = ToolAnnotations(read_only_hint=True, destructive_hint=False, open_world_hint=False)
    with tempfile.TemporaryDirectory(prefix="crossfoot-") as scratch:
        for name, tool in inspect.getmembers(Tools(folders, Replies(Path(scratch)), db), inspect.ismethod):
            if not name.startswith("_"):
                server.tool(annotations=read_only, description=inspect.getdoc(tool))(_telling_errors(tool))
        server.run()


def _telling_errors(tool: Callable[..., Reply]) -> Callable[..., Reply]:
    """The server hides the message of any error but its own kind."""

    @wraps(tool)
    def call(**arguments: object) -> Reply:
        try:
            return tool(**arguments)
        except InputError as error:
            raise ToolError(str(error)) from None

    return call
