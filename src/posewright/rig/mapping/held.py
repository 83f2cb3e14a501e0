"""Which parts of a rigged character are carried items, and so no part of its body."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from posewright.core.errors import PosewrightError, unknown
from posewright.core.humanoid import SIDES
from posewright.core.part import Part
from posewright.core.skeleton import Skeleton
from posewright.rig.mapping.labels import label_of
from posewright.rig.mesh.part_names import kind_of
from posewright.rig.skeleton.bone_tree import below, skin_loads

_LARGER_THAN_A_HAND = 1.4  # Assumption, in forearms


def mark_held(
    skeleton: Skeleton, bones: Mapping[str, int], parts: Sequence[Part], listed: Sequence[str] | None
) -> tuple[Part, ...]:
    """listed: the held parts' names, if the user has given them."""
    if listed is not None:
        names = [part.name for part in parts]
        for name in (name for name in listed if name not in names):
            raise PosewrightError(f"in the bone map, under held: {unknown(name, names, 'part')}")
        return tuple(replace(part, held=part.name in listed) for part in parts)
    slots = np.array([label_of(name).slot for name in skeleton.names])
    slots[list(bones.values())] = False
    marked = []
    for part in parts:
        on_slot = (slots[part.bones] * part.weights).sum(axis=1) > 0.99
        held = bool(on_slot.all()) or _is_item(skeleton, bones, part, parts)
        marked.append(replace(part, held=held, held_vertices=on_slot if on_slot.any() and not held else None))
    return tuple(marked)


def _is_item(skeleton: Skeleton, bones: Mapping[str, int], part: Part, parts: Sequence[Part]) -> bool:
    """A rigid part that is named as an item; or one in a hand that has other skin, unless it could be that hand."""
    loads = skin_loads(skeleton, [part])
    bone, kind = int(loads.argmax()), kind_of(part.name)
    if loads[bone] < 0.999 * len(part.positions) or kind is not None:
        return kind == "item" and bool(loads[bone] >= 0.999 * len(part.positions))
    for side in SIDES:
        wrist = bones[f"wrist_{side}"]
        if (hand := below(skeleton, wrist))[bone]:
            places = skeleton.world()[0]
            forearm = np.linalg.norm(places[wrist] - places[bones[f"elbow_{side}"]])
            large = np.ptp(part.positions, axis=0).max() > _LARGER_THAN_A_HAND * forearm
            other_skin = skin_loads(skeleton, parts)[hand].sum() - loads[bone] >= 1
            on_a_spare_end = bone not in bones.values() and bone not in skeleton.parents
            return bool(other_skin and (large or on_a_spare_end))
    return False
