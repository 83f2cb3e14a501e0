"""The ways in which a mesh may be a standing body: which way is up, and where left meets right."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.vectors import unit
from posewright.rig.mesh.scenery import find_bases
from posewright.rig.mesh.sizing import body_units
from posewright.rig.mesh.surface import Surface
from posewright.rig.mesh.symmetry import Mirror, find_mirrors

AXES = {f"{sign}{name}": int(f"{sign}1") * np.eye(3)[axis] for axis, name in enumerate("XYZ") for sign in "+-"}
SNAP_COSINE = np.cos(np.radians(12))  # A body that leans less than this from a file's axis is first read along it.
SYMMETRIC = 0.75  # The share of a surface that has a mirror image, from which its mirror plane is trusted


@dataclass(frozen=True, eq=False)
class Orientation:
    """One reading of a mesh as a standing body, in the file's own space and units."""

    up: Floats  # (3,), unit
    facing: Floats  # (3,), unit
    foot: Floats  # (3,), a point of the floor, on the plane between left and right
    height: float
    surface: Surface  # Without its base
    mirrored: Bools  # (samples,), where that has a mirror image
    on_base: bool

    @property
    def rotation(self) -> Floats:
        """(3, 3): what turns the body to stand along +Y and face +Z."""
        return np.stack([np.cross(self.up, self.facing), self.up, self.facing])

    @property
    def symmetric(self) -> bool:
        return bool(self.mirrored.mean() > SYMMETRIC)

    @property
    def units(self) -> str | None:
        """None where no common unit gives the body a plausible height."""
        return body_units(self.height)

    def turned(self, up: Floats, facing: Floats, foot: Floats) -> "Orientation":
        """Directions that are all but along the file's axes become exactly so."""
        up = _snapped(up, 0.6)
        facing = _snapped(facing, 0.6)
        return replace(self, up=up, facing=unit(facing - (facing @ up) * up), foot=foot)


def axis_name(direction: Floats) -> str:
    """Such as "+Y", or the three components of a direction that is along no axis."""
    named = (name for name, axis in AXES.items() if axis @ direction > 0.9999)
    return next(named, "({:.2f}, {:.2f}, {:.2f})".format(*(direction.round(2) + 0.0)))


def usual_facing(direction: Floats) -> float:
    """1 if bodies in files tend to face this way and not its opposite, or else -1: +Z where Y is up, -Y where Z is."""
    return 1.0 if direction @ np.array([0.01, -0.1, 1.0]) >= 0 else -1.0


def orientations(
    surface: Surface, wanted: Bools, up: Floats | None = None, facing: Floats | None = None
) -> list[Orientation]:
    """Every fair reading, likeliest first. Each faces the usual way, unless `facing` is given.

    wanted: (nodes,), those that are not to be taken for a base.
    """
    scored = list(_readings(surface, up, facing, on_base=False))
    for rise, base in find_bases(surface):
        if not wanted[base].any() and (up is None or up @ rise > 0.9) and (facing is None or abs(facing @ rise) < 0.5):
            scored += _readings(surface.without(base), rise if up is None else up, facing, on_base=True)
    return [orientation for _, orientation in sorted(scored, key=lambda pair: -pair[0])]


def _snapped(direction: Floats, degrees: float) -> Floats:
    return next((axis for axis in AXES.values() if axis @ direction > np.cos(np.radians(degrees))), direction)


def _readings(
    surface: Surface, up: Floats | None, facing: Floats | None, on_base: bool
) -> Iterator[tuple[float, Orientation]]:
    samples, given = surface.samples, [direction for direction in (up, facing) if direction is not None]
    mirrors = [mirror for mirror in find_mirrors(samples) if all(abs(mirror.normal @ d) < 0.3 for d in given)]
    if not mirrors or mirrors[0].matched.mean() < SYMMETRIC:  # In an uneven pose, the best plane may be a wrong one.
        frame = np.linalg.svd(np.array([*given, AXES["+Y"] * 1e-3, AXES["+Z"] * 1e-6]))[2]
        for across in frame[len(given) :]:
            if all(abs(mirror.normal @ across) < 0.95 for mirror in mirrors):
                mirrors.append(
                    Mirror(across, float(np.median(samples.points @ across)), np.zeros(len(samples.points), bool))
                )
    faces = np.bincount(surface.islands[surface.faces[:, 0]], minlength=surface.island_count)
    twinned = np.bincount(faces)[faces] > 1
    for mirror in mirrors:
        # What is carried on one side would mislead, but a limb that is posed unlike its twin belongs.
        mirrored = np.bincount(samples.islands, mirror.matched - 0.15, len(faces)) > 0
        kept = mirror.matched | (mirrored | (twinned & (mirror.matched.mean() < SYMMETRIC)))[samples.islands]
        kept = kept if kept.mean() > 0.5 else np.ones_like(kept)
        points, normals = samples.points[kept], samples.normals[kept]
        normal = mirror.normal if mirror.matched.mean() > SYMMETRIC else _snapped(mirror.normal, 5)
        centre = points.mean(0) + (mirror.offset - points.mean(0) @ mirror.normal) * mirror.normal
        for rise in _ups(points, normals, normal) if up is None else [up]:
            if facing is not None and abs(rise @ facing) > 0.5:
                continue
            across = unit(normal - (normal @ rise) * rise)
            frame = np.stack([across, rise, np.cross(across, rise)])
            local = points @ frame.T
            bottom, top = np.quantile(local[:, 1], [0.003, 0.999])  # Not a speck's
            corner = np.array([across @ centre, bottom, np.median(local[:, 2])])
            height = max(float(top - bottom), 1e-9 * float(np.ptp(local)))
            score = (
                _standing_score((local - corner) / height, normals @ rise) + 3 * mirror.matched.mean() + 1.5 * on_base
            )
            score += 0.8 * (rise[1] > 0.95) + 0.3 * (rise[2] > 0.95)  # glTF is Y up, and most else is Z up.
            forward = frame[2] * (usual_facing(frame[2]) if facing is None else np.sign(frame[2] @ facing))
            yield score, Orientation(rise, forward, corner @ frame, height, surface, mirror.matched, on_base)


def _ups(points: Floats, normals: Floats, across: Floats) -> Iterator[Floats]:
    """Directions in the mirror plane: the file's axes, and both ends of the body's length, levelled on its soles."""
    axes = [unit(axis - (axis @ across) * across) for axis in AXES.values() if abs(axis @ across) < 0.3]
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
