"""STL files, text or binary, read by trimesh and made into glTF documents."""

import io
import logging
import struct
import warnings

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.limits import MAX_PARTS, MAX_TRIANGLES
from posewright.core.part import Part
from posewright.core.text import decoded
from posewright.formats.gltf.build import add_part
from posewright.formats.gltf.document import Document
from posewright.formats.gltf.geometry import same_place, smooth_normals
from posewright.formats.gltf.references import damaged
from posewright.formats.gltf.sizes import within
from posewright.formats.side_files import ModelFiles

_HEADER, _TRIANGLE = 84, 50  # bytes


def load_stl(data: bytes, files: ModelFiles) -> Document:
    from trimesh.exchange import stl

    logging.getLogger("trimesh").setLevel(logging.CRITICAL)
    data = _checked(data)
    try:
        with warnings.catch_warnings(action="ignore"):
            loaded = stl.load_stl(io.BytesIO(data))  # type: ignore[no-untyped-call, unused-ignore]
            solids = {
                str(name): np.asarray(mesh["vertices"], float)[mesh["faces"]]
                for name, mesh in loaded.get("geometry", {files.path.stem: loaded}).items()
                if len(mesh.get("faces", ()))
            }
    except Exception as error:  # trimesh lets whatever a bad file causes through.
        raise damaged("it cannot be read as STL") from error
    within(len(solids), MAX_PARTS, "parts")
    document = Document()
    for name, corners in solids.items():
        add_part(document, _part(name, corners.reshape(-1, 3)))
    return document


def _checked(data: bytes) -> bytes:
    count = struct.unpack_from("<I", data, _HEADER - 4)[0] if len(data) >= _HEADER else 0
    size = _HEADER + count * _TRIANGLE
    if len(data) != size and "endsolid" in (text := decoded(data)).lower():
        within(text.count("endfacet"), MAX_TRIANGLES, "triangles")
        return text.encode()
    if len(data) < size:
        raise damaged("it is truncated, or is not STL")
    within(count, MAX_TRIANGLES, "triangles")
    return data[:size]


def _part(name: str, corners: Floats) -> Part:
    """corners: (3 * triangles, 3). The file stores each triangle apart from its neighbours."""
    if not (np.abs(corners) < 1e18).all():
        raise damaged("its positions hold NaN or infinity")
    merged = same_place(corners)
    positions, faces = corners[np.unique(merged, return_index=True)[1]], merged.reshape(-1, 3)
    unbound = np.zeros((len(positions), 4))
    return Part(name, positions, smooth_normals(positions, faces), faces, unbound.astype(np.int64), unbound)
