"""Which way is up, which way a body faces, and what its units are likely to be."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.part import Part
from posewright.rig.mesh.sizing import body_units
from posewright.rig.mesh.surface import Surface, unit, weld
from posewright.rig.mesh.symmetry import Mirror, find_mirrors

AXES = {f"{sign}{name}": int(f"{sign}1") * np.eye(3)[axis] for axis, name in enumerate("XYZ") for sign in "+-"}
SNAP_COSINE = np.cos(np.radians(12))  # A body that leans less than this from one of the file's axes stands along it.


@dataclass(frozen=True, eq=False)
class Orientation:
    """In the file's own space and units."""

    up: Floats  # (3,), unit
    facing: Floats  # (3,), unit
    foot: Floats  # (3,), a point of the floor, on the plane between left and right
    height: float
    facing_from: str  # What told front from back
    mirrored: Bools  # (samples,), where the surface has a mirror image

    @property
    def rotation(self) -> Floats:
        """(3, 3): what turns the body to stand along +Y and face +Z."""
        return np.stack([np.cross(self.up, self.facing), self.up, self.facing])

    @property
    def units(self) -> str | None:
        """None where no common unit gives the body a plausible height."""
        return body_units(self.height)


def orient(parts: Sequence[Part]) -> Orientation:
    """The likeliest reading of a mesh as a standing body. It does not check that the mesh is one."""
    return orientations(weld(parts))[0]


def axis_name(direction: Floats) -> str:
    """Such as "+Y", or the three components of a direction that is along no axis."""
    named = (name for name, axis in AXES.items() if axis @ direction > 0.9999)
    return next(named, "({:.2f}, {:.2f}, {:.2f})".format(*(direction.round(2) + 0.0)))


