"""Refusing a glTF that is too large, before its size is paid for."""

from collections import Counter

import numpy as np

from posewright.core.errors import PosewrightError
from posewright.core.limits import (
    MAX_DECODED_BYTES,
    MAX_GLTF_DEPTH,
    MAX_GLTF_VALUES,
    MAX_PARTS,
    MAX_TRIANGLES,
    MAX_VERTICES,
)
from posewright.formats.gltf.document import COMPONENTS, WIDTHS, Document, Json
from posewright.formats.gltf.geometry import FAN, STRIP
from posewright.formats.gltf.nodes import Tree
from posewright.formats.gltf.references import values

_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{},'))
_DEEPER = np.zeros(256, np.int8)
_DEEPER[list(b"[{")], _DEEPER[list(b"]}")] = 1, -1
_MARKS_A_VALUE = 7  # At most, as in "key":"text", and with room for the brackets within strings
_OUTSIDE_MESHES = ("animations.*.samplers.*.input", "animations.*.samplers.*.output")


def within(count: int, limit: int, things: str, way_out: str = "simplify the mesh") -> None:
    if count > limit:
        raise PosewrightError(f"it has over {limit:,} {things}, which is the limit; {way_out}")


def check_json(text: bytes) -> None:
    """From its punctuation alone: parsed, a text can take thirty times its size, and copying it recurses."""
    marks = np.frombuffer(text.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_STRUCTURE), np.uint8)
    way_out = "export the character alone, with fewer animations"
    within(len(marks) // _MARKS_A_VALUE, MAX_GLTF_VALUES, "values in its JSON", way_out)
    marks = marks[~np.logical_xor.accumulate(marks == ord('"'))]
    within(int(np.count_nonzero(marks == ord(","))), MAX_GLTF_VALUES, "values in its JSON", way_out)
    depth = np.cumsum(_DEEPER[marks], dtype=np.int32).max(initial=0)
    within(depth, MAX_GLTF_DEPTH, "levels of nesting in its JSON", "export it without its custom properties")


def check_sizes(document: Document) -> None:
    """From its declared counts alone. A mesh counts each time that it is shown, and an array each time it is used."""
    accessors, nodes = document.all("accessors"), document.all("nodes")
    sizes = [_bytes(accessor) for accessor in accessors]
    shown = [nodes[node] for node in Tree(document).mesh_nodes]
    showings = Counter(node["mesh"] for node in shown)
    parts = vertices = triangles = 0
    decoded = sum(sizes[index] for path in _OUTSIDE_MESHES for index in values(document.json, path))
    decoded += sum(sizes[index] for index in values(document.json, "skins.*.inverseBindMatrices"))
    for index, mesh in enumerate(document.all("meshes")):
        for primitive in mesh["primitives"]:
            position = primitive["attributes"].get("POSITION")
            own = 0 if position is None else accessors[position]["count"]
            corners = accessors[primitive["indices"]]["count"] if "indices" in primitive else own
            parts, vertices = parts + showings[index], vertices + showings[index] * own
            triangles += showings[index] * (corners if primitive.get("mode") in (STRIP, FAN) else corners // 3)
            used = (each for path in ("attributes.*", "indices", "targets.*.*") for each in values(primitive, path))
            decoded += max(showings[index], 1) * sum(sizes[each] for each in used)
    within(parts, MAX_PARTS, "parts")
    within(vertices, MAX_VERTICES, "vertices")
    within(triangles, MAX_TRIANGLES, "triangles")
    within(decoded, MAX_DECODED_BYTES, "bytes of decoded data", "export it with fewer morph targets or animations")


def _bytes(accessor: Json) -> int:
    width = WIDTHS.get(accessor["type"], WIDTHS["MAT4"])
    return int(accessor["count"] * width * np.dtype(COMPONENTS[accessor["componentType"]]).itemsize)
