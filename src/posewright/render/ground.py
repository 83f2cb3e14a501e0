"""The part of a ground that a camera sees."""

from dataclasses import replace

import numpy as np

from posewright.core.part import Part
from posewright.render.camera import Camera

_REACH = 3.0  # Picture heights from the camera's target
_LONGEST_EDGE = 0.25  # Of the camera's distance


def in_view(ground: Part, camera: Camera) -> Part:
    """Without what is far from the camera's target, and in triangles that are short enough to draw.

    The rasteriser leaves out any triangle that reaches behind the camera, as one of a wide plain would.
    """
    targets = camera.target + (np.zeros((1, 3)) if camera.path is None else camera.path)
    low, high = targets.min(axis=0) - _REACH * camera.span, targets.max(axis=0) + _REACH * camera.span
    longest = max(_LONGEST_EDGE * camera.distance, float((high - low).max()) / 200)
    waiting, done = np.c_[ground.positions, ground.normals][ground.faces], []  # (triangles, 3, 6)
    while len(waiting):
        waiting = waiting[((waiting[..., :3].max(axis=1) > low) & (waiting[..., :3].min(axis=1) < high)).all(axis=1)]
        edges = np.linalg.norm((np.roll(waiting, -1, axis=1) - waiting)[..., :3], axis=2)
        long = edges.max(axis=1, initial=0) > longest
        done.append(waiting[~long])
        order = (edges[long].argmax(axis=1)[:, None] + np.arange(3)) % 3  # The longest edge comes first.
        a, b, c = np.take_along_axis(waiting[long], order[..., None], axis=1).swapaxes(0, 1)
        waiting = np.r_[np.stack([a, (a + b) / 2, c], axis=1), np.stack([(a + b) / 2, b, c], axis=1)]
    vertices = np.concatenate(done).reshape(-1, 6)
    unbound = np.zeros((len(vertices), 4))
    return replace(
        ground,
        positions=vertices[:, :3],
        normals=vertices[:, 3:],
        faces=np.arange(len(vertices)).reshape(-1, 3),
        bones=unbound.astype(np.int64),
        weights=unbound,
    )
