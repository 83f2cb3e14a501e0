"""The plan of a motion: what every source builds, and what the stages of `pipeline` work on. World metres."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints
from posewright.core.humanoid import INDEX
from posewright.solve.body.body_model import STANDARD_HEIGHT, BodyModel
from posewright.solve.body.limits import within_limits
from posewright.solve.environment import FLAT_FLOOR, Environment
from posewright.solve.environment.props import PropLayout
from posewright.solve.kernels.records import Records

FIRM = 100.0  # The weight of a held point, per metre: the rest of the pose moves it by about a tenth of a millimetre
LEVEL = 20.0  # The weight of a held direction, per radian
CLEARANCE = 0.008  # Metres by which a part that bears no weight stays off the ground, so that it never scrapes
CONTACT_CLEARANCE = -0.0005  # And the clearance of one that does
ACROSS, DOWN, FORWARD = np.array([1.0, 0, 0]), np.array([0, -1.0, 0]), np.array([0, 0, 1.0])


def clearance_of(body: BodyModel) -> float:
    return CLEARANCE * body.height / STANDARD_HEIGHT


def leg_length(body: BodyModel) -> float:
    """Metres from the floor to the hips, in the stance."""
    return float(body.tree.stance[INDEX["hip_left"], 1] + body.tree.stance[INDEX["hip_right"], 1]) / 2 - body.floor


@dataclass(frozen=True, eq=False)
class ContactInterval:
    """Frames in which one part of the body is on one surface."""

    part: str  # A key of `BodyModel.effectors`
    first: int
    last: int  # Inclusive
    kind: Literal["planted", "rolling", "sliding", "leaving", "grip", "touch"] = "planted"
    surface: str = "floor"  # The ground, a prop's anchor, or another part
    place: Floats | None = None  # (3,), of the part's site, if that is settled
    settled: int | None = None  # The frame in which the reference has the part in its place, if not on average
    line: int | None = None  # Of the document that asks for it


@dataclass(frozen=True, eq=False)
class Hold:
    """How a part is held from one key pose to the next. The stages lock its contacts, and swing it between them."""

    first: int  # The frames of the two key poses
    last: int
    column: int  # Among the plan's tasks
    tasks: bytes  # Two TASKs, which hold it at those poses
    contacts: tuple[ContactInterval, ...]
    touching: Ints  # The links that come down to its surface
    up: Floats  # (3,), the way that it leaves that
    lift: float  # Metres that it is lifted in the shortest swing
    turn: float  # Radians by which it turns with the body, about the vertical
    led: float  # From 0 if only its limb's own path carries it through the air, to 1 if it is led all the way
    top: int  # The highest link that moves to lead it there, as a TASK has it
    side: int  # For a sole, which one; otherwise -1
    walks: bool  # It is a standing body's sole, which goes to a new place.
    climbs: bool  # It must get over an edge, so it leaves the reference's path.
    leaps: bool  # The body is in flight, and carries it up and down.
    on_rod: bool  # It has no surface to clear, so it only bows away from its path.


@dataclass(frozen=True, eq=False)
class Pin:
    """A wrist or an ankle that is drawn to a place. Its limb gives way to it even in a fixed last frame."""

    joint: str
    place: Floats  # (3,)
    strengths: Floats  # (frames,), from 0 to 1
    arch: float = 0.0  # Metres that it is lifted on the way, so that it comes down on to its place


@dataclass(frozen=True)
class Settings:
    """What a source may choose about the stages."""

    refuses: bool = True  # Footsteps: ground that cannot be crossed is an error. Otherwise the least bad way is taken.
    sole_roll: float = math.radians(20)  # Footsteps: the most that a sole tilts to one side, to lie on the ground
    height_only: bool = False  # Pelvis: it keeps its path along the floor, which halves the work.
    height_cost: float = 0.0  # Pelvis: of leaving the reference's height, a squared leg, where that is trusted
    abrupt: float = math.radians(2)  # Smoothing: a correction is rough if its step changes by more, at 30 frames/s.
    smoothing_passes: int = 2  # The most times that a rough span is blurred and solved again
    slip_passes: int = 0  # The most times that parts which slip are lifted, and solved again
    arm_slack: float = 0.0  # IK: how far an arm may overlap the rest of the body, as a share of its height
    # IK: the cost of changing a correction at 30 frames/s, as a multiple of the stiffness. Without it, a limb that is
    # pressed on an obstacle slips off one way or the other, by whatever hair the bodies differ.
    lag: float = 2.0


@dataclass(eq=False)
class MotionPlan:
    """Stages edit it in place. One that has `tasks` and `margins`, and no holds, needs only the last stage."""

    body: BodyModel
    fps: float
    reference: Floats  # (frames, CHANNELS), the pose that each frame keeps near to
    stiffness: Mapping[int, Floats]  # By the first frame of each span: (CHANNELS,), the cost of leaving the reference
    contacts: tuple[ContactInterval, ...] = ()
    ranges: tuple[Floats, Floats] | None = None  # (CHANNELS,) each, in place of the body's own
    fixed: tuple[bool, bool] = (False, False)  # Whether the first frame stays as the reference has it, and the last
    shown: Floats | None = None  # (some frames, CHANNELS): the first poses as they have been played, to go on from
    foot_paths: tuple[Floats, Floats] | None = None  # The ankles' places (sides, frames, 3) and turns, if not the legs'
    cycle: bool = False  # The motion repeats.
    run_up: int = 0  # Frames before the motion's first, which are solved so that it starts in its stride
    environment: Environment = FLAT_FLOOR
    props: PropLayout | None = None
    settings: Settings = field(default_factory=Settings)
    pins: tuple[Pin, ...] = ()
    holds: tuple[Hold, ...] = ()  # Key poses have these, with columns left for them in `tasks`.
    progress: Floats | None = None  # (frames,), with holds: how far the body has come from one key pose to the next
    loads: Mapping[int, BodyModel] = field(default_factory=dict)  # By spans as `stiffness`: the body with what it holds
    tasks: Records = None  # (frames, contacts) of TASK
    margins: Floats | None = None  # (2, frames, links): each link's clearance from solids, and slack against capsules

    @property
    def leg(self) -> float:
        return leg_length(self.body)

    def in_contact(self, part: str | None = None) -> Bools:
        """(frames,): whether a part is on a surface or, by default, whether any is."""
        mask = np.zeros(len(self.reference), bool)
        for contact in self.contacts:
            if part in (None, contact.part):
                mask[contact.first : contact.last + 1] = True
        return mask

    def widened_ranges(self, span: slice = slice(None)) -> tuple[Floats, Floats]:
        """(frames, CHANNELS) each. A joint that the reference has past its range may stay so, up to its limit."""
        lower, upper = self.ranges or (self.body.lower, self.body.upper)
        lower, upper = np.minimum(lower, self.reference[span]), np.maximum(upper, self.reference[span])
        return within_limits(lower, self.body.limits), within_limits(upper, self.body.limits)
