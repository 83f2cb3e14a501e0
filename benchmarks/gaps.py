"""Cut gaps from takes, fill them as `posewright inbetween` does, and compare with what was cut."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from posewright.api.inbetweening import stand_in_for
from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.clip import Clip
from posewright.core.euler import from_vector, to_vector
from posewright.formats.bvh_reader import read_bvh
from posewright.motion.inbetween.own_skeleton import OwnSkeleton
from posewright.motion.inbetween.pipeline import Bridger
from posewright.motion.inbetween.sketching import END
from posewright.motion.retarget.source_skeleton import source_skeleton_of

FAR = 60.0  # Centimetres of the pelvis's travel


def errors(path: Path, frames: int, stride: int = 10) -> Floats:
    """(gaps, 3), centimetres: the pelvis's travel, our mean joint error, and that of plain interpolation.

    The generator is given the four frames at each end, and the skeleton. The floor and the centimetres are the file's.
    """
    clip = read_bvh(path)
    source_skeleton = source_skeleton_of(clip)
    own = OwnSkeleton(source_skeleton, stand_in_for(source_skeleton), 0.0)
    bridger, truth, rows = Bridger(own.body, own_skin=False), clip.skeleton.world(clip.offsets, clip.rotations)[0], []
    for start in range(END, clip.frame_count - frames - END + 1, stride):
        context, target = _cut(clip, start - END, start), _cut(clip, start + frames, start + frames + END)
        before, after = own.poses(context), own.poses(target)
        bridge = bridger.bridge(bridger.moment(before, -1), bridger.moment(after, 0), [frames])
        fills = own.restored(bridge.poses, (before, context), (after, target)), _interpolated(context, target, frames)
        misses = [clip.skeleton.world(each.offsets, each.rotations)[0][1:-1] - truth[start:][:frames] for each in fills]
        travel = np.linalg.norm(truth[start + frames, 0] - truth[start - 1, 0])
        rows.append([travel, *(np.linalg.norm(miss, axis=2).mean() for miss in misses)])
    return np.reshape(rows, (-1, 3))


def summary(rows: Floats) -> str:
    parts = {"all": rows, f"over {FAR:g} cm": rows[rows[:, 0] > FAR]}
    means = {name: (len(part), *part[:, 1:].mean(axis=0)) for name, part in parts.items()}
    return "; ".join(
        f"{name} ({n}): {ours:.2f} / {plain:.2f} cm = {ours / plain:.3f}" for name, (n, ours, plain) in means.items()
    )


def _cut(clip: Clip, first: int, end: int) -> Clip:
    return replace(clip, offsets=clip.offsets[first:end], rotations=clip.rotations[first:end])


def _interpolated(context: Clip, target: Clip, frames: int) -> Clip:
    """A linear root, and spherical joints."""
    share, first = np.linspace(0, 1, frames + 2)[:, None, None], context.rotations[-1]
    turns = from_vector(share * to_vector(rotations.multiply(rotations.inverse(first), target.rotations[0])))
    offsets = context.offsets[-1] + share * (target.offsets[0] - context.offsets[-1])
    return replace(context, offsets=offsets, rotations=rotations.multiply(first, turns))
