"""Hands, knees and the trunk on the floor."""

from dataclasses import dataclass

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Bools, Floats
from posewright.core.humanoid import JOINTS
from posewright.core.signals import blur, bridge, nearness, runs
from posewright.solve.body.body_model import UP, Effector
from posewright.solve.body.joints import channels_of, links_below
from posewright.solve.body.kinematic_tree import X, Y
from posewright.solve.tracing.sketch import FRAMES_AT_ONCE, Sketch

# Assumptions.
APPROACH_SECONDS = 0.25
WRIST_BEND = np.radians(80)  # Of a wrist that bears weight
FARTHEST = 0.25  # Of a leg. A part that this body holds further from the floor is not pulled down to it.
_WEIGHTS = {"hand": 30.0, "elbow": 8.0, "knee": 8.0, "pelvis": 8.0, "chest": 4.0, "head": 2.0}  # Per metre


@dataclass(frozen=True, eq=False)
class Resting:
    """A part that is on the floor at times. Arrays are (frames,)."""

    effector: Effector
    during: Bools
    lowest: Floats  # Its skin's height over the ground in the sketch, metres; only during and around its rests
    ground: Floats  # The world height of its lowest skin when it touches


def resting_of(sketch: Sketch, part: str, during: Bools) -> Resting:
    effector, (lowest, ground) = sketch.body.effectors[part], np.zeros((2, len(during)))
    if effector.kind == "hand":
        _open_hand(sketch, part.removeprefix("hand_"), during)
    near = np.flatnonzero(nearness(during, APPROACH_SECONDS * sketch.fps))
    for first in range(0, len(near), FRAMES_AT_ONCE):
        frames = near[first : first + FRAMES_AT_ONCE]
        roots = sketch.poses[frames, :3]
        skin = sketch.skin(effector, sketch.poses[frames]) - roots[..., None]
        lowest[frames] = roots[:, Y] - sketch.environment.resting_heights(skin, roots, sketch.leg)
        ground[frames] = roots[:, Y] + skin[:, Y].min(axis=1) - lowest[frames]
    return Resting(effector, during, lowest, ground)


def _open_hand(sketch: Sketch, side: str, during: Bools) -> None:
    """Bend the wrist until the palm faces the floor, and straighten the fingers. Capture seldom shows either."""
    _, (turns,) = sketch.placed(f"wrist_{side}")
    _, fingers_down, palm_up = rotations.rotate(rotations.inverse(turns), UP).T
    wrist, reach = sketch.angles(f"wrist_{side}"), APPROACH_SECONDS * sketch.fps
    leaning = during & _mostly(palm_up < 0.5, during)  # Otherwise it lies on its back.
    flat = np.clip(wrist[:, X] + np.arctan2(fingers_down, -palm_up), -WRIST_BEND / 2, WRIST_BEND)
    wrist[:, X] += blur(bridge((flat - wrist[:, X])[:, None], leaning, reach)[:, 0], sketch.fps / 30)
    sketch.poses[:, channels_of(links_below(f"wrist_{side}")[1:])] *= 1 - nearness(leaning, reach)[:, None]


def _mostly(holds: Bools, during: Bools) -> Bools:
    """For each frame of a rest, whether something holds through most of that rest."""
    verdicts = np.zeros_like(during)
    for first, last in runs(during):
        verdicts[first : last + 1] = holds[first : last + 1].mean() > 0.5
    return verdicts


def rest_goals(sketch: Sketch, rest: Resting) -> dict[str, Floats | int]:
    """The fields of the TASKs (frames,) that bring a part down to the floor and keep it there."""
    body, effector, reach = sketch.body, rest.effector, APPROACH_SECONDS * sketch.fps
    (joint,), (turns,) = sketch.placed(JOINTS[effector.link])
    sites = joint + rotations.rotate(turns, effector.site)
    shifts = np.zeros_like(sites)
    for first, last in runs(rest.during):
        shifts[first : last + 1] = sites[first : last + 1].mean(axis=0) - sites[first : last + 1]
    shifts[:, Y] = -np.minimum(rest.lowest, FARTHEST * sketch.leg)
    shifts = bridge(shifts, rest.during, reach)
    weight = _WEIGHTS[effector.kind] * nearness(rest.during, reach) ** 2
    return {
        "link": effector.link,
        "top": effector.root if effector.kind in ("hand", "elbow") else 0,  # The body is not dragged down by an arm.
        "site": effector.site,
        "target": sites + shifts,
        "along": weight * (effector.kind == "hand"),  # The other parts are round, and roll.
        "normal": UP,
        "first": body.starts[effector.region],
        "end": body.starts[effector.region + 1],
        "level": rest.ground + np.maximum(rest.lowest + shifts[:, Y], 0),
        "rest": weight,
    }
