"""Bring each leg to its foot's plan, on the floor and through the air between footfalls."""

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.euler import from_euler, swing
from posewright.core.humanoid import INDEX
from posewright.core.signals import bridge, nearness
from posewright.solve.body.joints import KNEE_RESERVE
from posewright.solve.body.kinematic_tree import X, Y, Z, channel
from posewright.solve.plan import clearance_of as skim
from posewright.solve.tracing.sketch import Sketch
from posewright.solve.tracing.soles import CLEAR, Foot

# Assumptions.
KEPT_BEND = 0.4  # A knee keeps at least this share of its wanted bend.
DEEPEST_BEND = np.radians(165)
LEAST_FOLD = 0.9  # Of its wanted length: the floor folds a leg no further than this before it pushes the foot aside.
REJOIN_SECONDS = 0.6  # A foot that stays in the air is back on its wanted path after this long.
COAST_SECONDS = 0.15
SWING_CLEARANCE = 1.3  # In mid-swing, as a multiple of the solver's least clearance
CLEARING_SECONDS = 0.2


class Knee:
    """How a leg's length goes with its knee's angle. Arrays are (frames,), in metres and radians."""

    def __init__(self, sketch: Sketch, side: str) -> None:
        hip, knee, ankle = (sketch.body.tree.stance[INDEX[f"{joint}_{side}"]] for joint in ("hip", "knee", "ankle"))
        angles = sketch.angles(f"knee_{side}")
        thigh, shin = knee - hip, rotations.rotate(from_euler(angles * [0, 1, 1], "XYZ"), ankle - knee)
        # The length squared is mean + swing * cos(angle - straight).
        along, across = thigh[Y] * shin[:, Y] + thigh[Z] * shin[:, Z], thigh[Z] * shin[:, Y] - thigh[Y] * shin[:, Z]
        self._mean = thigh @ thigh + (shin * shin).sum(axis=1) + 2 * thigh[X] * shin[:, X]
        self._swing, self._straight = 2 * np.hypot(along, across), np.arctan2(across, along)
        self.angles, self.wanted = angles[:, X], sketch.wanted[:, channel(f"knee_{side}", X)]  # Views
        self.least = self._straight + np.maximum(KEPT_BEND * (self.wanted - self._straight), KNEE_RESERVE)

    def length_at(self, angle: Floats) -> tuple[Floats, Floats]:
        """The length, and its change with the angle. Past straight, both go on as if the leg could stretch."""
        bend = np.clip(angle - self._straight, KNEE_RESERVE, DEEPEST_BEND)
        length = np.sqrt(self._mean + self._swing * np.cos(bend))
        growth = -self._swing * np.sin(bend) / (2 * length)
        return length + growth * (angle - self._straight - bend), growth

    def length_bent(self, bend: float) -> Floats:
        """The length at an angle from straight."""
        return self.length_at(self._straight + bend)[0]

    def angle_for(self, length: Floats) -> Floats:
        cosine = np.clip((length**2 - self._mean) / self._swing, np.cos(DEEPEST_BEND), np.cos(KNEE_RESERVE / 2))
        return np.asarray(self._straight + np.arccos(cosine))


def swing_targets(sketch: Sketch, foot: Foot, wanted: Floats) -> Floats:
    """The ankle's wanted places (frames, 3), moved to leave and meet its footfalls smoothly."""
    return wanted + bridge(foot.ankles - wanted, foot.held, REJOIN_SECONDS * sketch.fps, COAST_SECONDS * sketch.fps)


def clearance(sketch: Sketch, foot: Foot) -> Floats:
    """(frames,), metres: how far above the floor a swinging foot should stay."""
    near = nearness(foot.held, CLEARING_SECONDS * sketch.fps)
    return skim(sketch.body) * (SWING_CLEARANCE + (CLEAR - SWING_CLEARANCE) * near)


def reach(sketch: Sketch, foot: Foot) -> None:
    """Turn a leg in the sketch so that its foot is where the plan has it. In the air, the knee keeps its angle."""
    hip, knee, ankle = (f"{joint}_{foot.side}" for joint in ("hip", "knee", "ankle"))
    places, turns = sketch.placed("pelvis", hip, knee, ankle)
    _, hips, knees, ankles = places
    way = swing_targets(sketch, foot, ankles) - hips
    length = np.linalg.norm(ankles - hips, axis=1, keepdims=True)
    swung = hips + way * length / np.linalg.norm(way, axis=1, keepdims=True)
    swung[:, Y] = np.maximum(swung[:, Y], foot.surface.floors + foot.depth + CLEAR * skim(sketch.body))
    # Under hips that are on the floor there is no room, so the foot goes out the way that the knee points.
    cramped = np.maximum(LEAST_FOLD - np.linalg.norm(swung - hips, axis=1, keepdims=True) / length, 0)
    swung += 2 * cramped * (knees - hips) * [1, 0, 1]
    targets = np.where(foot.held[:, None], foot.ankles, swung)
    sketch.angles(knee)[:, X] = Knee(sketch, foot.side).angle_for(np.linalg.norm(targets - hips, axis=1))
    _aim(sketch, foot, targets - hips, turns[0], turns[1])
    foot.ankles[:] = targets


def aim(sketch: Sketch, foot: Foot, targets: Floats) -> None:
    """Point a leg, with its knee as it is, at places (frames, 3) for its ankle."""
    (_, hips), (pelvis, thighs) = sketch.placed("pelvis", f"hip_{foot.side}")
    _aim(sketch, foot, targets - hips, pelvis, thighs)


def _aim(sketch: Sketch, foot: Foot, way: Floats, pelvis: Floats, thighs: Floats) -> None:
    hip, knee, ankle = (f"{joint}_{foot.side}" for joint in ("hip", "knee", "ankle"))
    at_hip, at_knee, at_ankle = (sketch.body.tree.stance[INDEX[joint]] for joint in (hip, knee, ankle))
    bends = from_euler(sketch.angles(knee), "XYZ")
    line = at_knee - at_hip + rotations.rotate(bends, at_ankle - at_knee)
    thighs = rotations.multiply(swing(rotations.rotate(thighs, line), way), thighs)
    sketch.turn(hip, rotations.multiply(rotations.inverse(pelvis), thighs))
    sketch.turn(ankle, rotations.multiply(rotations.inverse(rotations.multiply(thighs, bends)), foot.turns))
