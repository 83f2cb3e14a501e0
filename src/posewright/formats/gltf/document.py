"""A glTF document with a single buffer, and how things are added to it."""

import json
import struct
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from posewright.core.errors import PosewrightError

Json = dict[str, Any]

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
VERTICES, INDICES = 34962, 34963  # What a buffer view is for
JSON_CHUNK, BINARY_CHUNK = b"JSON", b"BIN\0"

_COMPONENT_OF = {np.dtype(code): component for component, code in COMPONENTS.items()}
_TYPE_OF = {width: name for name, width in WIDTHS.items()}


def _empty() -> Json:
    return {"asset": {"version": "2.0", "generator": "Posewright"}, "scene": 0, "scenes": [{"nodes": []}]}


@dataclass(eq=False)
class Document:
    json: Json = field(default_factory=_empty)
    binary: bytearray = field(default_factory=bytearray)

    def copy(self) -> "Document":
        return Document(json.loads(json.dumps(self.json)), bytearray(self.binary))

    def all(self, kind: str) -> list[Json]:
        """The entries of a top-level list such as "nodes"."""
        entries: list[Json] = self.json.get(kind, [])
        return entries

    @property
    def roots(self) -> list[int]:
        """The nodes at the top of the scene that is shown. Changing the list changes the scene."""
        roots: list[int] = self.json["scenes"][self.json.get("scene", 0)].setdefault("nodes", [])
        return roots

    def primitives(self) -> list[Json]:
        return [primitive for mesh in self.all("meshes") for primitive in mesh["primitives"]]

    def view(self, index: int) -> bytes:
        view = self.all("bufferViews")[index]
        start = view.get("byteOffset", 0)
        return bytes(memoryview(self.binary)[start : start + view["byteLength"]])

    def drop_extension(self, name: str) -> None:
        """Stop declaring an extension that nothing uses any more."""
        for declared in ("extensionsUsed", "extensionsRequired"):
            self.json[declared] = [other for other in self.json.get(declared, []) if other != name]

    def add(self, kind: str, entry: Json) -> int:
        self.json.setdefault(kind, []).append(entry)
        return len(self.json[kind]) - 1

    def add_bytes(self, data: bytes) -> int:
        """Append to the buffer, aligned. Returns where the data start."""
        self.binary += bytes(-len(self.binary) % 4)
        self.binary += data
        return len(self.binary) - len(data)

    def add_view(self, data: bytes, **fields: int) -> int:
        return self.add(
            "bufferViews", {"buffer": 0, "byteOffset": self.add_bytes(data), "byteLength": len(data), **fields}
        )

    def store(self, values: NDArray[Any], target: int | None = None, bounds: bool = False) -> Json:
        """Put values (count,) or (count, width) in the buffer, and describe them. Floats are stored as singles."""
        rows = values.reshape(len(values), -1)
        rows = rows.astype("<f4") if rows.dtype.kind == "f" else rows
        if not np.isfinite(rows).all():
            raise PosewrightError("cannot write a GLB: the character or its motion holds a value that is not finite")
        fields = {"target": target} if target else {}
        padded = rows
        if target == VERTICES and (spare := -rows[0].nbytes % 4):  # Each vertex must start on a multiple of 4 bytes.
            padded = np.pad(rows, ((0, 0), (0, spare // rows.itemsize)))
            fields["byteStride"] = padded[0].nbytes
        accessor = {
            "bufferView": self.add_view(padded.tobytes(), **fields),
            "componentType": _COMPONENT_OF[rows.dtype],
            "count": len(rows),
            "type": _TYPE_OF[rows.shape[1]],
        }
        return accessor | ({"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()} if bounds else {})

    def add_accessor(self, values: NDArray[Any], target: int | None = None, bounds: bool = False) -> int:
        return self.add("accessors", self.store(values, target, bounds))

    def to_glb(self) -> bytes:
        described = {key: value for key, value in self.json.items() if value != [] and key != "buffers"}
        if self.binary:
            described["buffers"] = [{"byteLength": len(self.binary)}]
        text = json.dumps(described, separators=(",", ":"), allow_nan=False).encode()
        chunks = _chunk(JSON_CHUNK, text, b" ") + (_chunk(BINARY_CHUNK, self.binary, b"\0") if self.binary else b"")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def _chunk(kind: bytes, data: bytes | bytearray, filler: bytes) -> bytes:
    padding = filler * (-len(data) % 4)
    return struct.pack("<I4s", len(data) + len(padding), kind) + data + padding
