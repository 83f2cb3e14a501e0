"""The steps from a Transition to poses, in order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Bools, Floats
from posewright.core.character import Character
from posewright.core.filters import smoothing
from posewright.core.humanoid import FIRST_FINGER, INDEX, JOINTS, SIDES
from posewright.core.signals import ease
from posewright.core.transition import Transition
from posewright.solve.body import joints
from posewright.solve.body.body_model import UP, body_model_of
from posewright.solve.body.kinematic_tree import CHANNELS, X, Y, Z, channel
from posewright.solve.body.skin import points_of, stance_pose
from posewright.solve.environment.props import prop_layout
from posewright.solve.ik.solver import IKSolver
from posewright.solve.ik.tasks import TASK
from posewright.solve.kernels.records import Records
from posewright.solve.plan import ACROSS, FIRM, LEVEL
from posewright.solve.plan import CONTACT_CLEARANCE as BEARING
from posewright.solve.plan import clearance_of as skim
from posewright.solve.strides.legs import LEG, stride
from posewright.solve.strides.ranges import LOWER, UPPER
from posewright.solve.strides.soles import SOLE, STEP
from posewright.solve.tracing.clearing import DENSE_STIFFNESS, FLESH_GIVE, PLANTED
from posewright.solve.tracing.sketch import poses_of, probes_of
from posewright.solve.tracing.soles import BALL_WIDTH

# Assumptions.
SWINGING = 2.0  # A swinging foot gives way to the other leg.
FORGIVING_FRAMES = 8.0  # What an end has wrong, such as a hand in a thigh, is put right over this long.
_HIPS, _ANKLES, _TOES = ([INDEX[f"{joint}_{side}"] for side in SIDES] for joint in ("hip", "ankle", "toe"))
_ARMS = np.concatenate([joints.LIMBS[f"arm_{side}"] for side in SIDES])


@dataclass(frozen=True, eq=False)
class Pin:
    """A wrist or an ankle that is drawn to a place."""

    joint: str
    place: Floats  # (3,), world metres
    strengths: Floats  # (frames,), from 0 to 1
    arch: float = 0.0  # Metres that it is lifted on the way, so that it comes down on to its place


class Strider:
    """Solves transitions on one body. It holds working space, so each thread needs its own.

    own_skin: False if the skin only stands in for one that is not known. The arms are then not kept out of it.
    """

    def __init__(self, character: Character, own_skin: bool = True) -> None:
        self.body = body = body_model_of(character)
        self.leg = float(body.tree.stance[_HIPS, Y].mean() - body.floor)
        self._bare = replace(body.tree, rolls=body.tree.rolls[:0])
        self._ik = IKSolver(body, prop_layout(body, (), body.scale), (LOWER, UPPER))
        self._legs = np.array([self._leg(side) for side in SIDES], LEG)
        soles = [self._sole(side) for side in SIDES]
        self._soles = np.stack([np.resize(sole, max(map(len, soles))) for sole in soles])
        self._slack = np.zeros(len(JOINTS))
        self._slack[_ARMS] = (FLESH_GIVE if own_skin else 1) * body.height

    def sole_heights(self, pose: Floats) -> Floats:
        """(sides,), metres: each foot's lowest skin."""
        placed = self.body.place(pose)
        return np.array([self.body.lowest_of(self.body.effectors[f"foot_{side}"], placed)[Y] for side in SIDES])

    def intrusions(self, pose: Floats) -> list[tuple[int, int, float]]:
        """As `IKSolver.intrusions`."""
        return self._ik.intrusions(pose)

    def solve(self, transition: Transition, pins: Sequence[Pin] = ()) -> tuple[Floats, Bools]:
        """Poses (frames, CHANNELS), with the transition's first and last; and the feet that bear (frames, sides)."""
        poses, count = poses_of(transition.angles, transition.path, self._bare, self.leg), len(transition.path)
        feet = np.zeros((2, count), STEP)
        feet["down"], feet["angles"] = transition.bearing.T, transition.feet.swapaxes(0, 1)
        feet["wanted"], feet["floor"] = self.leg * transition.ankles.swapaxes(0, 1), self.leg * transition.floor
        feet["wanted_toe"] = transition.angles[:, _TOES, X].T
        placed = self._bare.place(poses, FIRST_FINGER)
        stride(feet, self._soles, self._legs, skim(self.body), poses, placed, np.zeros(count), np.empty((3, count)))
        # A joint that an end has past its range may stay so.
        lower, upper = np.minimum(LOWER, poses[:: count - 1].min(0)), np.maximum(UPPER, poses[:: count - 1].max(0))
        return self._cleared(np.minimum(np.maximum(poses, lower), upper), feet, transition, pins), feet["down"].T.copy()

    def _cleared(self, poses: Floats, feet: Records, transition: Transition, pins: Sequence[Pin]) -> Floats:
        """Out of the floor and out of itself, with the feet still held."""
        count, goals = len(poses), self._goals(poses, feet, pins)
        margins = np.empty((2, count, len(JOINTS)))
        floor = np.minimum(self.leg * transition.floor, 0)[:, None]
        margins[0], margins[1] = floor + 3 * BEARING, self._slack
        aloft = ~feet["down"].T & (feet["ankle"][..., Y] - feet["depth"] > 0.8 * skim(self.body)).T
        margins[0][:, _ANKLES + _TOES] += np.tile(aloft, 2) * skim(self.body)
        if floor.min() < 6 * BEARING:  # A captured foot that dips under the floor is planned so.
            margins[0][:, _ANKLES + _TOES] = -self.leg
        changes = self._ik.frames(poses, DENSE_STIFFNESS, goals, margins, np.zeros((3, CHANNELS)), 0.0) - poses
        forgiven = 1 - ease(np.arange(count) / min(FORGIVING_FRAMES, count - 1))
        given = np.outer(forgiven, changes[0]) + (0 if pins else np.outer(forgiven[::-1], changes[-1]))
        if np.abs(changes - given).max() > 0.03:  # What began abruptly is spread over time, and solved again.
            eased = poses + smoothing(count, 1.8) @ (changes - given)
            changes = self._ik.frames(eased, DENSE_STIFFNESS, goals, margins, np.zeros((3, CHANNELS)), 0.0) - poses
            given = np.outer(forgiven, changes[0]) + (0 if pins else np.outer(forgiven[::-1], changes[-1]))
        return np.asarray(poses + changes - given)

    def _goals(self, poses: Floats, feet: Records, pins: Sequence[Pin]) -> Records:
        goals = np.zeros((len(poses), 2 + len(pins)), TASK)
        goals["anchor"], goals["normal"] = -1, UP
        own, turns = goals[:, :2], rotations.to_matrix(feet["turn"].swapaxes(0, 1))
        weights = np.where(feet["down"], PLANTED, SWINGING + 30 * (smoothing(len(poses), 1.5) @ feet["down"].T).T).T
        own["link"], own["target"], own["along"], own["across"] = (
            _ANKLES,
            feet["ankle"].swapaxes(0, 1),
            weights,
            weights,
        )
        own["face"], own["axis"], own["bearing"] = -turns[..., Y, :], ACROSS, turns[..., X]
        own["flat"] = own["aim"] = weights * LEVEL / FIRM
        for column, pin in enumerate(pins, 2):
            link = INDEX[pin.joint]
            goal = own[:, _ANKLES.index(link)] if link in _ANKLES else goals[:, column]
            unpinned = self._bare.place(poses, link + 1)[:, link, :3]
            goal["link"], goal["target"] = link, unpinned + pin.strengths[:, None] * (pin.place - unpinned)
            goal["target"][:, Y] += pin.arch * np.sin(np.pi * np.sqrt(pin.strengths))
            goal["top"] = link - 2  # The limb alone answers to it.
            goal["along"] = goal["across"] = np.maximum(goal["along"], FIRM * pin.strengths)
        return goals

    def _leg(self, side: str) -> tuple[object, ...]:
        stance, foot = self._bare.stance, self.body.effectors[f"foot_{side}"]
        hip, knee, ankle = (stance[INDEX[f"{joint}_{side}"]] for joint in ("hip", "knee", "ankle"))
        thigh, shin = knee - hip, ankle - knee
        along, across = thigh[Y:] @ shin[Y:], thigh[Z] * shin[Y] - thigh[Y] * shin[Z]
        lever = np.cross(ACROSS, ankle - stance[foot.link] - foot.site)
        mean = thigh @ thigh + shin @ shin + 2 * thigh[X] * shin[X]
        return INDEX[f"hip_{side}"], thigh, shin, lever, mean, 2 * np.hypot(along, across), np.arctan2(across, along)

    def _sole(self, side: str) -> Records:
        """The foot's skin as two rigid pieces. How far each point follows the toes is found by bending them."""
        foot, stance, pose = self.body.effectors[f"foot_{side}"], self._bare.stance, stance_pose(self._bare)
        probes = probes_of(self.body, foot)
        points = points_of(probes, self.body.place(pose))
        pose[channel(f"toe_{side}", X)] = np.pi
        sole = np.zeros(len(probes), SOLE)
        sole["point"] = points - stance[INDEX[f"ankle_{side}"]]
        sole["from_toe"] = (points - points_of(probes, self.body.place(pose))) / 2
        along = points[:, Z] - stance[foot.link, Z]
        sole["from_ball"] = np.abs(along - foot.site[Z] / 3) / (BALL_WIDTH * np.ptp(along) + 1e-9)
        return sole
