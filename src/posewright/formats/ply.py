"""PLY files, text or binary, as glTF documents.

The libraries that were tried refuse binary polygons of mixed sizes, drop the texture coordinates of faces, or are GPL.
"""

import re
import struct
import warnings
from dataclasses import dataclass, replace

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.limits import MAX_TRIANGLES, MAX_VERTICES
from posewright.core.text import decoded
from posewright.formats.gltf.document import Document
from posewright.formats.gltf.references import damaged
from posewright.formats.gltf.sizes import within
from posewright.formats.materials import Materials
from posewright.formats.polygons import Polygons, add_primitive, linear_colours
from posewright.formats.side_files import ModelFiles
from posewright.formats.side_names import ply_textures, spellings
from posewright.formats.ufbx_messages import Image, Material

_NAMES = "char int8 uchar uint8 short int16 ushort uint16 int int32 uint uint32 float float32 double float64"
_TYPES = dict(zip(_NAMES.split(), "bbBBhhHHiiIIffdd", strict=True))  # As `struct` and NumPy both write them
_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
_UVS = ("s t", "u v", "texture_u texture_v", "texture_s texture_t")
_COLOURS = ("red green blue", "diffuse_red diffuse_green diffuse_blue", "r g b")


@dataclass(frozen=True)
class _Property:
    name: str
    type: str
    count_type: str | None  # If it is a list


@dataclass(frozen=True)
class _Element:
    name: str
    count: int
    properties: list[_Property]


@dataclass(frozen=True, eq=False)
class _Column:
    values: Floats  # (n,), one row's after another's
    sizes: Ints  # (rows,)
    type: str


def load_ply(data: bytes, files: ModelFiles) -> Document:
    if data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):
        data = decoded(data).encode()
    header, found, body = data.partition(b"end_header")
    if not found:
        raise damaged("it is truncated within its header, or is not PLY")
    form, elements = _declared(decoded(header))
    body = _as_doubles(body) if form == "ascii" else body[2 if b"\r\n" in header[:5] else 1 :]
    tables, start = {}, 0
    for element in elements:
        tables[element.name], start = _table(body, start, element, form)
        if {"vertex", "face"} <= tables.keys():
            break
    return _document(tables.get("vertex", {}), tables.get("face", {}), ply_textures(header), files)


def _declared(header: str) -> tuple[str, list[_Element]]:
    """Its format, and its elements."""
    form, elements = "", list[_Element]()
    for line in header.split("\n"):
        match line.split():
            case ["format", name, *_]:
                form = name
            case ["element", name, count] if re.fullmatch(r"[0-9]{1,18}", count):
                elements.append(_Element(name, int(count), []))
                within(
                    int(count), *((MAX_VERTICES, "vertices") if name == "vertex" else (MAX_TRIANGLES, f"{name:.20}s"))
                )
            case ["property", "list", count, kind, name] if elements and {count, kind} <= _TYPES.keys():
                elements[-1].properties.append(_Property(name, _TYPES[kind], _TYPES[count]))
            case ["property", kind, name] if elements and kind in _TYPES:
                elements[-1].properties.append(_Property(name, _TYPES[kind], None))
            case ["element" | "property", *_]:
                raise damaged(f"the line {line.strip()!r:.60} of its header cannot be read")
    if form not in _ORDERS:
        raise damaged("its header names no format, or it is not PLY")
    return form, elements


def _as_doubles(text: bytes) -> bytes:
    """A text file's numbers in binary, so that one reader serves both forms."""
    try:
        with warnings.catch_warnings(action="error"):
            return np.fromstring(decoded(text).strip(), sep=" ").tobytes()
    except (ValueError, DeprecationWarning) as error:
        raise damaged("its rows hold something that is not a number") from error


def _table(body: bytes, start: int, element: _Element, form: str) -> tuple[dict[str, _Column], int]:
    """An element's properties by name, and the byte after its last row."""
    if not (element.count and element.properties):
        return {}, start

    def stored(code: str) -> str:
        return _ORDERS[form] + ("d" if form == "ascii" else code)

    def gathered(places: Ints, code: str) -> Floats:
        size = struct.calcsize(stored(code))
        at_every_byte = np.ndarray((len(body) - size + 1,), stored(code), body, strides=(1,))
        with np.errstate(invalid="ignore"):
            return np.asarray(at_every_byte[places], float)

    steps = [
        (struct.calcsize(stored(each.type)), struct.Struct(stored(each.count_type)) if each.count_type else None)
        for each in element.properties
    ]
    places, end = _row_starts(body, start, element, steps)
    columns = {}
    for each, (size, counter) in zip(element.properties, steps, strict=True):
        sizes = np.ones(element.count, np.int64)
        if counter and each.count_type:
            sizes, places = gathered(places, each.count_type).astype(np.int64), places + counter.size
        within_row = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        columns[each.name] = _Column(
            gathered(np.repeat(places, sizes) + size * within_row, each.type), sizes, each.type
        )
        places = places + size * sizes
    return columns, end


