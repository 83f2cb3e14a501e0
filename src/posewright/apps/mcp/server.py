"""The server: its tools, and how their refusals reach the model."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from anyio.from_thread import check_cancelled
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from posewright import __version__
from posewright.apps.mcp.folder import Folder
from posewright.apps.mcp.playback import flattened
from posewright.apps.mcp.tools.characters import CharacterTools
from posewright.apps.mcp.tools.documents import DocumentTools
from posewright.apps.mcp.tools.exporting import ExportTools
from posewright.apps.mcp.tools.feedback import FeedbackTools
from posewright.apps.mcp.tools.programmes import ProgrammeTools
from posewright.core.errors import PosewrightError

INSTRUCTIONS = """\
Posewright turns Posecode, a short text about one person's movement, into animation on any humanoid, and measures it.
To make a movement: read guide once; write the document; call solve with its text, and mend each FAIL at the line that
it names; see that each step ends where you meant; look at picture; then export. browse has examples to start from, and
programme makes a patient's handout of them. Paths are relative to the served folder."""


def mcp_server(root: Path) -> MCPServer:
    folder = Folder(root)
    documents, feedback, characters = DocumentTools(folder), FeedbackTools(folder), CharacterTools(folder)
    server = MCPServer("posewright", instructions=INSTRUCTIONS, version=__version__, log_level="WARNING")
    solving = threading.Lock()  # Calls come on threads. One solve at a time bounds the memory; quick tools never wait.
    prose = (documents.guide, documents.browse)
    quick = (*prose, documents.check)
    writing = (
        ExportTools(folder).export,
        ProgrammeTools(folder).programme,
        characters.rig,
        characters.pack,
        characters.gate,
    )
    for tool in (*quick, feedback.solve, feedback.picture, *writing):
        hints = ToolAnnotations(read_only_hint=tool not in writing, open_world_hint=False)
        answering = _answering(flattened(tool), threading.Lock() if tool in quick else solving)
        server.add_tool(answering, annotations=hints, structured_output=tool not in prose)
    server.resource("posewright://guide", name="Writing Posecode", mime_type="text/markdown")(documents.guide)
    return server


def _answering(tool: Callable[..., Any], lock: threading.Lock) -> Callable[..., Any]:
    @wraps(tool)
    def call(**arguments: Any) -> Any:
        try:
            with lock:
                check_cancelled()  # It may have waited long for its turn.
                return tool(**arguments)
        except PosewrightError as error:
            raise ToolError(str(error)) from None

    return call
