"""From the modelled half to a whole Character."""

from dataclasses import replace
from functools import cache

import numpy as np

from posewright.bodies.mannequin import bones
from posewright.bodies.mannequin.cage import Cage
from posewright.bodies.mannequin.hand import add_hand
from posewright.bodies.mannequin.limbs import add_arm, add_leg
from posewright.bodies.mannequin.outfit import COLOURS, Dressed, dress
from posewright.bodies.mannequin.proportions import Proportions, reshape
from posewright.bodies.mannequin.sculpt import sculpt
from posewright.bodies.mannequin.surface import subdivide
from posewright.bodies.mannequin.trunk import add_trunk
from posewright.bodies.mannequin.weights import skin_weights, strongest_four
from posewright.core.cache import remembered, source_digest
from posewright.core.character import Character
from posewright.core.humanoid import JOINTS
from posewright.core.part import Part

_SOURCES = source_digest("bodies/mannequin", "core")


@cache
def mannequin() -> Character:
    """The default character: 1.75 m tall, resting in an A-pose."""
    return remembered("figures", _SOURCES, lambda: build_mannequin(Proportions()))


def build_mannequin(build: Proportions) -> Character:
    """A mannequin of any proportions. Its parts, one for each colour, together make one closed surface."""
    half = _standard_half()
    points, normals, all_weights = np.split(half.values, [3, 6], axis=1)
    doubled = points[:, 0] != 0
    carriers, weights = strongest_four(all_weights)
    points, normals, places = reshape(points, normals, carriers, weights, build)
    points[~doubled, 0] = normals[~doubled, 0] = 0

    twin = np.where(doubled, len(points) + np.cumsum(doubled) - 1, np.arange(len(points)))
    faces, paints = np.r_[half.faces, twin[half.faces][:, ::-1]], np.tile(half.paints, 2)
    points, normals = (np.r_[vectors, vectors[doubled] * bones.MIRROR] for vectors in (points, normals))
    weights = np.r_[weights, weights[doubled]]
    carriers = np.r_[carriers, bones.OPPOSITE[carriers[doubled]]] * (weights > 0)

    parts = []
    for paint, (name, colour) in enumerate(COLOURS.items()):
        used, renumbered = np.unique(faces[paints == paint], return_inverse=True)
        skin = carriers[used], weights[used]
        parts.append(Part(name, points[used], normals[used], renumbered.reshape(-1, 3), *skin, colour))
    joints = {joint: bones.BONE[joint] for joint in JOINTS}
    stance = bones.stance(build.arm_angle)
    return Character("mannequin", bones.skeleton(places), tuple(parts), joints, stance, bones.TWISTS)


@cache
def _standard_half() -> Dressed:
    """Each vertex's values are its position, its normal, and a weight for every bone."""
    cage = Cage()
    armhole, leg_hole = add_trunk(cage)
    add_hand(cage, add_arm(cage, armhole))
    add_leg(cage, leg_hole)
    surface = subdivide(cage)
    surface = replace(surface, points=sculpt(surface))
    return dress(np.c_[surface.points, surface.normals(), skin_weights(surface)], surface.triangles())
