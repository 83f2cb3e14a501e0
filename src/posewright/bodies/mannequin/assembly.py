"""From the modelled half to a whole Character."""

from dataclasses import replace
from functools import cache

import numpy as np

from posewright.bodies.mannequin import bones
from posewright.bodies.mannequin.cage import Cage, Paint
from posewright.bodies.mannequin.hand import add_hand
from posewright.bodies.mannequin.limbs import add_arm, add_leg
from posewright.bodies.mannequin.proportions import Proportions, reshape
from posewright.bodies.mannequin.sculpt import sculpt
from posewright.bodies.mannequin.surface import Surface, subdivide
from posewright.bodies.mannequin.trunk import add_trunk
from posewright.bodies.mannequin.weights import skin_weights
from posewright.core.arrays import Floats, Ints
from posewright.core.character import Character, Colour, Part
from posewright.core.humanoid import JOINTS

_COLOURS: dict[Paint, Colour] = {
    Paint.BODY: (0.72, 0.64, 0.55),
    Paint.TOP: (0.02, 0.3, 0.36),
    Paint.SHORTS: (0.03, 0.04, 0.065),
}


@cache
def mannequin() -> Character:
    """The default character: 1.75 m tall, resting in an A-pose."""
    return build_mannequin(Proportions())


def build_mannequin(build: Proportions) -> Character:
    """A mannequin of any proportions. Its parts, one for each colour, together make one closed surface."""
    half, half_weights = _standard_half()
    points, places = reshape(half.points, half_weights, build)
    points[half.seam, 0] = 0
    carriers = np.argsort(-half_weights, axis=1)[:, :4]
    weights = np.take_along_axis(half_weights, carriers, axis=1)

    doubled = ~half.seam
    twin = np.where(doubled, len(points) + np.cumsum(doubled) - 1, np.arange(len(points)))
    faces = half.quads[:, [0, 1, 3, 1, 2, 3]].reshape(-1, 3)
    faces = np.r_[faces, twin[faces][:, ::-1]]
    paints = np.tile(np.repeat(half.paints, 2), 2)
    points = np.r_[points, points[doubled] * bones.MIRROR]
    weights = np.r_[weights, weights[doubled]]
    carriers = np.r_[carriers, bones.OPPOSITE[carriers[doubled]]] * (weights > 0)
    normals = _normals(points, faces)

    parts = []
    for paint, colour in _COLOURS.items():
        used, renumbered = np.unique(faces[paints == paint], return_inverse=True)
        skin = carriers[used], weights[used]
        parts.append(Part(paint.name.lower(), points[used], normals[used], renumbered.reshape(-1, 3), *skin, colour))
    joints = {joint: bones.BONE[joint] for joint in JOINTS}
    stance = bones.stance(build.arm_angle)
    return Character("mannequin", bones.skeleton(places), tuple(parts), joints, stance, bones.TWISTS)


@cache
def _standard_half() -> tuple[Surface, Floats]:
    """The surface, and its weights (vertices, bones)."""
    cage = Cage()
    armhole, leg_hole = add_trunk(cage)
    add_hand(cage, add_arm(cage, armhole))
    add_leg(cage, leg_hole)
    surface = subdivide(cage)
    surface = replace(surface, points=sculpt(surface.points))
    return surface, skin_weights(surface)


def _normals(points: Floats, faces: Ints) -> Floats:
    a, b, c = points[faces.T]
    areas = np.repeat(np.cross(b - a, c - a), 3, axis=0)
    sums = np.stack([np.bincount(faces.ravel(), axis) for axis in areas.T], axis=1)
    return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True))
