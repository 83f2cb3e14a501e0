"""What a humanoid's poses ask of a robot: its reference poses, its tasks and its clearances from the ground."""

import math
from typing import Annotated

from posewright.core.arrays import Floats, Floats1, Floats2, Floats3
from posewright.core.jit import inlined, kernel
from posewright.solve.environment.queries import Ground, height_at, top_near
from posewright.solve.ik.obstacles import TOLERATED_DEPTH
from posewright.solve.ik.tasks import TASK
from posewright.solve.kernels.kinematics import facing, point, put
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.skin import PROBE
from posewright.solve.kernels.vectors import UPWARD, Vector, compose, plus, quaternion, store, times, turn, undo, vector
from posewright.solve.robots.hinge_map import map_joint
from posewright.solve.robots.robot_model import JOINT, ROBOT_LINK

# Assumptions, in metres.
NEAR_GROUND = 0.03  # Skin that is lower than this is held, the more firmly the lower it is.
UNDERSIDE = 0.012  # A link is held by the mean of its skin that is about this near to its lowest.
CLEARANCE = 0.007  # Skin that is off the ground stays this far off, where it cannot be taken to slide.
RISER = 0.1  # A point that is further under the ground has gone into a riser, and does not bear on it.

Skin = tuple[Annotated[Records, PROBE, 1], Floats1]  # Probes, and room for their heights


@inlined
def _gap(ground: Ground, at: Vector) -> float:
    gap = at[1] - height_at(ground, at[0], at[2], at[1])[0]
    return gap if gap > -RISER or at[1] < ground.floor else RISER


@inlined
def _underside(link: Records, index: int, skin: Skin, ground: Ground, targets: Floats) -> tuple[float, float, Vector]:
    """A link's least height over the ground, the height of its lowest point, and its underside in its own space."""
    gap, lowest, site, total = math.inf, math.inf, (0.0, 0.0, 0.0), 1e-12
    (probes, gaps), centre = skin, point(targets, index, vector(link.centre))
    top = top_near(ground, centre, link.radius) if len(ground.grid.normals) else ground.floor
    if centre[1] - link.radius - top < max(link.approach, NEAR_GROUND):
        for probe in range(link.first, link.end):
            at = point(targets, index, vector(probes[probe].points))
            gaps[probe] = _gap(ground, at)
            gap, lowest = min(gap, gaps[probe]), min(lowest, at[1])
        for probe in range(link.first, link.end):
            share = max(1 - (gaps[probe] - gap) / UNDERSIDE, 0.0) ** 2
            site, total = plus(site, vector(probes[probe].points), share), total + share
    return gap, lowest, times(site, 1 / total)


@inlined
def _fill_tasks(link: Records, index: int, skin: Skin, ground: Ground, targets: Floats, tasks: Records) -> float:
    """Fill a link's tasks, and return its clearance."""
    gap, lowest, site = _underside(link, index, skin, ground, targets)
    lift = max(ground.floor - TOLERATED_DEPTH - lowest, 0.0)
    if link.task >= 0:
        task, back = tasks[link.task], undo(facing(targets, index))
        nearness = min(max(1 - gap / NEAR_GROUND, 0.0), 1.0)
        site = times(site, min(2 - 2 * gap / link.approach, 1.0) if gap < link.approach else 0.0)
        # A link that cannot be tilted as its target is comes down on another edge, so its lowest point is what is held.
        resting, grounded = min(2 * nearness, 1.0), link.grounded * nearness**3
        weight, (aloft, down) = math.hypot(link.hold, grounded), (link.torque[0], link.torque[1])
        task.force, task.torque = link.force + grounded if link.force else 0.0, aloft + (down - aloft) * nearness**6
        task.across, task.rest, task.level = weight * (1 - resting), weight * resting, lowest + lift
        task.first, task.end, task.flat, task.aim = link.patch, link.patch + 1, link.flat, link.aim
        sideways = turn(back, (1.0, 0.0, 0.0))
        store(task.face, turn(back, times(UPWARD, -1.0)))
        store(task.axis, sideways)
        store(task.bearing, (1.0, 0.0, 0.0))
        for second in range(2 if link.hold and not link.aim else 1):  # A second site holds a foot's heading.
            task, own = tasks[link.task + second], plus(site, sideways, second * NEAR_GROUND)
            task.link, task.anchor, task.along = index, -1, weight
            store(task.site, own)
            store(task.target, plus(point(targets, index, own), UPWARD, lift))
            store(task.normal, UPWARD)
    return min(gap + lift, CLEARANCE) - TOLERATED_DEPTH


@kernel
def fill_targets(
    model: tuple[Annotated[Records, ROBOT_LINK, 1], Annotated[Records, JOINT, 1], Skin, Floats2],
    ground: Ground,
    placed: Floats3,
    seconds: float,
    leaving: Floats2,
    poses: Floats2,
    tasks: Annotated[Records, TASK, 2],
    clearance: Floats2,
) -> None:
    """Fill the hinges of `poses` (frames, channels), `tasks` (frames, tasks) and `clearance` (frames, links).

    model: a RobotModel's links, joints and skin, and room for its placements. placed: the humanoid's placements.
    leaving: (frames, joints), as `map_joint` takes it.
    """
    links, joints, skin, targets = model
    for frame in range(len(placed)):
        for index in range(len(links)):
            link = links[index]
            at = point(placed[frame], link.driver, vector(link.from_driver))
            put(targets, index, at, compose(facing(placed[frame], link.driver), quaternion(link.in_stance)))
        for index in range(len(joints)):
            map_joint(joints[index], links, seconds, leaving[frame, index], targets, poses[frame])
        for index in range(len(links)):
            clearance[frame, index] = _fill_tasks(links[index], index, skin, ground, targets, tasks[frame])
