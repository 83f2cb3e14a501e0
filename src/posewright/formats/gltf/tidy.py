"""An edited document, made plain for any reader and rid of data that nothing uses."""

from posewright.formats.gltf.accessors import stored
from posewright.formats.gltf.build import add_indices
from posewright.formats.gltf.document import INDICES, VERTICES, Document
from posewright.formats.gltf.geometry import FAN, STRIP, TRIANGLES, triangles
from posewright.formats.gltf.references import keep_only, referred_to, values

# Extensions whose use of accessors and buffer views, if any, is known. With any other, no data may be renumbered.
_UNDERSTOOD = (
    *("KHR_materials_", "KHR_texture_", "KHR_lights_punctual", "KHR_mesh_quantization", "KHR_animation_pointer"),
    *("KHR_xmp", "KHR_node_visibility", "EXT_texture_", "EXT_mesh_gpu_instancing", "MSFT_lod", "VRM"),
)
# Outside morph targets, few readers take sparse data.
_DENSE = {
    "meshes.*.primitives.*.attributes.*": VERTICES,
    "meshes.*.primitives.*.indices": INDICES,
    "skins.*.inverseBindMatrices": None,
    "animations.*.samplers.*.input": None,
    "animations.*.samplers.*.output": None,
}


def tidy(document: Document) -> None:
    for primitive in document.primitives():
        is_chained = primitive.get("mode") in (STRIP, FAN) and "POSITION" in primitive["attributes"]
        if is_chained and len(faces := triangles(document, primitive)):
            primitive.update(indices=add_indices(document, faces), mode=TRIANGLES)
    for path, target in _DENSE.items():
        for index in values(document.json, path):
            accessor = document.all("accessors")[index]
            if "sparse" in accessor or "bufferView" not in accessor:
                accessor |= document.store(stored(document, index), target)
                for key in ("sparse", "byteOffset"):
                    accessor.pop(key, None)
    if all(name.startswith(_UNDERSTOOD) for name in document.json.get("extensionsUsed", [])):
        _drop_unused_data(document)


def _drop_unused_data(document: Document) -> None:
    for kind in ("accessors", "bufferViews"):
        keep_only(document, kind, sorted(referred_to(document, kind)))
    views = document.all("bufferViews")
    if sum(view["byteLength"] for view in views) > len(document.binary):  # They overlap: copying each would only add.
        return
    packed = Document()
    for index, view in enumerate(views):
        view["byteOffset"] = packed.add_bytes(document.view(index))
    document.binary = packed.binary
