"""Draco-compressed primitives, turned into plain ones."""

import numpy as np

from posewright.core.limits import MAX_DECODED_BYTES
from posewright.formats.gltf.build import add_indices, nonzero_unit
from posewright.formats.gltf.document import COMPONENTS, VERTICES, Document, Json
from posewright.formats.gltf.references import damaged
from posewright.formats.gltf.sizes import within

EXTENSION = "KHR_draco_mesh_compression"


def decompress(document: Document) -> None:
    before = len(document.binary)
    for primitive in document.primitives():
        if packed := (primitive.get("extensions") or {}).pop(EXTENSION, None):
            _unpack(document, primitive, packed)
            within(len(document.binary) - before, MAX_DECODED_BYTES, "bytes of decoded data")
        if not primitive.get("extensions"):
            primitive.pop("extensions", None)
    document.drop_extension(EXTENSION)


def _unpack(document: Document, primitive: Json, packed: Json) -> None:
    import DracoPy

    try:
        mesh = DracoPy.decode(document.view(packed["bufferView"]))
        faces = np.array(mesh.faces, np.int64).reshape(-1, 3)
        decoded = {name: mesh.get_attribute_by_unique_id(key)["data"] for name, key in packed["attributes"].items()}
    except Exception as error:  # DracoPy's errors have no common base.
        raise damaged("its Draco data cannot be decoded") from error
    if not len(faces):
        raise damaged("a Draco mesh has no triangles")
    primitive["indices"], primitive["mode"] = add_indices(document, faces), 4
    for name in sorted(decoded.keys() & primitive["attributes"].keys()):
        declared = document.all("accessors")[primitive["attributes"][name]]
        values = np.asarray(decoded[name]).reshape(len(decoded[name]), -1)
        if not np.isfinite(values).all() or values.shape[1] > 4:
            raise damaged(f"the Draco mesh's {name} holds NaN or has the wrong shape")
        if values.dtype.kind == "f":  # Compression rounds, and glTF wants these exact.
            if name in ("NORMAL", "TANGENT"):
                values = np.c_[nonzero_unit(values[:, :3]), np.where(values[:, 3:] < 0, -1.0, 1.0)]
            elif name == "WEIGHTS_0" and "WEIGHTS_1" not in decoded:
                values = values / np.maximum(values.sum(axis=1, keepdims=True), 1e-12)
            elif name.startswith("COLOR"):
                values = values.clip(0, 1)
        accessor = document.store(values.astype(COMPONENTS[declared["componentType"]]), VERTICES, name == "POSITION")
        normalised = {"normalized": True} if declared.get("normalized") else {}
        primitive["attributes"][name] = document.add("accessors", accessor | normalised)
