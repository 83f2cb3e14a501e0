"""Joints where anatomically named parts meet: a knee goes where the shin ends."""

import numpy as np

from posewright.rig.landmarks.measurements import SIGNS, Anatomy, Landmark
from posewright.rig.mesh.part_names import kind_of
from posewright.rig.mesh.surface import Surface, unit

# Each joint, the joint above it, and the kinds of part above and below it
MEETINGS = (
    ("elbow", "shoulder", "upper arm", "forearm"),
    ("wrist", "elbow", "forearm", "hand"),
    ("knee", "hip", "thigh", "shin"),
    ("ankle", "knee", "shin", "foot"),
)
FARTHEST = 0.06  # A part that ends farther than this from where the shape puts its joint is misnamed.


def place_by_names(anatomy: Anatomy, surface: Surface) -> None:
    """Slide each joint along its limb to the middle of the overlap, or the gap, between the parts that it joins."""
    kinds = [kind_of(name) for name in surface.part_names]
    for side, sign in SIGNS.items():
        for joint, parent, above, below in MEETINGS:
            found = anatomy.joints[f"{joint}_{side}"]
            axis = unit(found.place - anatomy.place(f"{parent}_{side}"))
            ends, names = [], []
            for kind, end in ((above, np.max), (below, np.min)):
                parts = [index for index, its in enumerate(kinds) if its == kind]
                own = {i: p[p[:, 0] * sign > 0] for i in parts for p in [surface.points[surface.part_nodes[i]]]}
                if own := {index: points for index, points in own.items() if len(points)}:
                    ends.append(float(end((np.concatenate(list(own.values())) - found.place) @ axis)))
                    names.append(surface.part_names[max(own, key=lambda index: len(own[index]))])
            if len(ends) == 2 and abs(np.mean(ends)) < FARTHEST:
                source = f'where the parts "{names[0]}" and "{names[1]}" meet'
                place = found.place + np.mean(ends) * axis
                anatomy.joints[f"{joint}_{side}"] = Landmark(place, source, True, found.radius)
