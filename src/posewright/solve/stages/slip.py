"""Skin that touches the ground either keeps its place or is lifted: what the solved frames drag is given a step."""

import math

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.humanoid import FIRST_FINGER, INDEX, JOINTS, SIDES
from posewright.core.jit import lean_kernel, subroutine
from posewright.core.signals import nearness, runs
from posewright.solve.body.joints import links_below
from posewright.solve.environment.queries import Ground, height_at, top_near
from posewright.solve.kernels.kinematics import point
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.skin import probe_point
from posewright.solve.kernels.vectors import Vector, vector
from posewright.solve.plan import CONTACT_CLEARANCE, MotionPlan, clearance_of

# Assumptions, as multiples of the clearance.
TOUCHING = (
    0.62,
    0.88,
)  # Skin this near to the ground is on it. Or the second, where its samples miss its lowest point.
TOLERATED = 1.18  # A part may slip so far in all.

_WAYS = 16
_COSINES = np.cos(np.arange(_WAYS) * math.tau / _WAYS)
_SEAT = [INDEX[joint] for joint in ("pelvis", "hip_left", "hip_right")]  # Its skin is of one piece.
_PARTS = np.arange(len(JOINTS))  # The link that each link's skin counts with: a hand is one part, and so is a foot.
for _end in (f"{joint}_{side}" for joint in ("wrist", "ankle") for side in SIDES):
    _PARTS[links_below(_end)] = INDEX[_end]


def lift_slipping_parts(plan: MotionPlan, ground: Ground, poses: Floats) -> Floats:
    """Edit the plan, so that each part is off the ground while it moves. Returns each frame's highest lift."""
    assert plan.margins is not None
    least, slips = clearance_of(plan.body), slips_of(plan, ground, poses)
    lifts = np.zeros(slips.shape)
    for part in np.flatnonzero(slips.clip(0).sum(axis=0) > TOLERATED * least):
        slip = slips[:, part].clip(0)
        moving = slip >= np.sort(slip)[np.sort(slip).cumsum() > TOLERATED * least / 3][0]  # Less adds up to little.
        # A slip takes two frames. Where the part is on its way up or down in one of them, that one is enough.
        borne = plan.margins[0][:, part] <= CONTACT_CLEARANCE
        held = moving & borne & np.roll(borne, 1)
        lift = np.maximum(nearness(held | np.roll(held, -1), plan.fps / 5), (moving | np.roll(moving, -1)) & ~borne)
        lift *= least * (0.9 if part in _SEAT else 1.1)
        for first, last in runs(nearness(held, plan.fps / 15) > 0):
            arch = np.sin(np.linspace(0, np.pi, last - first + 3)[1:-1])
            lift[first : last + 1] += arch * np.clip(0.1 * slip[first : last + 1].sum() - least / 2, 0, 4 * least)
        together = _SEAT if part in _SEAT else [part]
        lifts[:, together] = np.maximum(lifts[:, together], lift[:, None])
    lifts[[0, -1]] = 0
    if lifts.any():
        tasks, by_link = plan.tasks, lifts[:, _PARTS]
        by_link = (CONTACT_CLEARANCE + by_link - plan.margins[0]).clip(0) * (by_link > 0)
        plan.margins[0] += by_link
        raised = np.take_along_axis(by_link, tasks["link"], axis=1) * (tasks["anchor"] < 0) * tasks["normal"][..., 1]
        tasks["target"][..., 1] += raised
        tasks["level"] += raised
    return np.asarray(lifts.max(axis=1))


def slips_of(plan: MotionPlan, ground: Ground, poses: Floats) -> Floats:
    """(frames, links before the fingers): metres that each is dragged since the frame before, or -1 if it is clear."""
    body, slips = plan.body, np.full((len(poses), FIRST_FINGER, 2), -1.0)
    for first in range(0, len(poses), 64):
        span, advances = slice(max(first - 1, 0), first + 64), np.empty((FIRST_FINGER, 2, _WAYS))
        placed, near = body.tree.place(poses[span]), np.multiply(TOUCHING, clearance_of(body))
        _measure(body.probes, body.patches, _PARTS, ground, near, placed, advances, slips[span])
    slips[:, _SEAT, 1] = -1  # It is round, and well sampled.
    return np.where(slips[..., 0] < 0, slips[..., 1], slips[..., 0])


@subroutine
def _gap(ground: Ground, at: Vector) -> float:
    return at[1] - height_at(ground, at[0], at[2], at[1] + 0.02)[0]


@lean_kernel
def _measure(
    probes: Records,
    patches: Records,
    parts: Ints,
    ground: Ground,
    near: Floats,
    placed: Floats,
    advances: Floats,
    slips: Floats,
) -> None:
    """A part slips by as much as all its touching skin goes one way, so rolling and pivoting count as nothing."""
    for frame in range(1, len(placed)):
        now, before = placed[frame], placed[frame - 1]
        for index in range(len(patches)):
            patch, part = patches[index], parts[patches[index].link]
            centre = point(now, patch.link, vector(patch.centre))
            if centre[1] - patch.radius - near[1] > top_near(ground, centre, patch.radius):
                continue
            for probe in range(patch.first, patch.end):
                if slips[frame, part, 0] == 0:  # Some of it is still.
                    break
                at = probe_point(probes, probe, now)
                if _gap(ground, at) >= near[1]:
                    continue
                was = probe_point(probes, probe, before)
                gap, x, z = max(_gap(ground, at), _gap(ground, was)), at[0] - was[0], at[2] - was[2]
                for level in range(0 if gap < near[0] else 1 if gap < near[1] else 2, 2):
                    least, most = advances[part, level], 0.0
                    for way in range(_WAYS):
                        advance = x * _COSINES[way] + z * _COSINES[way - _WAYS // 4]
                        least[way] = advance if slips[frame, part, level] < 0 else min(least[way], advance)
                        most = max(most, least[way])
                    slips[frame, part, level] = most if most > 1e-5 else 0.0
