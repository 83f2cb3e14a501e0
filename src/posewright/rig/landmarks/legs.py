"""Hips, knees, ankles and toes, from level sections of the body. Each leg is measured as a left one."""

from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Floats
from posewright.rig.landmarks.measurements import Landmark, NotHumanoidError, narrowing
from posewright.rig.mesh.voxels import Volume

# Assumptions, each near what artists chose for the reference characters
HIP_ABOVE_CROTCH = 0.05  # Of the body's height
SHOULDER_HEIGHTS, HIP_SHARES = (0.45, 0.62, 0.8), (0.47, 0.58, 0.645)  # Big-headed bodies have short legs.
ANKLE_HEIGHTS = (0.04, 0.055, 0.075)  # Least, usual, most
KNEE_FORWARD = 0.2  # Of the leg's radius: the calf and the hamstrings lie behind the bone.
BALL_SHARE = 0.7  # Of the foot, from the heel


@dataclass(frozen=True, eq=False)
class Column:
    """A leg followed up from the floor, and on into its half of the trunk. One row for each layer of cells."""

    centres: Floats  # (rows, 3)
    radii: Floats  # (rows,), of a disc with the section's area
    lengths: Floats  # (rows,), from front to back

    def at(self, height: float) -> Floats:
        x, y, z = self.centres.T
        return np.array([np.interp(height, y, x), height, np.interp(height, y, z)])

    def radius(self, height: float) -> float:
        return float(np.interp(height, self.centres[:, 1], self.radii))


def follow_leg(half: Volume) -> Column:
    """Each section's centre is weighted by depth, so that hems, tails and a hand on the thigh barely move it."""
    x, y, z = (half.coordinates(axis) for axis in range(3))
    shin = half.depth[:, (y > 0) & (y < 0.15)].sum(1).astype(float) ** 3
    if not shin.any() or not half.filled[:, y < 0.06].any():
        raise NotHumanoidError("it has no legs that reach the floor")
    centre = np.array([x[shin.max(1).argmax()], z[shin.max(0).argmax()]])
    rows = []
    for row in np.flatnonzero((y > 0) & (y < 0.65)):
        depth, apart = (
            half.depth[:, row].astype(float),
            np.sqrt(np.add.outer((x - centre[0]) ** 2, (z - centre[1]) ** 2)),
        )
        near = apart < 0.08 if y[row] < 0.1 else apart < max(0.05, 2 * float(depth[apart < 0.05].max()))
        if depth[near].any():
            weights = np.where(near, depth, 0) ** 2
            centre = np.array([weights.sum(1) @ x, weights.sum(0) @ z]) / weights.sum()
            section = near & (depth > 0)
            length = np.count_nonzero(depth[np.abs(x - centre[0]) < 0.03].any(0) & (np.abs(z - centre[1]) < 0.15))
            rows.append([centre[0], y[row], centre[1], np.sqrt(section.sum() / np.pi) * half.cell, length * half.cell])
    if len(rows) < 5:
        raise NotHumanoidError("it has no legs that reach the floor")
    table = np.array(rows)
    return Column(table[:, :3], table[:, 3], table[:, 4])


def find_crotch(half: Volume, leg: Column, below: float) -> float | None:
    """The top of the highest gap between the legs, if they part anywhere under `below`."""
    z = half.coordinates(2)
    middle = half.inside[1] & ~half.wall[1]
    parted = np.array(
        [
            y < below and middle[half.index(1, y), np.abs(z - centre) <= max(0.6 * radius, half.cell)].mean() < 0.25
            for (_, y, centre), radius in zip(leg.centres, leg.radii, strict=True)
        ]
    )
    lasting = np.flatnonzero(parted[2:] & parted[1:-1] & parted[:-2])
    return float(leg.centres[lasting[-1] + 2, 1] + half.cell / 2) if len(lasting) else None


