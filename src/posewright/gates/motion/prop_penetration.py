"""How far the body and a prop go into each other, however thin the prop is."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.props import Prop
from posewright.core.report import Bound, Reading, Verdict
from posewright.gates.geometry.block_depth import block_depth_of
from posewright.gates.geometry.mesh import LIMBS, TOP_JOINT
from posewright.gates.geometry.skin import region_names
from posewright.gates.geometry.surfaces import surfaces_of
from posewright.gates.motion.depths import deepest_in_each_step
from posewright.gates.subject import Subject

LIMIT_CM = 1.0
FINGERS = Bound(LIMIT_CM, "cm", fails=2.5)  # A hand that closes on a rod hides this much of itself anyway.
_SCREENED_CM = 0.1  # A rod that no skin enters by this much is not in the body.


def prop_penetration(subject: Subject) -> Verdict:
    readings = tuple(reading for prop in subject.clip.props for reading in _readings(subject, prop))
    assumed = (f"skin may press {LIMIT_CM:g} cm into a prop, and fingers {FINGERS.fails:g} cm into a rod",)
    return Verdict("props", "Prop penetration", "cm", LIMIT_CM, readings, "Time between frames.", assumptions=assumed)


def _readings(subject: Subject, prop: Prop) -> Iterator[Reading]:
    place, cause = f"into the {prop.kind}", f"the {prop.kind} is in the way, and no pose takes the part round it"
    if prop.blocks:
        depths = block_depth_of(subject.character).inside(prop, subject.clip)
        yield from deepest_in_each_step(subject, depths, place, cause)
    if prop.rods:
        for reading in deepest_in_each_step(subject, _in_rods(subject, prop), place, cause):
            yield replace(reading, bound=FINGERS) if reading.subject.startswith("hand") else reading


def _in_rods(subject: Subject, prop: Prop) -> Floats:
    """(frames, regions), centimetres. Skin is at most a radius inside a rod, so its axis is sought in the body too."""
    coarse, regions, to_cm = subject.parts.coarse, subject.skin.regions, subject.mesh.to_cm
    depths, rods = subject.skin.inside(prop, subject.clip), surfaces_of([prop]).rods
    axes = [
        np.linspace(rod[:3], rod[3:6], int(np.linalg.norm(rod[3:6] - rod[:3]) / coarse.spacing) + 2) for rod in rods
    ]
    points, radii = np.concatenate(axes), rods[:, 6].repeat([len(axis) for axis in axes])
    names, bones = region_names(subject.character), subject.character.bones
    columns = {limb: regions.index(name) for limb in LIMBS if (name := names[bones[TOP_JOINT[limb]]]) in regions}
    # A coarse mesh may have no vertex in a rod that passes through it.
    near = subject.support.holds < np.inf if len(subject.mesh.points) < len(coarse.samples) else False
    hands = [columns[limb] for limb in columns if limb.startswith("hand")]
    entered = np.delete(depths, hands, axis=1).max(axis=1, initial=0) > _SCREENED_CM
    for frame, matrices in subject.poses(np.flatnonzero(entered | near).tolist()):
        inside = coarse.solids.depths(coarse.posed(matrices), points)
        for piece, depth in zip(coarse.pieces, ((inside + radii[:, None]) * (inside > 0)).max(axis=0), strict=True):
            if piece.limb in columns and columns[piece.limb] not in hands:
                depths[frame, columns[piece.limb]] = max(depths[frame, columns[piece.limb]], depth * to_cm)
    return depths
