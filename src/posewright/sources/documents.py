"""The file that the name of a Smart Primitive, a scene or a route stands for."""

import os
from pathlib import Path

from posewright.core.errors import unknown
from posewright.scene.documents import (
    PRIMITIVE_SUFFIX,
    ROUTE_SUFFIX,
    SCENE_SUFFIX,
    Document,
    Primitive,
    Route,
    Scene,
    file_of,
)
from posewright.sources.examples import PREFIX
from posewright.sources.names import Source

SUFFIXES: dict[type[Document], str] = {Primitive: PRIMITIVE_SUFFIX, Scene: SCENE_SUFFIX, Route: ROUTE_SUFFIX}
_EXAMPLES = Path(__file__).parents[1] / "examples"


def names_a_document(source: Source) -> bool:
    """Whether a name is that of a primitive, a scene or a route: any JSON file but a gait, or a bundled document."""
    name = os.fspath(source)
    if isinstance(source, str) and name.startswith(PREFIX):
        return any(name.removeprefix(PREFIX) in bundled(kind) for kind in SUFFIXES)
    return "\n" not in name and name.lower().endswith(".json") and not name.lower().endswith(".gait.json")


def bundled(kind: type[Document]) -> dict[str, Path]:
    """The documents that come with Posewright, by the NAME of `example:NAME`."""
    return {path.name.removesuffix(SUFFIXES[kind]): path for path in sorted(_EXAMPLES.rglob(f"*{SUFFIXES[kind]}"))}


def document_file(source: Source, kind: type[Document] | None = None, folder: Path | None = None) -> Path:
    """The file of a path or of `example:NAME`. folder: that of the document which names it, if one does."""
    if isinstance(source, str) and source.startswith(PREFIX):
        known = {name: path for each in ([kind] if kind else SUFFIXES) for name, path in bundled(each).items()}
        if (name := source.removeprefix(PREFIX)) not in known:
            raise unknown(name, known, "bundled document")
        return known[name]
    return Path(source) if folder is None else file_of(os.fspath(source), folder)
