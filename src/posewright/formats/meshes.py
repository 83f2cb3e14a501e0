"""OBJ, PLY and STL files, read by trimesh and made into glTF documents."""

import io
import logging
import re
import struct
import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from posewright.core import srgb
from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_PARTS, MAX_TEXTURE_PIXELS, MAX_TRIANGLES, MAX_VERTICES
from posewright.core.part import Part
from posewright.formats.gltf.build import add_part
from posewright.formats.gltf.document import Document
from posewright.formats.gltf.geometry import same_place, smooth_normals
from posewright.formats.gltf.references import damaged
from posewright.formats.gltf.sizes import within
from posewright.formats.images import image_type
from posewright.formats.side_files import HiddenError, ModelFiles, OutsideError, as_utf8
from posewright.formats.side_names import spellings

_STL_HEADER, _STL_TRIANGLE = 84, 50  # bytes


class _SideFiles(dict[str, bytes]):
    """Serves trimesh a mesh's materials and textures. It is usable without those that are missing."""

    def __init__(self, files: ModelFiles) -> None:
        self._files = files
        self._library = ""  # The name of the .mtl file, from whose folder its textures are named
        self.refusal: PosewrightError | None = None  # trimesh swallows every error.

    def __bool__(self) -> bool:
        return True

    def __missing__(self, name: str) -> bytes:
        """trimesh asks for a library of materials by indexing."""
        self._library, data = self._found(name)
        return as_utf8(data)

    def get(self, name: str, default: Any = None) -> Any:
        """trimesh asks for a texture."""
        data = self._found(name)[1]
        if image_type(data) is None:
            self._files.notes.append(f"its colours are incomplete: {name[:80]!r} is not an image")
            raise OSError(name)
        return data

    def _found(self, name: str) -> tuple[str, bytes]:
        errors: list[PosewrightError] = []
        for spelling in spellings(name.strip(), self._library):
            try:
                return spelling, self._files.beside(spelling)
            except PosewrightError as error:
                errors.append(error)
        withheld = (error for error in errors if isinstance(error, HiddenError | OutsideError))
        self.refusal = self.refusal or next(withheld, None)
        self._files.notes.append(f"its colours are incomplete: {errors[0]}")
        raise OSError(name)


def load_mesh(data: bytes, kind: str, files: ModelFiles) -> Document:
    """The file as a document. `kind` is obj, ply or stl."""
    from trimesh.exchange import obj, ply, stl

    logging.getLogger("trimesh").setLevel(logging.CRITICAL)
    data = {"obj": _checked_obj, "ply": _checked_ply, "stl": _checked_stl}[kind](data)
    sides = _SideFiles(files)
    loaders: dict[str, Any] = {"obj": obj.load_obj, "ply": ply.load_ply, "stl": stl.load_stl}
    options = {"split_objects": True, "split_groups": True} if kind == "obj" else {}
    try:
        with warnings.catch_warnings(action="ignore"):
            loaded = loaders[kind](io.BytesIO(data), resolver=sides, **options)
            meshes = loaded.get("geometry", {files.path.stem: loaded})
            parts = [_part(str(name), mesh, kind) for name, mesh in meshes.items() if len(mesh.get("faces", ()))]
    except PosewrightError:
        raise
    except IndexError as error:
        raise damaged("a vertex index is out of range, or a line is cut short") from error
    except Exception as error:  # trimesh lets whatever a bad file causes through.
        raise damaged(f"it cannot be read as {kind.upper()}") from error
    if sides.refusal:
        raise sides.refusal
    within(len(parts), MAX_PARTS, "parts")
    within(sum(len(part.faces) for part in parts), MAX_TRIANGLES, "triangles")
    document = Document()
    for part in parts[::-1] if kind == "obj" else parts:  # trimesh lists an OBJ's objects from last to first.
        add_part(document, part)
    return document


def _checked_obj(data: bytes) -> bytes:
    """The text in the one form that trimesh reads rightly: no comments, single spaces, no indents."""
    text = as_utf8(data).replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(b"\\\n", b" ")
    text = re.sub(rb"(?m)(^| )#.*", b"", text.replace(b"\t", b" ").replace("\N{NO-BREAK SPACE}".encode(), b" "))
    text = b"\n" + re.sub(rb"  +", b" ", text) + b"\n"
    text = text.replace(b"\n ", b"\n").replace(b" \n", b"\n")
    within(text.count(b"\nv "), MAX_VERTICES, "vertices")
    within(text.count(b"\nf "), MAX_TRIANGLES, "triangles")
    if short := re.search(rb"\n[vf]( \S+){0,2}\n", text):
        raise damaged(f"the line {short[0].strip().decode()!r:.40} is cut short")
    if re.search(rb"\nf( [^\n]*)? 0[/ \n]", text):
        raise damaged("vertex index 0 is out of range, for OBJ counts from 1")
    return _with_absolute_indices(text) if re.search(rb"\nf [^\n]*-", text) else text


