"""A mesh stood upright and measured."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.errors import PosewrightError
from posewright.core.part import Part
from posewright.core.printable import listed
from posewright.rig.landmarks.anatomy import ARM, LEG, find_anatomy
from posewright.rig.landmarks.facing import Facing, find_facing
from posewright.rig.landmarks.fit import Fit, fit_skeleton
from posewright.rig.landmarks.levelling import levelled
from posewright.rig.landmarks.measurements import SIGNS, Anatomy, NotHumanoidError
from posewright.rig.landmarks.plausibility import require_humanoid, require_limbs
from posewright.rig.landmarks.prior import LANDMARKS
from posewright.rig.landmarks.standing import Similarity, Standing, stand
from posewright.rig.mesh.extras import Extras
from posewright.rig.mesh.orientation import AXES, Orientation, orientations, usual_facing
from posewright.rig.mesh.scenery import SPECK
from posewright.rig.mesh.surface import Surface, weld
from posewright.rig.mesh.voxels import Volume, cell_for, voxelise

SOLID_CELLS = 90_000
FINEST_CELL = 1 / 170
READINGS_TRIED = 6
CLEARLY_STANDING, HARDLY_STANDING = 0.85, 0.4  # Likenesses: the first ends the search, and under the second is refused.
UNCONVINCING = 1.4  # The likeness plus the mean confidence, under which a shape is refused too
HEAD_START = 0.3  # In likeness, of the reading that its outline and the file's axes favour
EVEN = 0.97  # The share of a surface that has a mirror image when no limb is posed unlike its twin
SETTLED = 0.01  # In radians or body heights: a smaller correction of a reading is not made.


@dataclass(frozen=True, eq=False)
class Given:
    """What the user says of a mesh, in its file's space."""

    held: Bools  # (nodes,), carried, and so left out of the measurements
    wanted: Bools  # (nodes,), never to be taken for scenery
    joints: Mapping[str, Floats]
    up: Floats | None = None
    facing: Floats | None = None


@dataclass(frozen=True, eq=False)
class Body:
    """In body space: 1 tall, facing +Z, with its soles on y = 0 and its middle at x = 0."""

    orientation: Orientation
    facing: Facing
    from_file: Similarity
    surface: Surface  # Without scenery
    extras: Extras
    volume: Volume  # Without the extras
    anatomy: Anatomy
    build: str


def orient(parts: Sequence[Part]) -> Orientation:
    """The likeliest reading of a mesh as a standing body. It does not check that the mesh is one."""
    surface = weld(parts)
    nothing = np.zeros(len(surface.points), bool)
    readings, given = orientations(surface, nothing), Given(nothing, nothing, {})
    best = next(_likeliest(readings, given, []), None)
    try:
        return _settle(best, given)[0].orientation if best else readings[0]
    except NotHumanoidError:
        return readings[0]


def measure_body(surface: Surface, given: Given) -> Body:
    """In the likeliest reading that makes the shape a humanoid."""
    reasons: list[str] = []
    readings = orientations(surface, given.wanted, given.up, given.facing)
    # A base that the user has put a joint in is no base.
    readings = [r for r in readings if not r.on_base or all((at - r.foot) @ r.up > 0 for at in given.joints.values())]
    for standing in _likeliest(readings, given, reasons):
        try:
            return _measure(standing, given)
        except NotHumanoidError as error:
            reasons.append(str(error))
    if given.joints:
        measure_body(surface, replace(given, joints={}))  # If this is refused too, the shape is at fault.
        joints = listed(sorted(given.joints))
        raise PosewrightError(
            f"with {joints} placed by hand, {reasons[0]}; move those joints back toward the body's own"
        )
    raise NotHumanoidError(
        f"this is not a humanoid: {reasons[0]}. Posewright rigs a standing body with a head, two arms and two legs; "
        "if this is one, give its up axis or its joints in a regions file"
    )


