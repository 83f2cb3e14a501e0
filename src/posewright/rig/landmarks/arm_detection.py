"""Finding an arm: the longest slender tube that leaves the side of the body. Each is traced as a left one."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints
from posewright.rig.landmarks.legs import Column
from posewright.rig.landmarks.measurements import NotHumanoidError
from posewright.rig.landmarks.trunk import half_widths
from posewright.rig.mesh.voxels import FAR, Field, Volume, geodesic

WIDEST = 0.075  # A section whose cells lie farther than this from their centre (RMS) is no limb's.
SHORTEST, LONGEST = 0.1, 0.65
LOWEST_HAND = 0.12
SPREAD, PAST_AIR, PAST_SKIN, SEPARATE = 1.0, 1.1, 0.9, 1.15  # How far each way of finding a tube is trusted


@dataclass(frozen=True, eq=False)
class Tube:
    """Sections of a limb, from the body outward."""

    centres: Floats  # (sections, 3)
    widths: Floats  # (sections,), the root mean square distance of each one's cells from its centre
    socketed: bool  # It is made apart from the trunk, and its root is seen to end inside it.


def find_tube(half: Volume, leg: Column, neck_height: float | None, apart: Bools) -> Tube | None:
    """The likeliest arm, if anything could be one. apart: the cells of islands that keep to this side."""
    found, long_limbs, chest = [], 0, half_widths(half, half.inside & ~apart)
    for room, tip, trust in (*_spread_starts(half), *_hanging_starts(half, leg), *_separate_starts(half, apart)):
        distance = geodesic(room, half.cell, tuple(tip[:, None]), limit=LONGEST)
        centres, widths = _sections(half, distance)
        count = _slender_sections(centres, widths, 1.5 * half.cell)
        length = count * 1.5 * half.cell
        if length < SHORTEST or count < 4:
            continue
        root, end = centres[count - 1], centres[0]
        # A brim, a wing or a visor is thin for its width.
        roundness = min(1.0, float(np.median(half.depth[half.cells(centres[:count])] / (widths[:count] + 1e-9))))
        reach = float(np.linalg.norm((end - root) * [1, 1, 0.5]))
        long_limbs += trust == SPREAD and reach > 0.3 and roundness > 0.5
        end_depth = half.depth[(distance < length) & (distance > length - 3 * half.cell)]
        buried = len(end_depth) > 0 and bool(np.median(end_depth) > 0.8 * np.median(widths[:count]))
        within_chest = bool(root[0] < 0.7 * chest[half.index(1, root[1] - 0.06)])
        socketed = trust == SEPARATE and (buried or within_chest)
        # Horns, ears and plaits start above the neck; legs and tails start low.
        neck = neck_height or 0.85
        on_head = root[1] > neck + 0.05 and end[1] > neck - 0.15 and not (socketed and root[1] < 0.6)
        misplaced = [end[1] - root[1] > 0.6 * length, on_head, root[1] < 0.3]
        score = trust * reach * (0.2 + roundness) * 0.4 ** sum(misplaced) * (1.3 if socketed else 1)
        found.append((score, distance, length, socketed))
    if long_limbs > 2:
        raise NotHumanoidError("it has more than two limbs on a side")
    if not found:
        return None
    _, distance, length, socketed = max(found, key=lambda entry: entry[0])
    cells = distance < length
    root = cells & (distance >= distance[cells].max() - 1.5 * half.cell)
    # Measured again from its root, a hand's fingers lie side by side, not one after another.
    return Tube(*_sections(half, geodesic(cells, half.cell, np.nonzero(root))), socketed)


def _spread_starts(half: Volume) -> Iterator[tuple[Bools, Ints, float]]:
    """The peaks of the body's outline, seen from the front."""
    from scipy.ndimage import maximum_filter1d

    filled, y = half.filled, half.coordinates(1)
    reach = (filled.any(2) * np.arange(len(filled))[:, None]).max(0) * (y > LOWEST_HAND)
    peaks = np.flatnonzero((reach == maximum_filter1d(reach, 2 * round(0.04 / half.cell) + 1)) & (reach > 1))
    taken: list[int] = []
    for row in peaks[np.argsort(-reach[peaks], kind="stable")]:
        if len(taken) < 3 and all(abs(y[row] - y[other]) > 0.08 for other in taken):
            taken.append(row)
            depths = np.flatnonzero(filled[reach[row], row])
            yield filled, np.array([reach[row], row, depths[len(depths) // 2]]), SPREAD


def _hanging_starts(half: Volume, leg: Column) -> Iterator[tuple[Bools, Ints, float]]:
    """Upright pieces beside the body: those that air parts from it, and those that only their own skin does."""
    x, y = half.coordinates(0), half.coordinates(1)
    outer = (x[:, None] > np.interp(y, leg.centres[:, 1], leg.centres[:, 0]) + half.cell)[..., None]
    solid = half.inside & (y > LOWEST_HAND)[:, None]
    seen = solid.any(2, keepdims=True)
    past_air = np.logical_or.accumulate(outer & ~seen, axis=0)
    walls = outer & half.wall
    past_wall = np.logical_or.accumulate(walls, axis=0) & ~walls
    for room, trust in ((solid & past_air, PAST_AIR), (solid & past_wall, PAST_SKIN)):
        for piece in _largest_pieces(half, room):
            cells = np.argwhere(piece)
            width, height, _ = np.ptp(cells, axis=0)
            if height > 1.2 * width and height * half.cell > SHORTEST:
                yield piece, cells[cells[:, 1].argmin()], trust


def _separate_starts(half: Volume, apart: Bools) -> Iterator[tuple[Bools, Ints, float]]:
    """Arms that are made apart from the trunk show their whole length, however deep they lie in it."""
    for piece in _largest_pieces(half, apart):
        cells = np.argwhere(piece)
        yield piece, cells[(cells[:, 0] - cells[:, 1]).argmax()], SEPARATE


def _largest_pieces(half: Volume, room: Bools) -> Iterator[Bools]:
    from scipy import ndimage

    if room.any():
        labels = np.asarray(ndimage.label(room)[0])
        sizes = np.bincount(labels[room])
        yield from (labels == label for label in np.argsort(-sizes)[:2] if sizes[label] * half.cell**3 > 3e-5)


def _sections(half: Volume, distance: Field) -> tuple[Floats, Floats]:
    """The centres and widths of the shells of equal distance."""
    reached = np.flatnonzero(distance < FAR)
    places = half.places(np.stack(np.unravel_index(reached, distance.shape), axis=1))
    level = (distance.ravel()[reached] / (1.5 * half.cell)).astype(int)
    level = (np.cumsum(np.bincount(level) > 0) - 1)[level]
    counts = np.bincount(level)
    centres = np.stack([np.bincount(level, column) for column in places.T], axis=1) / counts[:, None]
    return centres, np.sqrt(np.bincount(level, ((places - centres[level]) ** 2).sum(1)) / counts)


def _slender_sections(centres: Floats, widths: Floats, step: float) -> int:
    """How many sections, from the tip, come before the tube flares into the trunk."""
    past = np.flatnonzero((widths > WIDEST) | (centres[:, 0] < 0.035))
    if not len(past):
        return len(widths)
    count = int(past[0])
    while count > 3 and widths[count - 1] > min(widths[count - 3] + 0.3 * step, 1.5 * np.median(widths[:count]) + step):
        count -= 1
    return count
