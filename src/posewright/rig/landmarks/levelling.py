"""Standing a body truly upright, once a skeleton has been fitted to it as it leans."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.vectors import unit
from posewright.rig.landmarks.fit import Fit

# Assumptions. Lengths are in body heights, and angles in degrees.
FLUSH = 0.003  # Skin this near a plane rests on it.
FIRM = 0.002  # The area on which a body stands firmly, and not on its heels or toes
SLOUCH = 6.0  # How far the line from the ankles to the shoulders may be from upright in a body that stands so
NEAR_AXIS = 15.0  # A file's axis that is nearer than this may be what the artist took for up.
TWIST = 7.0  # How far the hips and shoulders may be turned from the way that the body faces
_X, _Y, _ = np.eye(3)


def levelled(fit: Fit, skin: Floats, axes: Floats, symmetric: bool) -> Floats:
    """(3, 3): rows that are the body's true left, up and front, in the space of the fit.

    skin: (n, 3). axes: (6, 3), the file's, in that space. symmetric: the plane x = 0 can be trusted.

    Up is the file's axis, unless the soles lie on another plane and the body stands straighter on that.
    """
    within = np.array([not symmetric, 1.0, 1.0])
    spine = unit((fit.middle("shoulder") - fit.middle("ankle")) * within)
    up = axes[axes[:, 1].argmax()]
    up = unit(up * within) if _degrees(up, _Y) < NEAR_AXIS else _Y
    feet = skin[(skin - fit.middle("ankle")) @ spine < 0.03]
    ground = max(
        (unit(plane * within) for plane in _floors(feet, spine)), key=lambda n: _footprint(feet, n), default=up
    )
    lean, resting = _degrees(spine, up), _footprint(feet, up)
    if _footprint(feet, ground) > max(1.5 * resting, FIRM) and _degrees(spine, ground) < max(
        min(lean + 1, SLOUCH), lean / 2
    ):
        up = ground
    elif lean > SLOUCH and resting < FIRM:
        up = spine
    across = np.sum([unit(fit.place(f"{pair}_left") - fit.place(f"{pair}_right")) for pair in ("hip", "shoulder")], 0)
    front = unit(np.cross(_X, up))
    if not symmetric and _degrees(turned := unit(np.cross(across, up)), front) > TWIST:
        front = turned
    return np.stack([np.cross(up, front), up, front])


def _floors(feet: Floats, spine: Floats) -> Floats:
    """(n, 3): the upward normals of the largest planes that the feet could rest on."""
    from scipy.spatial import ConvexHull

    if len(feet) < 4:
        return np.empty((0, 3))
    hull = ConvexHull(feet, qhull_options="QJ")
    a, b, c = feet[hull.simplices.T]
    ups = -hull.equations[:, :3]
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1) * (ups @ spine > np.cos(np.radians(25)))
    return np.asarray(ups[np.argsort(-areas)[: min(np.count_nonzero(areas), 8)]])


def _footprint(feet: Floats, up: Floats) -> float:
    """The area of the polygon of support."""
    from scipy.spatial import ConvexHull

    heights = feet @ up
    touching = feet[heights < heights.min(initial=np.inf) + FLUSH, ::2]
    return float(ConvexHull(touching, qhull_options="QJ").volume) if len(touching) > 3 else 0.0


def _degrees(a: Floats, b: Floats) -> float:
    return float(np.degrees(np.arccos(np.clip(a @ b, -1, 1))))
