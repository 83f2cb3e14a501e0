"""Joints where anatomically named parts meet: a knee goes where the shin ends."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.vectors import unit
from posewright.rig.landmarks.measurements import SIGNS, Anatomy, Landmark
from posewright.rig.mesh.part_names import kind_of
from posewright.rig.mesh.surface import Surface

# Each joint, the joint above it, and the kinds of part above and below it
MEETINGS = (
    ("elbow", "shoulder", "upper arm", "forearm"),
    ("wrist", "elbow", "forearm", "hand"),
    ("knee", "hip", "thigh", "shin"),
    ("ankle", "knee", "shin", "foot"),
)
FARTHEST = 0.06  # A part that ends farther than this from where the shape puts its joint is misnamed.
CONFIDENCE = 0.95  # Assumption


def place_by_names(anatomy: Anatomy, surface: Surface) -> None:
    """Move each joint to the middle of the overlap, or the gap, between the parts that it joins."""
    kinds = [kind_of(name) for name in surface.part_names]
    for side, sign in SIGNS.items():
        for joint, parent, above, below in MEETINGS:
            found = anatomy.joints[f"{joint}_{side}"]
            axis = unit(found.place - anatomy.place(f"{parent}_{side}"))
            ends, names = [], []
            for kind, way in ((above, 1), (below, -1)):
                parts = [index for index, its in enumerate(kinds) if its == kind]
                own = {i: p[p[:, 0] * sign > 0] for i in parts for p in [surface.points[surface.part_nodes[i]]]}
                if own := {index: points for index, points in own.items() if len(points)}:
                    ends.append(_end(np.concatenate(list(own.values())), way * axis))
                    names.append(surface.part_names[max(own, key=lambda index: len(own[index]))])
            if len(ends) < 2:
                continue
            place = ends[0] + axis * ((ends[1] - ends[0]) @ axis) / 2  # A foot's top is not round its ankle.
            if np.linalg.norm(place - found.place) < FARTHEST:
                source = f'where the parts "{names[0]}" and "{names[1]}" meet'
                anatomy.joints[f"{joint}_{side}"] = Landmark(
                    place, source, confidence=max(found.confidence, CONFIDENCE)
                )


def _end(points: Floats, way: Floats) -> Floats:
    """The middle of the far end of a part (n, 3)."""
    along = points @ way
    rim = points[along > along.max() - 0.008]
    middle = (rim.min(0) + rim.max(0)) / 2
    return np.asarray(middle + way * ((rim @ way).mean() - middle @ way))
