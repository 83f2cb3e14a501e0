"""Listing, opening, saving and uploading."""

import msgspec
from anyio import to_thread
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from posewright import __version__
from posewright.api.characters import BUILT_IN_CHARACTERS
from posewright.api.examples import example_names
from posewright.api.outputs import MOTION_FORMATS
from posewright.apps.studio.exchange import PACKETS, bytes_of, quick, studio_of
from posewright.apps.studio.folder import CLIPS, MAX_TEXT_BYTES, MESHES, SIDE_FILES, TEXTS
from posewright.apps.studio.studio import Studio
from posewright.core.limits import MAX_MODEL_BYTES
from posewright.formats.packet import pack
from posewright.motion.gait.builtin_files import builtin_files


class Nothing(msgspec.Struct):
    pass


class Named(msgspec.Struct):
    path: str


def session(studio: Studio, _: Nothing) -> object:
    return {
        "version": __version__,
        "folder": str(studio.folder.root).encode(errors="replace").decode(),
        "characters": BUILT_IN_CHARACTERS,
        "gaits": list(builtin_files()),
        "examples": example_names(),
        "formats": list(MOTION_FORMATS),
        "suffixes": {"meshes": MESHES, "clips": CLIPS, "sideFiles": SIDE_FILES},
        "maxUploadBytes": MAX_MODEL_BYTES,
    }


def read(studio: Studio, asked: Named) -> object:
    text, revision = studio.folder.read_text(asked.path)
    return {"text": text, "revision": revision}


async def write(request: Request) -> Response:
    """The body is the file. `over` is the revision that it may replace."""
    folder, name = studio_of(request).folder, request.query_params.get("path", "")
    folder.path(name)  # Refused before it is received
    data = await bytes_of(request, MAX_TEXT_BYTES if name.lower().endswith(TEXTS) else MAX_MODEL_BYTES)
    revision = await to_thread.run_sync(folder.write, name, data, request.query_params.get("over"))
    return Response(pack(revision), media_type=PACKETS)


ROUTES = [
    quick("/session", Nothing, session),
    quick("/files/list", Nothing, lambda studio, _: studio.folder.names()),
    quick("/files/revision", Named, lambda studio, asked: studio.folder.revision(asked.path)),
    quick("/files/read", Named, read),
    Route("/files/write", write, methods=["POST"]),
]