def _likeliest(readings: list[Orientation], given: Given, reasons: list[str]) -> Iterator[Standing]:
    """The readings that look most like a standing body. reasons: gains why others cannot be stood, at the end."""
    doubtful, refusals = [], []
    for orientation in readings[:READINGS_TRIED]:
        # In an even pose, what has no mirror image is carried. In another, it may as well be a limb.
        first = orientation is readings[0]
        for limbs in (True,) if orientation.mirrored.mean() < EVEN else (False, True) if first else (False,):
            try:
                standing = stand(orientation, given.held, given.wanted, np.full_like(given.held, limbs))
            except NotHumanoidError as error:
                refusals.append(str(error))
                continue
            if standing.likeness > CLEARLY_STANDING:
                yield standing
            else:
                doubtful.append((standing.likeness + HEAD_START * first - 0.1 * limbs, standing))
    yield from (standing for _, standing in sorted(doubtful, key=lambda each: -each[0])[:2])
    reasons += refusals


def _settle(standing: Standing, given: Given) -> tuple[Standing, Facing, Fit]:
    """Turned to face forward and stood upright, with the skeleton that then fits it."""
    reading, surface = standing.orientation, standing.surface
    facing = Facing(1, 1.0, "the regions file")
    low, high = surface.island_bounds
    sizeable = standing.kept & ((high - low).max(1) > SPECK)  # A speck must not be taken for a sole.
    nodes = surface.points[(sizeable if surface.island_areas[sizeable].sum() > 0.5 else standing.kept)[surface.islands]]
    nodes = nodes[:: len(nodes) // 30_000 + 1]
    if given.facing is None:
        facing = find_facing(standing.occupancy, standing.votes, nodes, usual_facing(reading.facing))
    fit = fit_skeleton(standing.occupancy, facing.sign)
    turn = np.array([facing.sign, 1.0, facing.sign])
    frame = turn[:, None] * reading.rotation
    level = np.eye(3)
    if given.up is None:
        level = levelled(fit, nodes * turn, np.array(list(AXES.values())) @ frame.T, reading.symmetric)
    level = level if np.abs(level - np.eye(3)).max() > SETTLED else np.eye(3)
    middle = (fit.middle("hip") + fit.middle("shoulder")) / 2
    aside = not reading.symmetric and abs(middle[0]) > SETTLED
    limbs = standing.limbs & standing.round_bones(fit, turn) if standing.limbs.any() else standing.limbs
    if facing.sign < 0 or aside or level[1, 1] < 1 or level[2, 2] < 1 or standing.limbs.any():
        _, up, front = level @ frame
        middle = standing.from_file.undo(middle * turn * [not reading.symmetric, 1, 1])
        reading = reading.turned(up, front, middle - ((middle - reading.foot) @ reading.up) * up)
        standing = stand(reading, given.held, given.wanted, limbs)
        fit = fit_skeleton(standing.occupancy)
    return standing, facing, fit


def _measure(standing: Standing, given: Given) -> Body:
    likeness = standing.likeness
    standing, facing, fit = _settle(standing, given)
    surface, from_file = standing.surface, standing.from_file
    faces = surface.faces_of(standing.kept)
    volume = voxelise(surface.points, faces, cell_for(surface.points, faces, SOLID_CELLS, FINEST_CELL))
    placed = {joint: from_file.apply(at) for joint, at in given.joints.items()}
    anatomy = find_anatomy(fit, volume, surface, standing.kept, placed)
    if not all(f"{joint}_{side}" in placed for joint in (*ARM, *LEG[:3]) for side in SIGNS):
        require_limbs(volume)
        sureness = np.mean([fit.confidence(landmark) for landmark in LANDMARKS])
        if (likeness < HARDLY_STANDING or likeness + sureness < UNCONVINCING) and given.up is None:
            raise NotHumanoidError("whichever way up it is put, it has not the shape of one")
        require_humanoid(anatomy, volume)
    return Body(standing.orientation, facing, from_file, surface, standing.extras, volume, anatomy, fit.build)
