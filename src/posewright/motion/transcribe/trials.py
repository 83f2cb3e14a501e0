"""Plans for a performance, and what each costs once it is written and solved."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.humanoid import SIDES
from posewright.motion.timeline import start_of, timeline
from posewright.motion.transcribe.channels import FINE, TRAVEL, TURN, WEIGHTS
from posewright.motion.transcribe.drafting import Plan, document_of
from posewright.motion.transcribe.keys import FPS, key_frames, key_values, played, timing_modes
from posewright.motion.transcribe.performance import Performance
from posewright.motion.transcribe.posing import Poses, written_poses
from posewright.motion.transcribe.supports import FEET, Supports
from posewright.solve.keyframes.solver import solve

# Assumptions. A cost is in degrees of the limbs' error, for each frame.
HEIGHT_COST, PLACE_COST = 25.0, 6.0  # For a metre of the pelvis's
FINE_COST = 0.1  # For a weighted degree of a twist or a small joint
MISS_COST = 50.0  # For a contact that is not met, which would be a warning
CHANGE_COST = 0.6  # For writing a step's contacts or its travel otherwise than they were found
LONGEST_MISS = 0.008  # Metres
LEAST_TRAVEL = 0.06  # Metres


@dataclass(frozen=True, eq=False)
class Trial:
    plan: Plan
    poses: Poses
    degrees: Floats  # (frames,)
    costs: Floats  # (frames,)
    missed: set[tuple[int, str]]  # Each unmet contact's step and part

    @property
    def cost(self) -> float:
        return float(self.costs.sum())

    def cost_of(self, first: int, last: int) -> float:
        """After one frame, up to another."""
        return float(self.costs[first + 1 : last + 1].sum())


class Trials:
    def __init__(self, performance: Performance) -> None:
        self.performance, self.supports = performance, Supports(performance)

    def first(self, keys: list[int], steps: int | None) -> Iterator[Trial]:
        """One for each start pose, each way to tilt a body that is not upright, and each prop that may be in use.

        keys: empty, unless they are known. steps: as in `key_frames`.
        """
        for start in self.supports.starts():
            for pitch in [math.radians(start_of(start)[1]), *[None] * (start != "standing")]:
                poses = written_poses(self.performance.dense.angles, pitch)
                rows = poses.rows
                rows[:, TRAVEL] = self._places(rows[:, TURN]) * (start == "standing")
                keys = keys or key_frames(rows, steps)
                timings = timing_modes(rows, keys)
                values, travels = key_values(rows, keys, timings), self._travels(rows, keys)
                for prop in [None, *self.supports.props()]:
                    contacts = tuple(self.supports.choices(frame, prop)[0] for frame in keys[1:])
                    yield self.tried(Plan(start, prop, keys, values, tuple(timings), contacts, travels), poses)

    def tried(self, plan: Plan, poses: Poses) -> Trial:
        solution = solve(timeline(document_of(plan, ""), FPS), self.performance.body, misses=True)
        degrees, apart = self.performance.compared(solution)
        apart -= apart[0] * [1, 0, 1]
        costs = degrees + HEIGHT_COST * np.abs(apart[:, 1]) + PLACE_COST * np.linalg.norm(apart[:, ::2], axis=1)
        fine = (played(plan.values, plan.keys, plan.timings) - poses.rows)[:, FINE] * WEIGHTS[FINE]
        costs += FINE_COST * np.linalg.norm(fine, axis=1)
        missed = {(each.phase, each.contact.effector) for each in solution.outcomes if each.miss > LONGEST_MISS}
        extra = MISS_COST * np.bincount([step for step, _ in missed], minlength=len(plan.contacts))
        extra += CHANGE_COST * np.not_equal(plan.travels, self._travels(poses.rows, plan.keys))
        for step, contacts in enumerate(plan.contacts):
            found = self.supports.choices(plan.keys[step + 1], plan.prop)[0]
            extra[step] += CHANGE_COST * (0 if contacts == found else 1 if contacts else 3)
        costs[1:] += np.repeat(extra, np.diff(plan.keys))
        return Trial(plan, poses, degrees, costs, missed)

    def _places(self, heading: Floats) -> Floats:
        """(frames, 2). `travel` is the pelvis's place, or the feet's where both are ahead of it or both behind."""
        at, forward = self.performance.at, np.stack([np.sin(np.radians(heading)), np.cos(np.radians(heading))], axis=1)
        ahead = [((at(f"ankle_{side}") - at("pelvis"))[:, ::2] * forward).sum(axis=1) for side in SIDES]
        standing = self.supports.down[FEET[0]] & self.supports.down[FEET[1]]
        places = at("pelvis")[:, ::2] + forward * (standing * np.clip(0, *np.sort(ahead, axis=0)))[:, None]
        return np.asarray(places - places[0])

    def _travels(self, rows: Floats, keys: list[int]) -> tuple[bool, ...]:
        """A body on two planted feet is placed by them."""
        travels, written = [], np.zeros(2)
        for first, last in pairwise(keys):
            planted = all(self.supports.down[foot][first : last + 1].all() for foot in FEET)
            travels.append(not planted and bool(np.linalg.norm(rows[last, TRAVEL] - written) > LEAST_TRAVEL))
            written = rows[last, TRAVEL] if travels[-1] else written
        return tuple(travels)
