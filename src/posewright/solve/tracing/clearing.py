"""Solve the planned frames, so that the body is out of the floor and out of itself, with its contacts still held."""

from collections.abc import Callable
from typing import Any

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.euler import euler_near, from_euler, from_vector, to_vector
from posewright.core.humanoid import FIRST_FINGER, INDEX, JOINTS, SIDES, euler_order
from posewright.core.ranges import kind_of
from posewright.core.signals import blur, nearness
from posewright.solve.body import joints
from posewright.solve.body.body_model import UP, BodyModel
from posewright.solve.body.kinematic_tree import CHANNELS, X, channel
from posewright.solve.environment.props import prop_layout
from posewright.solve.ik.solver import IKSolver
from posewright.solve.ik.tasks import TASK
from posewright.solve.plan import ACROSS, FIRM, LEVEL
from posewright.solve.plan import CONTACT_CLEARANCE as BEARING
from posewright.solve.plan import clearance_of as skim
from posewright.solve.tracing.resting import Resting, rest_goals
from posewright.solve.tracing.sketch import Sketch
from posewright.solve.tracing.soles import CLEAR, Foot

# Assumptions.
EASING_SECONDS = 0.06
FIRMING_SECONDS = 0.15  # A swinging foot gives way to the other leg, but less as it nears the floor.
ROOT_STIFFNESS = 40.0  # Per squared metre
PLANTED = 3 * FIRM
SWINGING = 1.0
PASSES = 3
FLESH_GIVE = 0.004  # Of the body's height: in the last pass, parts may overlap by this much rather than jolt.

DENSE_STIFFNESS = np.concatenate([[ROOT_STIFFNESS] * 3, np.maximum(joints.STIFFNESS[3:], 0.4)])
DENSE_STIFFNESS[[channel(f"toe_{side}", X) for side in SIDES]] = 3.0
_BALLS = [joint for joint in JOINTS[:FIRST_FINGER] if kind_of(joint) in ("pelvis", "shoulder", "hip")]

Fields = dict[str, Any]  # Of the TASKs (frames,) of one part: each a constant, or an array with frames first


def clear(sketch: Sketch, feet: list[Foot], rests: list[Resting], progress: Callable[[int, int], None] | None) -> None:
    """Each pass solves its frames one by one. What it changed is blurred in time, and the next starts from there."""
    body, count = sketch.body, len(sketch.poses)
    ik = IKSolver(body, prop_layout(body, (), body.scale), _ranges(body), sketch.environment)
    goals = [*(_foot_goals(sketch, foot) for foot in feet), *(rest_goals(sketch, rest) for rest in rests)]
    clearance = _clearances(sketch, feet, rests)
    planned = sketch.poses.copy()
    for number in range(PASSES):
        last, history = number == PASSES - 1, np.zeros((3, CHANNELS))
        for span in sketch.spans():
            margins = np.stack([clearance[span], np.full_like(clearance[span], FLESH_GIVE * body.height * last)])
            sketch.poses[span] = ik.frames(
                sketch.poses[span], DENSE_STIFFNESS, _records(goals, span, count), margins, history, 0.0
            )
            if progress:
                progress(number * count + min(span.stop, count), PASSES * count)
        if not last:
            _ease(sketch, planned)


def _ranges(body: BodyModel) -> tuple[Floats, Floats]:
    """Capture goes beyond Posecode's ranges, so only the hinges keep theirs."""
    lower, upper = np.full(CHANNELS, -np.inf), np.full(CHANNELS, np.inf)
    hinges = [channel(f"{joint}_{side}", X) for joint in ("elbow", "knee", "toe") for side in SIDES]
    lower[hinges], upper[hinges] = body.lower[hinges], joints.UPPER[hinges]
    return lower, upper


def _foot_goals(sketch: Sketch, foot: Foot) -> Fields:
    firmness = nearness(foot.held, FIRMING_SECONDS * sketch.fps) ** 2
    weight = np.where(foot.held, PLANTED, SWINGING * 30**firmness)
    return {
        "link": INDEX[f"ankle_{foot.side}"],
        "target": foot.ankles,
        "normal": UP,
        "along": weight,
        "across": weight,
        "face": rotations.rotate(rotations.inverse(foot.turns), -UP),
        "flat": weight * LEVEL / FIRM,
        "axis": ACROSS,
        "bearing": rotations.rotate(foot.turns, ACROSS),
        "aim": weight * LEVEL / FIRM,
    }


def _records(goals: list[Fields], span: slice, count: int) -> np.ndarray:
    records = np.zeros((len(range(count)[span]), len(goals)), TASK)
    records["anchor"] = -1
    for column, fields in enumerate(goals):
        for name, value in fields.items():
            records[name][:, column] = np.broadcast_to(value, (count, *TASK[name].shape))[span]
    return records


def _clearances(sketch: Sketch, feet: list[Foot], rests: list[Resting]) -> Floats:
    """(frames, links), metres from the floor."""
    least = skim(sketch.body)
    clearance = np.full((len(sketch.poses), len(JOINTS)), least)
    for foot in feet:  # A foot's plan has its clearance, and the skin of its heel may belong to the shin.
        links = [INDEX[f"{joint}_{foot.side}"] for joint in ("knee", "ankle", "toe")]
        clearance[:, links] = np.where(foot.held, 3 * BEARING, 0.95 * CLEAR * least)[:, None]
    for rest in rests:
        room = least + (BEARING - least) * nearness(rest.during, sketch.fps / 30)
        links = rest.effector.touching.tolist()
        clearance[:, links] = np.minimum(clearance[:, links], room[:, None])
    return clearance


def _ease(sketch: Sketch, planned: Floats) -> None:
    """Ball joints are blurred as rotations: near gimbal lock, a small change of pose is a large one of angles."""
    width = EASING_SECONDS * sketch.fps
    eased = {}
    for joint in _BALLS:
        order, angles = euler_order(joint), planned[:, channel(joint, X) : channel(joint, X) + 3]
        before = from_euler(angles, order)
        change = to_vector(rotations.multiply(from_euler(sketch.angles(joint), order), rotations.inverse(before)))
        eased[joint] = euler_near(rotations.multiply(from_vector(blur(change, width)), before), order, angles)
    solved = joints.SOLVED
    sketch.poses[:, solved] = planned[:, solved] + blur(sketch.poses[:, solved] - planned[:, solved], width)
    for joint, angles in eased.items():
        sketch.angles(joint)[:] = angles
