"""Documents from files, text and JSON values, and back."""

import os
from pathlib import Path
from typing import Any

from posewright.core.limits import MAX_WORLD_BYTES
from posewright.core.text import read_text
from posewright.formats.atomic import write_atomically
from posewright.scene.documents import fields
from posewright.scene.documents.common import SCHEMA_VERSION
from posewright.scene.documents.json_text import json_bytes, parse_json, require_shallow, with_lines
from posewright.scene.documents.primitive import PRIMITIVE_FORMAT, Primitive
from posewright.scene.documents.problems import DocumentError, Problem, quoted
from posewright.scene.documents.route import Route
from posewright.scene.documents.rules import AnyDocument, Document, valid
from posewright.scene.documents.scene import SCENE_FORMAT, Scene

File = str | os.PathLike[str]

NOUNS: dict[type, str] = {Primitive: "a Smart Primitive", Scene: "a scene", Route: "a route"}


def read_primitive(path: File) -> Primitive:
    return read_document(path, Primitive)


def read_scene(path: File) -> Scene:
    return read_document(path, Scene)


def read_route(path: File) -> Route:
    return read_document(path, Route)


def read_document(path: File, kind: type[AnyDocument]) -> AnyDocument:
    """Raises DocumentError, with the line, the JSON path and the cause of each fault. Clips are not opened."""
    return parse_document(read_text(Path(path), MAX_WORLD_BYTES, NOUNS[kind]), kind, os.fspath(path))


def parse_document(text: str, kind: type[AnyDocument], name: str = "") -> AnyDocument:
    """name: for errors."""
    try:
        return document_from_data(parse_json(text), kind)
    except DocumentError as error:
        raise DocumentError(with_lines(error.problems, text), name) from None


def document_from_data(data: object, kind: type[AnyDocument]) -> AnyDocument:
    """data: what a JSON parser made of the file."""
    require_shallow(data)
    if isinstance(data, dict):
        if (found := kind_of(data)) not in (kind, None):
            raise DocumentError([Problem("$", f"is {NOUNS[found]}, where {NOUNS[kind]} is needed")])
        if found is None and kind is not Route:
            wanted = PRIMITIVE_FORMAT if kind is Primitive else SCENE_FORMAT
            cause = f'is {quoted(data["format"]) if "format" in data else "missing"}; {NOUNS[kind]} has "{wanted}"'
            raise DocumentError([Problem("$.format", cause)])
        field = "version" if kind is Route else "schema_version"
        if isinstance(version := data.get(field), int) and version > SCHEMA_VERSION:
            cause = f"is {version}, and this Posewright reads version {SCHEMA_VERSION}; upgrade it"
            raise DocumentError([Problem(f"$.{field}", cause)])
    return valid(fields.from_data(kind, data))


def kind_of(data: object) -> type[Document] | None:
    """What a JSON value says that it is."""
    if not isinstance(data, dict):
        return None
    named = str(data.get("format")).strip().lower()
    kinds: dict[str, type[Document]] = {PRIMITIVE_FORMAT: Primitive, SCENE_FORMAT: Scene}
    return kinds.get(named, Route if "commands" in data else None)


def document_data(document: Document) -> dict[str, Any]:
    """The JSON value of a document: exactly the format's fields, then those that it came with."""
    return dict(fields.to_data(document))


def encode_document(document: Document) -> bytes:
    """Refuses a document that could not be read back."""
    data = document_data(document)
    document_from_data(data, type(document))
    encoded = json_bytes(data)
    if len(encoded) > MAX_WORLD_BYTES:
        raise DocumentError(
            [Problem("$", f"is too large: {NOUNS[type(document)]} is at most {MAX_WORLD_BYTES:,} bytes")]
        )
    return encoded


def write_document(document: Document, path: File) -> None:
    """Paths in it are written as they stand. `relocated` first, to save it in another folder."""
    write_atomically(path, encode_document(document))
