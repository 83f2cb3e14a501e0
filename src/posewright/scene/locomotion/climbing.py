"""Locomotion is made on a level floor. This puts it on the cubes that the character walks over, a span at a time.

Each span is solved between what has been shown and what is expected next. Strides change on steps, so after each frame
the level motion is moved along the floor to where the character has got to.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.humanoid import INDEX, SIDES
from posewright.scene.actor import Actor
from posewright.scene.locomotion.steps import FLUSH, Steps
from posewright.scene.playback import Span
from posewright.scene.targets import RATE
from posewright.solve.body.kinematic_tree import CHANNELS, X, Y, Z
from posewright.solve.body.placing import carried, place_of
from posewright.solve.builders.dense import STIFFNESS, footfalls_in, hinge_ranges
from posewright.solve.pipeline import solve_plan
from posewright.solve.plan import MotionPlan, Settings
from posewright.solve.stages.joining import JOINING_FRAMES

PAST_FRAMES = 32
_ANKLES = [INDEX[f"ankle_{side}"] for side in SIDES]
_FEET = [f"foot_{side}" for side in SIDES]


@dataclass(frozen=True, eq=False)
class _Shown:
    level: Floats  # (CHANNELS,), less the drift that there has been in all
    pose: Floats  # (CHANNELS,)
    bearing: Bools  # (sides,)
    footholds: Floats  # (sides, 3): where the ball of a foot that is down was put; otherwise NaN


class Climber:
    def __init__(self, actor: Actor, steps: Steps) -> None:
        self._actor, self._steps = actor, steps
        self._past: deque[_Shown] = deque(maxlen=PAST_FRAMES)
        self._drift = 0j
        self.is_climbing = False  # Whether the span that is playing was solved on the cubes
        self._since = JOINING_FRAMES  # Frames shown since the last that was
        self._poses = self._footholds = np.zeros(0)
        self.height = 0.0  # Of the last foothold

    @property
    def is_on_the_floor(self) -> bool:
        return self.height <= FLUSH * self._actor.leg

    def adapted(self, span: Span, following: Callable[[], Span] | None) -> Floats:
        """The poses to show for a span. following: gives what is expected after it. An interaction has none."""
        self.is_climbing, self._poses = False, span.poses
        if self._steps.exist and following:
            after = following()
            ahead = np.r_[span.poses, after.poses][::5]
            self.is_climbing = not self.is_on_the_floor or self._steps.are_near(ahead[:, Z] + 1j * ahead[:, X])
        if self.is_climbing:
            self._since, self._poses = 0, self._on_the_cubes(span, after)
        elif self._since < JOINING_FRAMES and len(self._past) > 1:
            self._poses = self._back_on_the_level(span)
        return self._poses

    def advance(self, span: Span, index: int) -> complex:
        """Note that a frame has been shown. Returns how far all level poses must now be moved."""
        if not self._steps.exist:
            return 0j
        footholds = self._footholds[index] if self.is_climbing else np.full((len(SIDES), 3), np.nan)
        if (down := np.isfinite(footholds[:, Y])).any():
            self.height = float(footholds[down, Y].max())
        level = span.poses[index : index + 1]
        self._past.append(
            _Shown(carried(level, 0, -self._drift)[0], self._poses[index], span.bearing[index], footholds)
        )
        drift = place_of(self._poses[index]) - place_of(level[0])
        self._drift, self._since = self._drift + drift, self._since + (not self.is_climbing)
        return drift

    def _on_the_cubes(self, span: Span, after: Span) -> Floats:
        plan, count = replace(self._plan(span, after), environment=self._steps.environment), len(self._past)
        poses, footholds = solve_plan(plan), np.full((len(plan.reference), len(SIDES), 3), np.nan)
        for contact in plan.contacts:
            footholds[contact.first : contact.last + 1, _FEET.index(contact.part)] = contact.place
        self._footholds = footholds[count:]
        return poses[count : count + len(span.poses)]

    def _back_on_the_level(self, span: Span) -> Floats:
        """The span, moved so that it goes on from where the feet are. If there is time, it ends as it was made."""
        last, plan = self._past[-1], replace(self._plan(span), fixed=(False, len(span.poses) >= JOINING_FRAMES))
        apart = (self._actor.joints(last.pose) - self._actor.joints(plan.reference[len(self._past) - 1]))[_ANKLES]
        plan.reference[:, [X, Z]] += np.average(apart, axis=0, weights=last.bearing + 1e-3)[::2]
        return solve_plan(plan)[len(self._past) :]

    def _plan(self, *spans: Span) -> MotionPlan:
        """The level motion of the last frames and of some spans. A footfall that has been shown keeps its place."""
        past, body = self._past, self._actor.bridger.solver.body
        before = carried(np.reshape([each.level for each in past], (-1, CHANNELS)), 0, self._drift)
        level = np.concatenate([before, *(span.poses for span in spans)])
        bearing = np.array([*(each.bearing for each in past), *(row for span in spans for row in span.bearing)])
        contacts = []
        for contact in footfalls_in(bearing):
            places = [
                each.footholds[_FEET.index(contact.part)] for each in islice(past, contact.first, contact.last + 1)
            ]
            contacts.append(replace(contact, place=next((at for at in places[::-1] if np.isfinite(at[Y])), None)))
        shown, settings = np.reshape([each.pose for each in past], (-1, CHANNELS)), Settings(refuses=False)
        return MotionPlan(
            body, RATE, level, {0: STIFFNESS}, tuple(contacts), hinge_ranges(body), shown=shown, settings=settings
        )
