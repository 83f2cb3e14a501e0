"""The hinge angles that put a robot in the reference stance. Its bones rest unturned, with every hinge at zero."""

import numpy as np
from scipy.optimize import least_squares
from scipy.spatial import ConvexHull

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.euler import swing, wrapped
from posewright.core.humanoid import SIDES
from posewright.core.robot import Robot
from posewright.core.triangles import face_normals
from posewright.core.vectors import unit
from posewright.rig.robots.limbs import LIMBS

_KNEE_BEND = np.radians(4)  # A knee that is short of dead straight knows which way to bend.
_NEARLY = np.radians(6)
_DOWN, _LEFT = np.array([0, -1.0, 0]), np.array([1.0, 0, 0])


def stance_angles(robot: Robot, places: dict[str, Floats]) -> Floats:
    """(hinges,). places: of the limbs' joints at rest. Hinges of no limb are as near to zero as they can be."""
    angles = np.clip(0, *robot.limits.T)
    for side, outward in zip(SIDES, (1, -1), strict=True):
        leg, arm = ([f"{joint}_{side}" for joint in limb] for limb in LIMBS.values())
        above = _hang(robot, angles, leg, places, _LEFT, _KNEE_BEND)
        level = rotations.multiply(rotations.inverse(above), swing(_sole(robot, leg[2]), _DOWN))
        _aim(robot, angles, leg[2], np.eye(3), rotations.rotate(level, np.eye(3)))
        _hang(robot, angles, arm, places, -_LEFT, 0.0)
        # An assumption: with its wrist at zero, a hanging hand has its palm inward.
        upward = unit(places[arm[1]] - places[arm[2]])
        rolls = [bone for bone in robot.joints[arm[2]] if abs(robot.axes[bone - 1] @ upward) > 0.9]
        for bone in rolls[:1]:
            angles[bone - 1] = outward * np.pi / 2 * np.sign(robot.axes[bone - 1] @ upward)
    return np.asarray(angles)


def _sole(robot: Robot, ankle: str) -> Floats:
    """The way that a sole faces at rest: down, unless the foot would lie on a much larger face that is tilted."""
    foot = [points for bone, points in robot.shapes if bone in robot.joints[ankle][-1:]]
    if not foot:
        return _DOWN
    hull = ConvexHull(points := np.concatenate(foot))
    normals, areas = hull.equations[:, :3], np.linalg.norm(face_normals(points[hull.simplices]), axis=1)
    ways = np.r_[[_DOWN], normals[normals @ _DOWN > np.sqrt(0.5)]]
    resting = (ways @ normals.T > np.cos(_NEARLY / 2)) @ areas
    return np.asarray(ways[resting.argmax() * (resting.max() > 3 * resting[0])])


def _hang(
    robot: Robot, angles: Floats, limb: list[str], places: dict[str, Floats], flex: Floats, bend: float
) -> Floats:
    """Straighten a limb and hang it down, so that it folds about `flex`. Returns the turn of its lower half."""
    top, middle, end = (places[joint] for joint in limb)
    hinge = robot.joints[limb[1]][-1] - 1
    axis, (least, most) = robot.axes[hinge], robot.limits[hinge]
    upper, lower = (each - axis * (each @ axis) for each in (middle - top, end - middle))
    straight = np.arctan2(axis @ np.cross(lower, upper), lower @ upper)
    straight = (least + most) / 2 + wrapped(straight - (least + most) / 2)
    way = np.sign(most + least - 2 * straight)
    if min(most - straight, straight - least) > np.pi / 4 and abs(axis @ flex) > 0.7:  # It folds either way.
        way = np.sign(axis @ flex)
    way = way or 1.0
    angles[hinge] = np.clip(straight + way * bend, least, most)
    fold = rotations.about(axis, angles[hinge])
    reach = middle - top + rotations.rotate(fold, end - middle)
    if limb[0].startswith("hip") and len(robot.joints[limb[2]]) < 2:  # Its ankle cannot roll, so its leg must not lean.
        reach -= axis * (reach @ axis)
    reach = unit(reach)
    across = unit(way * axis - reach * (way * axis @ reach))
    return rotations.multiply(_aim(robot, angles, limb[0], np.array([reach, across]), np.array([_DOWN, flex])), fold)


def _aim(robot: Robot, angles: Floats, joint: str, directions: Floats, wanted: Floats) -> Floats:
    """Set a joint's hinges to turn directions (n, 3) to others, the first above all. Returns the turn."""
    hinges = np.array(robot.joints[joint], int) - 1

    def turn(own: Floats) -> Floats:
        whole = rotations.IDENTITY
        for each in rotations.about(robot.axes[hinges], own):
            whole = rotations.multiply(whole, each)
        return whole

    def errors(own: Floats) -> Floats:
        off = rotations.rotate(turn(own), directions) - wanted
        return np.hstack(
            [10 * off[0], off[1:].ravel(), 1e-3 * own, 0.01 * (own - np.clip(own, *robot.limits[hinges].T))]
        )

    # A limb that nearly hangs as it is keeps its hinges, if they would have to turn far to gain those few degrees.
    if len(hinges):
        starts = np.zeros(len(hinges)), robot.limits[hinges].mean(axis=1) + 0.1
        best = min((least_squares(errors, start) for start in starts), key=lambda found: found.cost).x
        if np.linalg.norm(directions - wanted, axis=1).max() > _NEARLY or np.abs(best).max() < 3 * _NEARLY:
            angles[hinges] = best
    return turn(angles[hinges])
