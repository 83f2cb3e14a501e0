"""The planes in which a surface mirrors itself. A body's left and right do, whatever it carries."""

from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints
from posewright.core.vectors import unit
from posewright.rig.mesh.surface import Samples

# Lengths are in spreads: the samples' root mean square distance from their centre, about 0.3 of a body's height.
ON_SURFACE = 0.02
NEAR_SAMPLE = 0.07
SNAP_COSINE = np.cos(np.radians(1.5))
CLEAR_SHARE = 0.7  # One of the file's own planes that matches this much ends the search.
TOLERANCES = (0.15, 0.1, 0.07, 0.05, 0.03, 0.02, 0.01)
FINE_TOLERANCES = (0.04,) * 6 + (0.02,) * 4 + (0.01,) * 2
RIVAL_SHARE = 0.75  # A plane that matches this share of what the best does may still be the true one.


@dataclass(frozen=True, eq=False)
class Mirror:
    """The plane normal · p = offset."""

    normal: Floats  # (3,), unit
    offset: float
    matched: Bools  # (samples,), those whose image lies on the surface


def find_mirrors(samples: Samples) -> list[Mirror]:
    """The best plane and its close rivals. A body of boxes mirrors front to back as well as left to right."""
    search = _Search(samples)
    planes = [search.refine(normal, search.likely_offset(normal)) for normal in np.eye(3)]
    shares = [float(search.matched(*plane, 600).mean()) for plane in planes]
    best = planes[int(np.argmax(shares))][0]
    thinnest = np.abs(best).argmax() == search.points.var(0).argmin()  # So it may part front from back.
    if max(shares) < CLEAR_SHARE or np.abs(best).max() < 1 or thinnest:
        for normal in (*np.linalg.eigh(np.cov(search.points.T))[1].T, *search.promising_normals()):
            planes.append(search.refine(normal, search.likely_offset(normal)))
            shares.append(float(search.matched(*planes[-1], 600).mean()))
        for index in np.argsort(shares)[-3:] if max(shares) < 0.85 else ():  # Big things on one side slow the search.
            planes.append(search.refine(planes[index][0], planes[index][1], FINE_TOLERANCES))
            shares.append(float(search.matched(*planes[-1], 600).mean()))
    mirrors: list[Mirror] = []
    for index in np.argsort(shares, kind="stable")[::-1]:
        normal, offset = planes[index]
        if shares[index] >= RIVAL_SHARE * max(shares) and all(abs(normal @ m.normal) < 0.9 for m in mirrors):
            matched = search.matched(normal, offset, len(search.points))
            mirrors.append(Mirror(normal, float(offset * search.spread + normal @ search.centre), matched))
    return mirrors[:3]


def _coarse_cells(points: Floats) -> tuple[Ints, ...]:
    return tuple(np.moveaxis(np.clip(points * 10 + 32, 0, 63).astype(np.int64), -1, 0))


class _Search:
    def __init__(self, samples: Samples) -> None:
        from scipy.ndimage import gaussian_filter
        from scipy.spatial import KDTree

        self.centre = samples.points.mean(0)
        self.spread = float(np.sqrt(samples.points.var(0).sum()))
        self.points, self.normals = (samples.points - self.centre) / self.spread, samples.normals
        self.tree = KDTree(self.points, balanced_tree=False)
        occupied = np.zeros((64, 64, 64))
        occupied[_coarse_cells(self.points)] = 1
        # The blur forgives a plane that is a little off.
        self.nearness = np.minimum(gaussian_filter(occupied, 0.8, radius=2), 0.5)

    def promising_normals(self, count: int = 1200, keep: int = 5) -> list[Floats]:
        """Of directions all over a hemisphere, those that mirror most points to near the surface."""
        rise, turn = (np.arange(count) + 0.5) / count, np.arange(count) * np.pi * (3 - np.sqrt(5))
        normals = np.c_[np.sqrt(1 - rise**2) * np.cos(turn), np.sqrt(1 - rise**2) * np.sin(turn), rise]
        some = self.points[:200]
        along = some @ normals.T
        images = some[:, None] - 2 * (along - np.median(along, axis=0))[..., None] * normals
        scores = self.nearness[_coarse_cells(images)].mean(0)
        found = []
        for _ in range(keep):
            found.append(normals[scores.argmax()])
            scores[np.abs(normals @ found[-1]) > 0.97] = -1
        return found

    def likely_offset(self, normal: Floats) -> float:
        """A shield or a pack draws the centre of the surface away from the plane, so try to either side of it."""
        some, offsets = self.points[:400], np.linspace(-0.6, 0.6, 41)
        images = some[:, None] - 2 * np.subtract.outer(some @ normal, offsets)[..., None] * normal
        return float(offsets[self.nearness[_coarse_cells(images)].mean(0).argmax()])

    def refine(self, normal: Floats, offset: float, tolerances: tuple[float, ...] = TOLERANCES) -> tuple[Floats, float]:
        """Gauss-Newton on the images' distances from the surface, heeding far ones less each round."""
        some = self.points[:300]
        for tolerance in tolerances:
            along = some @ normal - offset
            images = some - 2 * along[:, None] * normal
            apart, nearest = self.tree.query(images, eps=0.5)
            facing = self.normals[nearest]
            misses = np.einsum("ij,ij->i", images - self.points[nearest], facing)
            tangents = np.linalg.svd(normal[None])[2][1:]
            square = (facing @ normal)[:, None]
            slopes = 2 * np.c_[-(some @ tangents.T) * square - along[:, None] * (facing @ tangents.T), square]
            trust = 1 / (1 + (misses / tolerance) ** 2 + (apart / (tolerance + NEAR_SAMPLE)) ** 2) ** 2
            weighted = slopes.T * trust
            step = np.linalg.solve(weighted @ slopes + 1e-2 * np.eye(3), -weighted @ misses)
            normal, offset = unit(normal + step[:2] @ tangents), offset + float(step[2])
        axis = int(np.abs(normal).argmax())
        sign = float(np.sign(normal[axis]))
        return (np.eye(3)[axis] if abs(normal[axis]) > SNAP_COSINE else sign * normal), sign * offset

    def matched(self, normal: Floats, offset: float, count: int) -> Bools:
        """For the first `count` samples: whether the image lies on the surface, and faces as it does."""
        images = self.points[:count] - 2 * (self.points[:count] @ normal - offset)[:, None] * normal
        turned = self.normals[:count] - 2 * (self.normals[:count] @ normal)[:, None] * normal
        apart, nearest = self.tree.query(images, k=3, distance_upper_bound=NEAR_SAMPLE)
        nearest = np.minimum(nearest, len(self.points) - 1)
        off = np.abs(np.einsum("skj,skj->sk", images[:, None] - self.points[nearest], self.normals[nearest]))
        alike = np.abs(np.einsum("sj,skj->sk", turned, self.normals[nearest])) > 0.8
        return np.asarray((np.isfinite(apart) & (off < ON_SURFACE) & alike).any(1))