def _with_absolute_indices(text: bytes) -> bytes:
    """A negative index counts back from its own line. trimesh would count back from the end of the file."""
    counts, lines = {b"v": 0, b"vt": 0, b"vn": 0}, text.split(b"\n")

    def absolute(index: bytes, count: int) -> bytes:
        if not re.fullmatch(rb"-\d{1,18}", index):
            return index
        if not 0 < -int(index) <= count:
            raise damaged(f"vertex index {int(index)} is out of range")
        return b"%d" % (count + 1 + int(index))

    for number, line in enumerate(lines):
        keyword, *corners = line.split(b" ")
        if keyword in counts:
            counts[keyword] += 1
        elif keyword == b"f":
            fixed = (b"/".join(map(absolute, corner.split(b"/"), counts.values())) for corner in corners)
            lines[number] = b" ".join([keyword, *fixed])
    return b"\n".join(lines)


def _checked_ply(data: bytes) -> bytes:
    data = as_utf8(data) if data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")) else data
    header, found, body = data.partition(b"end_header")
    if not found:
        raise damaged("it is truncated within its header, or is not PLY")
    counts = {name: int(count) for name, count in re.findall(rb"element\s+(\w+)\s+(\d{1,18})", header)}
    within(counts.get(b"vertex", 0), MAX_VERTICES, "vertices")
    within(counts.get(b"face", 0), MAX_TRIANGLES, "triangles")
    header = as_utf8(header)
    if not re.search(rb"format\s+ascii", header):
        return header + found + body
    rows = [row for row in map(bytes.strip, body.splitlines()) if row]
    if len(rows) < sum(counts.values()):
        raise damaged(f"it is truncated: {len(rows):,} of its {sum(counts.values()):,} rows are there")
    return b"\n".join([*filter(None, map(bytes.strip, header.splitlines())), found, *rows, b""])


def _checked_stl(data: bytes) -> bytes:
    count = struct.unpack_from("<I", data, _STL_HEADER - 4)[0] if len(data) >= _STL_HEADER else 0
    size = _STL_HEADER + count * _STL_TRIANGLE
    if len(data) != size and b"endsolid" in (text := as_utf8(data)).lower():
        within(text.count(b"endfacet"), MAX_TRIANGLES, "triangles")
        return b"\n".join(text.splitlines())
    if len(data) < size:
        raise damaged("it is truncated, or is not STL")
    within(count, MAX_TRIANGLES, "triangles")
    return data[:size]


def _part(name: str, mesh: dict[str, Any], kind: str) -> Part:
    from trimesh.geometry import triangulate_quads

    positions, faces = np.asarray(mesh["vertices"], float), np.asarray(triangulate_quads(mesh["faces"]), np.int64)
    if not (np.abs(positions) < 1e18).all():
        raise damaged("its positions hold NaN or infinity")
    if faces.min() < -len(positions) or faces.max() >= len(positions) or (kind != "obj" and faces.min() < 0):
        raise IndexError
    faces %= len(positions)
    if kind == "stl":  # It stores each triangle apart from its neighbours.
        merged = same_place(positions)
        positions, faces = positions[np.unique(merged, return_index=True)[1]], merged[faces]
    normals = np.asarray(mesh.get("vertex_normals", ()), float)
    if normals.shape != positions.shape or not (np.isfinite(normals).all() and normals.any(axis=1).all()):
        normals = smooth_normals(positions, faces)
    unbound = np.zeros((len(positions), 4))
    return _painted(Part(name, positions, normals, faces, unbound.astype(np.int64), unbound), mesh)


def _painted(part: Part, mesh: dict[str, Any]) -> Part:
    colours = mesh.get("vertex_colors")
    if colours is not None and len(colours) == len(part.positions):
        colours = np.nan_to_num(np.asarray(colours)[:, :3])
        levels = colours / 255 if colours.dtype.kind != "f" or colours.max() > 1 else colours
        part = replace(part, colour=(1.0, 1.0, 1.0), vertex_colours=srgb.to_linear(levels))
    material = getattr(mesh.get("visual"), "material", None)
    if material is not None:  # trimesh adds the material's name to the object's.
        part = replace(part, name=part.name.removesuffix(f"_{material.name}"))
    uvs, image = getattr(mesh.get("visual"), "uv", None), getattr(material, "image", None)
    # Where a material has no image, trimesh puts in a stand-in that came from no file, and so has no format.
    if image is not None and image.format and uvs is not None and image.width * image.height <= MAX_TEXTURE_PIXELS:
        uvs = np.nan_to_num(np.c_[uvs[:, 0], 1 - uvs[:, 1]])
        return replace(part, colour=(1.0, 1.0, 1.0), uvs=uvs, texture=np.asarray(image.convert("RGBA")))
    if "kd" in getattr(material, "kwargs", {}):
        red, green, blue = np.broadcast_to(np.nan_to_num(material.kwargs["kd"]), 3).tolist()  # type: ignore[union-attr]
        return replace(part, colour=(red, green, blue))
    return part