def find_leg(leg: Column, crotch: float | None, shoulder_height: float, skin: Floats) -> dict[str, Landmark]:
    """The hip, knee, ankle, toe and "tip". skin: (n, 3), points of the surface on this side."""
    usual = shoulder_height * float(np.interp(shoulder_height, SHOULDER_HEIGHTS, HIP_SHARES))
    seen = crotch is not None and crotch + HIP_ABOVE_CROTCH > usual - 0.05
    hip_height = crotch + HIP_ABOVE_CROTCH if seen and crotch else usual
    hip_height = min(hip_height, (hip_height + usual) / 2)  # On very long legs the hips sit closer to the crotch.
    ankle = _ankle(leg, hip_height)

    thigh_height = max(min(crotch or 1.0, hip_height - HIP_ABOVE_CROTCH) - 0.02, ankle.place[1])
    top = leg.at(thigh_height)
    lean = (top[0] - ankle.place[0]) / max(top[1] - ankle.place[1], 0.1)
    x = top[0] + (min(lean, 0.0) * (hip_height - top[1]) if seen else 0.0)
    if not seen:
        x = max((x + leg.at(hip_height)[0]) / 2, 0.6 * leg.radius(hip_height))
    place = np.array([max(x, 0.02), hip_height, (top[2] + leg.at(hip_height)[2]) / 2])
    source = "the thigh's axis, above the crotch" if seen else "a share of the shoulders' height: the crotch is hidden"
    hip = Landmark(place, source, seen, leg.radius(thigh_height))

    middle, length = (hip_height + ankle.place[1]) / 2, hip_height - ankle.place[1]
    narrow = narrowing(leg.centres[:, 1], leg.radii, middle, 0.07 * length)
    height = middle if narrow is None else (narrow + middle) / 2
    source = "half way from hip to ankle" if narrow is None else "the leg's narrowing, half way from hip to ankle"
    covered = crotch is None or height > crotch
    place = (hip.place + ankle.place) / 2 if covered and not seen else leg.at(height)
    place[2] += KNEE_FORWARD * min(leg.radius(height), ankle.radius * 1.5) * (not covered)
    knee = Landmark(place, source, narrow is not None and not covered, leg.radius(height))
    return {"hip": hip, "knee": knee, "ankle": ankle, **_toe(ankle, skin)}


def _ankle(leg: Column, hip_height: float) -> Landmark:
    least, usual, most = ANKLE_HEIGHTS
    y = leg.centres[:, 1]
    foot = leg.lengths[y <= max(least, y[0])].max()
    shin = leg.lengths[(y >= least) & (y <= min(0.15, hip_height / 2))].min(initial=foot)
    slim = np.flatnonzero((leg.lengths <= shin + 0.25 * (foot - shin)) & (y >= least))
    seen = foot > 1.2 * shin and len(slim) > 0
    height = min(float(y[slim[0]]), most) if seen else usual
    place = leg.at(height + 0.015)
    place[1] = height
    source = "where the foot narrows to the shin" if seen else "a share of the height: no foot stands out"
    return Landmark(place, source, bool(seen), leg.radius(height + 0.015))


def _toe(ankle: Landmark, skin: Floats) -> dict[str, Landmark]:
    x, height, z = ankle.place
    foot = skin[(skin[:, 1] < 0.7 * height) & (np.abs(skin[:, 0] - x) < 0.08) & (np.abs(skin[:, 2] - z) < 0.2)]
    if not len(foot):
        foot = np.array([[x, 0.0, z]])
    heel, tip = foot[:, 2].min(), max(foot[:, 2].max(), z + 0.02)
    ball = max(heel + BALL_SHARE * (tip - heel), (z + tip) / 2)
    front = foot[foot[:, 2] >= min(ball, foot[:, 2].max())]
    place = np.array([(front[:, 0].min() + front[:, 0].max()) / 2, front[:, 1].min() + 0.2 * height, ball])
    toe = Landmark(place, f"{BALL_SHARE:.0%} of the measured foot, from the heel", False, height / 3)
    return {"toe": toe, "tip": Landmark(np.array([place[0], place[1], tip]), "the front of the foot")}
