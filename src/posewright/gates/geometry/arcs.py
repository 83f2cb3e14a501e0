"""The circle that a long, curved part is swept along."""

from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.rig.mesh.surface import walk

SLICES = 12


@dataclass(frozen=True)
class Arc:
    radius: float  # metres; very large for a straight part
    span: float  # degrees
    taper: float  # The thin end's thickness over the thick end's
    thickness: float  # metres, from the circle to the surface
    misfit: float  # metres, from the circle to the part's centre line

    @property
    def length(self) -> float:
        return float(self.radius * np.radians(self.span))


def slices_of(points: Floats) -> Ints:
    """(points,): which of `SLICES` lengths each is in, from end to end. points: (n, 3), spread evenly over the part."""
    from scipy.spatial import KDTree

    near = KDTree(points).query(points, 12)[1]
    edges = np.c_[np.repeat(np.arange(len(points)), 11), np.asarray(near)[:, 1:].ravel()]
    reaches = [np.zeros(len(points))]
    for _ in range(3):  # The farthest point from any is an end, and the farthest from that is the other.
        reaches.append(np.nan_to_num(walk(points, edges, np.array([reaches[-1].argmax()]))[0], posinf=0))
    along = reaches[-1] - reaches[-2]
    return np.asarray(np.minimum((along - along.min()) / (np.ptp(along) + 1e-12) * SLICES, SLICES - 1).astype(np.int64))


def fit_arc(points: Floats, slices: Ints) -> Arc:
    """The end slices are left out of the fit, for a cap pulls their centres off the line."""
    inner = [points[slices == index] for index in range(1, SLICES - 1) if (slices == index).any()]
    if len(inner) < 4:
        return Arc(0.0, 0.0, 1.0, 0.0, 0.0)
    centres = np.array([each.mean(axis=0) for each in inner])
    middle = centres.mean(axis=0)
    axes = np.linalg.svd(centres - middle)[2]
    (x, y, off), (along, across, above) = (axes @ (each - middle).T for each in (centres, points))
    # y = a (x² + y²) + b x + c is a circle, and stays well defined as the part straightens.
    a, b, c = np.linalg.lstsq(np.c_[x * x + y * y, x, np.ones(len(x))], y)[0]
    a = np.copysign(max(abs(a), 1e-4), a)
    centre = np.array([-b, 1]) / (2 * a)
    radius = float(np.sqrt(max(centre @ centre - c / a, 1e-12)))
    flat = along - centre[0] + 1j * (across - centre[1])
    angles = np.angle(flat / flat[slices == slices[np.argsort(slices)[len(slices) // 2]]].mean())
    apart = np.hypot(np.abs(flat) - radius, above)
    shares = (angles - angles.min()) / (np.ptp(angles) + 1e-300)
    ends = [apart[np.argsort(np.abs(shares - end))[: len(points) // 20]].mean() for end in (0.1, 0.9)]
    misfit = np.hypot(np.hypot(x - centre[0], y - centre[1]) - radius, off).max()
    taper = min(ends) / max(*ends, 1e-12)
    return Arc(radius, float(np.degrees(np.ptp(angles))), float(taper), float(apart.mean()), float(misfit))