def orientations(surface: Surface, up: Floats | None = None, facing: Floats | None = None) -> list[Orientation]:
    """Every fair reading, likeliest first. `up` and `facing` are taken as given."""
    mirrors = find_mirrors(surface.samples)
    given = [direction for direction in (up, facing) if direction is not None]
    mirrors = [mirror for mirror in mirrors if all(abs(mirror.normal @ d) < 0.2 for d in given)]
    if not mirrors:
        across = np.linalg.svd(np.array([*given, AXES["+Y"] * 1e-3, AXES["+Z"] * 1e-6]))[2][-1]
        points = surface.samples.points
        mirrors = [Mirror(across, float(np.median(points @ across)), np.ones(len(points), bool))]
    scored, nodes = [], surface.points[:: len(surface.points) // 30_000 + 1]
    for mirror in mirrors:
        kept = mirror.matched if mirror.matched.mean() > 0.3 else np.ones_like(mirror.matched)
        points, normals = surface.samples.points[kept], surface.samples.normals[kept]
        for rise in _ups(points, normals, mirror.normal) if up is None else [up]:
            if facing is not None and abs(rise @ facing) > 0.5:
                continue
            across = unit(mirror.normal - (mirror.normal @ rise) * rise)
            frame = np.stack([across, rise, np.cross(across, rise)])
            local = points @ frame.T
            corner = np.array([np.median(local[:, 0]), local[:, 1].min(), np.median(local[:, 2])])
            if kept is mirror.matched:
                corner[0] = mirror.offset + (across - mirror.normal) @ points.mean(0)
            height = max(float(np.ptp(local[:, 1])), 1e-9 * float(np.ptp(local)))
            local = (local - corner) / height
            if facing is None:
                forward, reason = _forward(local, (nodes @ frame.T - corner) / height, frame[2])
            else:
                forward, reason = frame[2] * np.sign(frame[2] @ facing), "the regions file"
            score = _standing_score(local, normals @ rise) + 3 * mirror.matched.mean()
            score += 0.8 * (rise[1] > 0.99) + 0.3 * (rise[2] > 0.99)  # glTF is Y up, and most else is Z up.
            scored.append((score, Orientation(rise, forward, corner @ frame, height, reason, mirror.matched)))
    return [orientation for _, orientation in sorted(scored, key=lambda pair: -pair[0])]


def _ups(points: Floats, normals: Floats, across: Floats) -> Iterator[Floats]:
    """Directions in the mirror plane: the file's axes, and both ends of the body's length, levelled on its soles."""
    axes = [axis for axis in AXES.values() if abs(axis @ across) < 0.03]
    yield from axes
    flat = points - np.outer(points @ across, across)
    length = np.linalg.eigh(np.cov(flat.T))[1][:, -1]
    depth = np.cross(across, length)  # With a blade in each hand, a short body is longest from front to back.
    for end in (length, -length) if axes else (length, -length, depth, -depth):
        angles = np.radians(np.arange(-45, 45.5, 1.5))
        tries = np.outer(np.cos(angles), end) + np.outer(np.sin(angles), np.cross(across, end))
        lowest = np.argsort(points @ end)[: len(points) // 4]
        heights = points[lowest] @ tries.T
        soles = (heights < heights.min(0) + 0.008 * np.ptp(points @ end)) & (normals[lowest] @ tries.T < -0.97)
        best = int(soles.sum(0).argmax())
        level = end
        if soles[:, best].mean() > 0.01:
            level = -np.median(normals[lowest[soles[:, best]]], axis=0)
            level = unit(level - (level @ across) * across)
        if all(max(axis @ level, axis @ end) < SNAP_COSINE for axis in axes):
            yield level


def _standing_score(points: Floats, rises: Floats) -> float:
    """How like a standing body the samples are. points: (samples, 3), at height 1; rises: their normals' y."""
    aside, y = np.abs(points[:, 0]), points[:, 1]

    def parted(band: Bools) -> float:
        """Near 1 for two lobes beside the mirror plane, and 0 for one that lies across it."""
        if band.sum() < 5:
            return 0.0
        return float(np.clip(1 - (aside[band] < 0.15 * np.quantile(aside[band], 0.95)).mean() / 0.1, 0, 1))

    legs = parted(y < 0.05) + parted((y > 0.05) & (y < 0.14)) - parted(y > 0.95) - parted((y > 0.85) & (y < 0.95))
    soles = min(float(((y < 0.015) & (rises < -0.9)).mean()) / 0.01, 1.0)
    hands = float(np.median(y[aside >= np.quantile(aside, 0.98)]))
    depth, width = float(np.ptp(np.quantile(points[:, 2], [0.03, 0.97]))), 2 * float(aside.max())
    return legs + soles + (0.3 < hands < 0.9) - 3 * min(max(depth - 0.4, 0), 2) + 0.7 * (width > depth)


def _forward(samples: Floats, nodes: Floats, axis: Floats) -> tuple[Floats, str]:
    """`axis` or its opposite. samples, nodes: (n, 3) at height 1, with `axis` as their z."""
    y = samples[:, 1]
    feet = samples[y < 0.03]
    if len(feet) > 10:
        back, front = np.quantile(feet[:, 2], [0.02, 0.98])
        shins = samples[(y > 0.08) & (y < 0.14) & (samples[:, 2] > back - 0.02) & (samples[:, 2] < front + 0.02), 2]
        if len(shins) > 10:
            lead = (back + front - np.quantile(shins, [0.05, 0.95]).sum()) / 2
            if abs(lead) > 0.006:
                return axis * np.sign(lead), "the feet, which reach forward of the shins"
    head = nodes[(nodes[:, 1] > 0.8) & (np.abs(nodes[:, 0]) < 0.15), 2]
    if len(head) > 50:
        detail = 2 * float((head > (head.min() + head.max()) / 2).mean()) - 1
        if abs(detail) > 0.3:
            return axis * np.sign(detail), "the face, which has more vertices than the back of the head"
    usual = axis @ np.array([0.01, -0.1, 1.0])  # +Z where Y is up, and -Y where Z is.
    return axis * (1.0 if usual >= 0 else -1.0), "an assumption: the shape is alike front and back"
