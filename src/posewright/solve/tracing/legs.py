"""Bring each leg to its foot's plan: through the air between footfalls, and never with a knee snapped straight."""

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.euler import from_euler, swing
from posewright.core.humanoid import INDEX
from posewright.core.signals import bridge, nearness
from posewright.solve.linkage import X, Y, Z
from posewright.solve.supports import skim
from posewright.solve.tracing.sketch import Sketch
from posewright.solve.tracing.soles import Foot

# Assumptions.
STRAIGHTENING = 0.75  # A leg may use this share of the length that its knee's bend holds back: half of the angle.
DEEPEST_BEND = np.radians(165)
REJOIN_SECONDS = 0.6  # A foot that stays in the air is back on its wanted path after this long.
COAST_SECONDS = 0.15
SWING_CLEARANCE = 1.6  # In mid-swing, as a multiple of the solver's least clearance
CLEARING_SECONDS = 0.1


class Knee:
    """How a leg's length goes with its knee's angle. Arrays are (frames,), in metres and radians."""

    def __init__(self, sketch: Sketch, side: str) -> None:
        hip, knee, ankle = (sketch.body.linkage.stance[INDEX[f"{joint}_{side}"]] for joint in ("hip", "knee", "ankle"))
        angles = sketch.angles(f"knee_{side}")
        thigh, shin = knee - hip, rotations.rotate(from_euler(angles * [0, 1, 1], "XYZ"), ankle - knee)
        # The length squared is mean + swing * cos(angle - straight).
        along, across = thigh[Y] * shin[:, Y] + thigh[Z] * shin[:, Z], thigh[Z] * shin[:, Y] - thigh[Y] * shin[:, Z]
        self._mean = thigh @ thigh + (shin * shin).sum(axis=1) + 2 * thigh[X] * shin[:, X]
        self._swing, self._straight = 2 * np.hypot(along, across), np.arctan2(across, along)
        self.wanted = np.sqrt(self._mean + self._swing * np.cos(angles[:, X] - self._straight))
        self.spare = np.sqrt(self._mean + self._swing) - self.wanted + 1e-9
        self.longest = self.wanted + STRAIGHTENING * self.spare

    def angle_for(self, length: Floats) -> Floats:
        """Past `longest`, the leg gives less and less."""
        give = 0.6 * (1 - STRAIGHTENING) * self.spare
        length = np.minimum(length, self.longest) + give * np.tanh(np.maximum(length - self.longest, 0) / give)
        bend = np.arccos(np.clip((length**2 - self._mean) / self._swing, np.cos(DEEPEST_BEND), 1))
        return np.asarray(self._straight + bend)


def reach(sketch: Sketch, foot: Foot) -> None:
    """Plan a foot's swings, and bend its leg in the sketch so that the foot is where the plan has it."""
    hip, knee, ankle = (f"{joint}_{foot.side}" for joint in ("hip", "knee", "ankle"))
    (_, hips, ankles), (pelvis, thighs, _) = sketch.placed("pelvis", hip, ankle)
    targets = _with_swings(sketch, foot, ankles)
    sketch.angles(knee)[:, X] = Knee(sketch, foot.side).angle_for(np.linalg.norm(targets - hips, axis=1))

    stance = sketch.body.linkage.stance
    bends = from_euler(sketch.angles(knee), "XYZ")
    line = (
        stance[INDEX[knee]] - stance[INDEX[hip]] + rotations.rotate(bends, stance[INDEX[ankle]] - stance[INDEX[knee]])
    )
    thighs = rotations.multiply(swing(rotations.rotate(thighs, line), targets - hips), thighs)
    sketch.turn(hip, rotations.multiply(rotations.inverse(pelvis), thighs))
    sketch.turn(ankle, rotations.multiply(rotations.inverse(rotations.multiply(thighs, bends)), foot.turns))
    foot.ankles[:] = np.where(foot.held[:, None], targets, hips + rotations.rotate(thighs, line))


def _with_swings(sketch: Sketch, foot: Foot, wanted: Floats) -> Floats:
    """The ankle's places (frames, 3): its wanted path, moved to meet the footfalls and to clear the floor."""
    fps = sketch.fps
    places = wanted + bridge(foot.ankles - wanted, foot.held, REJOIN_SECONDS * fps, COAST_SECONDS * fps)
    aloft = 1 - nearness(foot.held, CLEARING_SECONDS * fps)
    least = skim(sketch.body) * (1 + (SWING_CLEARANCE - 1) * aloft)
    height = (np.maximum(places[:, Y] - foot.depth, 0) ** 3 + least**3) ** (1 / 3)  # A maximum with a round corner
    places[:, Y] = np.where(foot.held, places[:, Y], foot.depth + height)
    return np.asarray(places)