def _row_starts(
    body: bytes, start: int, element: _Element, steps: list[tuple[int, struct.Struct | None]]
) -> tuple[Ints, int]:
    """Each row's first byte, and the byte after the last. steps: each property's size, and what counts it if a list."""
    truncated = damaged(f"it is truncated: its {element.count:,} rows of {element.name!r:.20} are not all there")
    if not any(counter for _, counter in steps):
        size = sum(size for size, _ in steps)
        if start + size * element.count > len(body):
            raise truncated
        return start + size * np.arange(element.count), start + size * element.count
    starts = []
    try:
        for _ in range(element.count):
            starts.append(start)
            for size, counter in steps:
                count = counter.unpack_from(body, start)[0] if counter else 1
                if not 0 <= count <= len(body):
                    raise truncated
                start += size * int(count) + (counter.size if counter else 0)
    except struct.error:
        raise truncated from None
    if start > len(body):
        raise truncated
    return np.array(starts), start


def _together(table: dict[str, _Column], *choices: str) -> Floats | None:
    """(rows, names), of the first choice of names that it has."""
    for names in map(str.split, choices):
        if all(name in table and (table[name].sizes == 1).all() for name in names):
            return np.column_stack([table[name].values / (257 if _is_deep(name, table) else 1) for name in names])
    return None


def _is_deep(name: str, table: dict[str, _Column]) -> bool:
    return table[name].type == "H" and name in " ".join(_COLOURS).split()


def _document(vertex: dict[str, _Column], face: dict[str, _Column], images: list[str], files: ModelFiles) -> Document:
    document, positions = Document(), _together(vertex, "x y z")
    corners = face.get("vertex_indices") or face.get("vertex_index")
    if positions is None or corners is None or not (corners.sizes >= 3).any():
        return document
    within(int((corners.sizes - 2).clip(0).sum()), MAX_TRIANGLES, "triangles")
    if not ((corners.values >= 0) & (corners.values < len(positions))).all():
        raise damaged("a vertex index is out of range")
    sizes, of_corner = corners.sizes, corners.values.astype(np.int64)

    def at_corners(*choices: str) -> Floats | None:
        if (found := _together(vertex, *choices)) is not None:
            found = found[of_corner]
        elif (found := _together(face, *choices)) is not None:
            found = np.repeat(found, sizes, axis=0)
        return None if found is None else np.nan_to_num(found, posinf=0, neginf=0).clip(-1e18, 1e18)

    uvs, levels = at_corners(*_UVS), at_corners(*_COLOURS)
    if "texcoord" in face and np.array_equal(face["texcoord"].sizes, 2 * sizes):
        uvs = np.nan_to_num(face["texcoord"].values.reshape(-1, 2))
    colours = None if levels is None else linear_colours(levels)
    whole = Polygons(positions, of_corner, np.cumsum(sizes) - sizes, sizes, at_corners("nx ny nz"), uvs, colours)
    images, numbers = images * (uvs is not None), _together(face, "texnumber")
    shown = np.zeros(len(sizes)) if numbers is None else np.nan_to_num(numbers[:, 0]).clip(0, max(len(images) - 1, 0))
    materials, name, primitives = Materials(document, files, spellings, cut_out=True), files.path.stem, []
    for number in np.unique(shown[sizes >= 3].astype(int)):
        material = Material(name, images={"colour": Image(images[number])} if images else {})
        entry, faces = materials.described(material), (shown.astype(int) == number) & (sizes >= 3)
        polygons = replace(whole, starts=whole.starts[faces], sizes=sizes[faces])
        if "baseColorTexture" in entry["pbrMetallicRoughness"]:
            polygons = replace(polygons, colours=None)
        elif colours is not None:
            entry["pbrMetallicRoughness"]["baseColorFactor"] = [1.0] * 4
        primitives.append(add_primitive(document, polygons, document.add("materials", entry))[0])
    mesh = document.add("meshes", {"name": name, "primitives": primitives})
    document.roots.append(document.add("nodes", {"name": name, "mesh": mesh}))
    return document
