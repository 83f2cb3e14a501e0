"""Shoulders, elbows and wrists, along the tube of an arm. Each arm is measured as a left one."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.rig.landmarks.arm_detection import Tube
from posewright.rig.landmarks.measurements import Landmark, lengths_along, narrowing, offsets_from, point_along
from posewright.rig.landmarks.trunk import half_widths
from posewright.rig.mesh.surface import unit
from posewright.rig.mesh.voxels import Volume

# Assumptions, each near what artists chose for the reference characters
WRIST_SHARE = 0.71  # Of the way from shoulder to fingertip
SHORTEST_HAND = 2.4  # In radii of the arm: a stubby arm's hand is more of its length.
SHOULDER_SHARE = 0.2  # Of the way from the midline to the fingertip: a stout chest is wider than its shoulders.
BENT = 0.09  # An arm whose axis leaves the straight line by this share of its length shows its elbow.
RADIUS_PER_WIDTH = 1.25  # A disc's radius is √2 of its RMS width; the cells of its skin add a little.


def find_arm(half: Volume, tube: Tube, neck_height: float | None) -> dict[str, Landmark]:
    """The shoulder, elbow, wrist and "tip"."""
    centres = tube.centres.copy()
    centres[1:-1] = (centres[:-2] + centres[1:-1] + centres[2:]) / 3
    first = min(max(1, round(float(np.median(tube.widths)) / half.cell)), len(centres) - 4)  # The root's cut is ragged.
    centres, widths = centres[first:], tube.widths[first:]
    if tube.socketed:
        radius = RADIUS_PER_WIDTH * float(np.median(widths[: len(widths) // 2]))
        place = centres[0] + 0.6 * radius * unit(centres[0] - centres[len(centres) // 2])
        shoulder = Landmark(place, "the end of the arm's own piece, inside the trunk", True, radius)
    else:
        shoulder = _shoulder(half, centres, widths, neck_height)
    outward = (centres - shoulder.place) @ unit(centres[len(centres) // 2] - shoulder.place) > half.cell
    outward[-2:] = True
    path, widths = np.vstack([shoulder.place, centres[outward]]), np.r_[widths[0], widths[outward]]
    along = lengths_along(path)

    def landmark(distance: float, source: str, measured: bool) -> Landmark:
        radius = RADIUS_PER_WIDTH * float(np.interp(distance, along, widths))
        return Landmark(point_along(path, distance), source, measured, radius)

    stubby = 1 - SHORTEST_HAND * RADIUS_PER_WIDTH * float(np.median(widths)) / along[-1]
    share = float(np.clip(stubby, WRIST_SHARE - 0.05, WRIST_SHARE))
    narrow = narrowing(along, widths, share * along[-1], 0.1 * along[-1])
    reach = share * along[-1] if narrow is None else narrow
    source = f"{share:.0%} of the arm's length" if narrow is None else "the narrowing before the hand"
    wrist = landmark(reach, source, narrow is not None)

    middle = np.linspace(0.35, 0.65, 13) * reach
    bow = np.linalg.norm(offsets_from(np.array([shoulder.place, wrist.place]), point_along(path, middle)), axis=1)
    if bow.max() > BENT * reach:
        elbow = landmark(float(middle[bow.argmax()]), "the bend in the arm's axis", True)
    elif (narrow := narrowing(along, widths, reach / 2, 0.08 * reach)) is not None:
        elbow = landmark((narrow + reach / 2) / 2, "the arm's narrowing, half way from shoulder to wrist", True)
    else:
        elbow = landmark(reach / 2, "half way from shoulder to wrist", False)
    heading = unit(point_along(path, (reach + 2 * along[-1]) / 3) - wrist.place)
    tip = Landmark(wrist.place + heading * (along[-1] - reach), "the end of the arm")
    return {"shoulder": shoulder, "elbow": elbow, "wrist": wrist, "tip": tip}


def _shoulder(half: Volume, centres: Floats, widths: Floats, neck_height: float | None) -> Landmark:
    """Follow the upper arm's axis in, to the side of the chest or to an arm's radius under the top of the shoulder."""
    count = max(3, round(0.6 * len(centres)))
    bow = np.linalg.norm(offsets_from(centres[[0, count - 1]], centres[:count]), axis=1)
    if bow.max() > BENT * lengths_along(centres[:count])[-1]:
        count = max(3, int(bow.argmax()))
    upper = centres[:count]
    inward = np.linalg.svd(upper - upper.mean(0))[2][0]
    inward *= np.sign(inward @ (upper[0] - upper[-1]))
    radius = RADIUS_PER_WIDTH * float(np.median(widths[: max(2, count // 2)]))
    root = upper.mean(0) + inward * (inward @ (upper[0] - upper.mean(0)))

    y = half.coordinates(1)
    ribs = half_widths(half, half.inside)[(y < root[1] - radius) & (y > root[1] - radius - 0.08)]
    chest = float(np.median(ribs)) if len(ribs) else root[0]
    if inward[1] > 0.7:
        chest = min(chest, root[0] - radius)  # A hanging arm may have been measured with the ribs.
    span = root[0] + lengths_along(centres)[-1]
    chest = max(min(chest, (chest + SHOULDER_SHARE * span) / 2), 0.04)

    beyond = np.arange(-0.08, (0.8 if inward[1] > 0.7 else 1.2) * lengths_along(centres)[-1], half.cell / 2)
    steps = root + beyond[:, None] * inward
    overhead = steps + np.array([0, radius * max(inward[1], 0), 0])
    out = np.zeros(len(steps), bool)
    if inward[1] > 0.5:
        solid = np.asarray(half.filled.any(2))[half.cells(overhead)[:2]]
        out = ~(solid | np.r_[solid[2:], False, False]) & (np.arange(len(steps)) > np.argmax(solid))
        if neck_height is not None and neck_height > root[1] - 0.08:
            out |= overhead[:, 1] > neck_height
    buried = (half.depth[half.cells(steps)] > 2 * radius + half.cell) & (beyond > 0)
    stops = np.flatnonzero((steps[:, 0] <= chest) | out | buried)
    if not len(stops):
        return Landmark(root, "where the arm leaves the body", True, radius)
    place = steps[max(stops[0] - int(out[stops[0]]), 0)]
    z = half.coordinates(2)
    depth = half.depth[half.cells(place)[:2]].astype(float) ** 3 * (np.abs(z - place[2]) < 0.08)
    if depth.any():  # A bent elbow tilts the axis, but the shoulder's own flesh is not misled.
        place[2] = (place[2] + 2 * (depth @ z) / depth.sum()) / 3
    source = "under the top of the shoulder" if out[stops[0]] else "at the side of the chest"
    return Landmark(place, f"the upper arm's axis, {source}", True, radius)
