"""Moving a primitive's vertex data into the character's space."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.formats.gltf.accessors import floats
from posewright.formats.gltf.build import add_changes, add_indices, nonzero_unit
from posewright.formats.gltf.document import VERTICES, Document, Json
from posewright.formats.gltf.geometry import TRIANGLES, Placed


def bake(document: Document, primitive: Json, placed: Placed, placement: Floats, positions: Floats) -> None:
    """Give a primitive new positions (vertices, 3), with normals, tangents and morph targets to suit, and no weights.

    placement: (4, 4), the similarity from the file's world to the character's.
    """
    attributes = {
        key: index for key, index in primitive["attributes"].items() if not key.startswith(("JOINTS_", "WEIGHTS_"))
    }
    turn = nonzero_unit(placement[:3, :3]).T

    def read(index: int, what: str, width: int = 3) -> Floats:
        return floats(document, index, what, width, count=len(positions))

    unmorphed = positions - placed.vectors(placed.morphed) @ placement[:3, :3].T  # The default weights are kept.
    attributes["POSITION"] = document.add_accessor(unmorphed, VERTICES, bounds=True)
    # A morph target's change of a direction must shrink by as much as the direction does in becoming a unit.
    carry = {"POSITION": placed.vectors, "NORMAL": placed.normals, "TANGENT": placed.vectors}
    lengths = {"POSITION": np.full((1, 1), 1 / np.linalg.norm(placement[:3, 0]))}
    for key, width in (("NORMAL", 3), ("TANGENT", 4)):
        if key in attributes:
            local = read(attributes[key], f"{key.lower()}s", width)
            moved = carry[key](local[:, :3]) @ turn
            lengths[key] = np.maximum(np.linalg.norm(moved, axis=1, keepdims=True), 1e-30)
            handedness = np.where((local[:, 3:] < 0) != placed.mirrored, -1.0, 1.0)
            attributes[key] = document.add_accessor(np.c_[nonzero_unit(moved), handedness], VERTICES)
    for target in primitive.get("targets", []):
        for key in (key for key in lengths if key in target):
            target[key] = add_changes(document, carry[key](read(target[key], "morph targets")) @ turn / lengths[key])
    if placed.mirrored and len(placed.faces):
        primitive.update(indices=add_indices(document, placed.faces), mode=TRIANGLES)
    primitive["attributes"] = attributes
