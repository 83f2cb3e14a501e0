"""New frames in the form of an existing BVH file: its hierarchy, its channels and its turns of each angle."""

import io

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.clip import Clip
from posewright.core.euler import euler_near
from posewright.formats.bvh_reader import BvhTable, holds_a_change


def encode_sequel(table: BvhTable, after: int, clip: Clip) -> bytes:
    """clip: on the table's skeleton, in its units. after: the table's frame that it goes on from."""
    values, first = np.tile(table.values[min(after, len(table.values) - 1)], (clip.frame_count, 1)), 0
    for bone, joint in enumerate(table.joints):
        places, turns = (
            {axis: first + index for index, (kind, axis) in enumerate(joint.channels) if kind == wanted}
            for wanted in ("position", "rotation")
        )
        first += len(joint.channels)
        if places:
            axes, columns = list(places), list(places.values())
            rest = holds_a_change(joint, axes, table.values[:, columns]) * np.array(joint.offset)[axes]
            values[:, columns] = clip.offsets[:, bone, axes] - rest
        if turns:
            axes, columns = list(turns), list(turns.values())
            values[:, columns] = _degrees(clip.rotations[:, bone], axes, values[0, columns])
    text = io.StringIO()
    text.write("\n".join(table.hierarchy) + f"MOTION\nFrames: {clip.frame_count}\nFrame Time: {1 / clip.fps:.9f}\n")
    np.savetxt(text, values.round(5) + 0.0, "%.10g")  # Adding zero turns -0 into 0.
    return text.getvalue().encode()


def _degrees(turns: Floats, axes: list[int], before: Floats) -> Floats:
    """(frames, axes), outermost first, running on from `before`. A turn about an axis with no channel is lost."""
    order = "".join("XYZ"[axis] for axis in dict.fromkeys([*axes, 0, 1, 2]))
    angles = np.zeros((len(turns) + 1, 3))
    angles[0, axes] = np.radians(before)
    for frame, turn in enumerate(turns):
        angles[frame + 1] = euler_near(turn, order, angles[frame])
    return np.degrees(angles[1:, axes])
