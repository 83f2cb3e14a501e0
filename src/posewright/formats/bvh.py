"""Clips as BVH text, in centimetres."""

import io
import re
import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Bools, Floats, Ints
from posewright.core.clip import Clip
from posewright.core.euler import euler_track
from posewright.formats.names import distinct

_CENTIMETRES = 100.0
_STILL = 1e-4  # centimetres: a bone whose offset changes less has no position channels
_KEYWORDS = frozenset({"ROOT", "JOINT", "End", "OFFSET", "CHANNELS", "HIERARCHY"})


def encode_bvh(clip: Clip) -> bytes:
    """BVH has no rest rotations, so every bone is given the world's axes at rest: zero angles are the rest pose."""
    skeleton = clip.skeleton
    names, parents = list(skeleton.names), skeleton.parents
    _, facings = skeleton.world()
    above = np.where(parents[:, None] < 0, rotations.IDENTITY, facings[parents])
    rest = _CENTIMETRES * rotations.rotate(above, skeleton.offsets)
    places = _CENTIMETRES * rotations.rotate(above, clip.offsets)
    turns = rotations.multiply(rotations.multiply(above, clip.rotations), rotations.inverse(facings))
    angles = np.degrees(_continuous_zxy(rotations.to_matrix(turns)))
    if np.count_nonzero(parents < 0) > 1:  # Most readers take one root only.
        names, parents = ["Armature", *names], np.r_[-1, parents + 1]
        rest = np.pad(rest, ((1, 0), (0, 0)))
        places, angles = (np.pad(values, ((0, 0), (1, 0), (0, 0))) for values in (places, angles))
    rest[parents < 0] = 0  # Some readers add a root's offset to its position channels, and some do not.
    moves = (parents < 0) | (np.abs(places - rest).max(axis=(0, 2)) > _STILL)

    hierarchy = _hierarchy(_safe_names(names), parents, rest, moves, "ZXY", tips=True)
    return _file(hierarchy, parents, moves, places, angles, clip.fps)


def encode_kimodo_bvh(clip: Clip) -> bytes:
    """In ZYX order and without End Sites. The clip's rest rotations are none, and only its second bone travels."""
    skeleton, moves = clip.skeleton, np.arange(len(clip.skeleton.names)) < 2
    angles = np.stack([euler_track(turns, "ZYX")[:, ::-1] for turns in clip.rotations.swapaxes(0, 1)], axis=1)
    rest, places = _CENTIMETRES * skeleton.offsets, _CENTIMETRES * clip.offsets
    hierarchy = _hierarchy(skeleton.names, skeleton.parents, rest, moves, "ZYX", tips=False)
    return _file(hierarchy, skeleton.parents, moves, places, np.degrees(angles), clip.fps)


def _file(hierarchy: Iterator[str], parents: Ints, moves: Bools, places: Floats, angles: Floats, fps: float) -> bytes:
    """places, angles: (frames, bones, 3), in the order of the channels."""
    order, text = _depth_first(parents), io.StringIO()
    text.writelines(f"{line}\n" for line in hierarchy)
    text.write(f"MOTION\nFrames: {len(angles)}\nFrame Time: {1 / fps:.9f}\n")
    columns = [np.c_[places[:, bone], angles[:, bone]] if moves[bone] else angles[:, bone] for bone, _ in order]
    np.savetxt(text, np.concatenate(columns, axis=1).round(4) + 0.0, "%.10g")  # Adding zero turns -0 into 0.
    return text.getvalue().encode()


def _depth_first(parents: Ints) -> list[tuple[int, int]]:
    """Each bone and its depth, in the order of the file."""
    order, waiting = [], [(int(parents.argmin()), 0)]
    while waiting:
        bone, depth = waiting.pop()
        order.append((bone, depth))
        waiting += [(int(child), depth + 1) for child in np.flatnonzero(parents == bone)[::-1]]
    return order


def _hierarchy(names: Sequence[str], parents: Ints, rest: Floats, moves: Bools, axes: str, tips: bool) -> Iterator[str]:
    order, turns = _depth_first(parents), " ".join(f"{axis}rotation" for axis in axes)

    def offset(place: Floats) -> str:
        return "OFFSET " + " ".join(f"{value:.5f}" for value in place.round(5) + 0.0)

    yield "HIERARCHY"
    for (bone, depth), (_, next_depth) in zip(order, [*order[1:], (0, 0)], strict=True):
        channels = "6 Xposition Yposition Zposition" if moves[bone] else "3"
        inside = [offset(rest[bone]), f"CHANNELS {channels} {turns}"]
        if tips and bone not in parents:  # It carries on from its parent, since importers drop a bone of no length.
            inside += ["End Site", "{", "\t" + offset(rest[bone] / 2 if rest[bone].any() else np.eye(3)[1]), "}"]
        for line in (f"{'JOINT' if depth else 'ROOT'} {names[bone]}", "{", *(f"\t{line}" for line in inside)):
            yield "\t" * depth + line
        yield from ("\t" * closed + "}" for closed in range(depth, next_depth - 1, -1))


def _safe_names(names: Sequence[str]) -> list[str]:
    """Single words, all different, that no reader takes for a part of the format."""
    words = (re.sub(r"[^\w.:-]+", "_", unicodedata.normalize("NFC", name)) or "bone" for name in names)
    return distinct(f"{word}_" if word in _KEYWORDS else word.replace("MOTION", "Motion") for word in words)


def _continuous_zxy(matrices: Floats) -> Floats:
    """Angles (frames, bones, 3) with Rz·Rx·Ry equal to matrices (frames, bones, 3, 3), each frame's near the last's."""
    level = np.hypot(matrices[..., 0, 1], matrices[..., 1, 1])
    z = np.arctan2(-matrices[..., 0, 1], matrices[..., 1, 1])
    # In gimbal lock only the sum of Z and Y counts, so Z stays as it last was.
    last_free = np.maximum.accumulate(np.arange(len(z))[:, None] * (level > 1e-6), axis=0)
    z = np.take_along_axis(z * (level > 1e-6), last_free, axis=0)
    first_row = np.cos(z)[..., None] * matrices[..., 0, :] + np.sin(z)[..., None] * matrices[..., 1, :]
    plain = np.stack([z, np.arctan2(matrices[..., 2, 1], level), np.arctan2(first_row[..., 2], first_row[..., 0])], -1)
    other = plain * (1, -1, 1) + np.pi  # The same rotation, with X past a right angle

    def apart(a: Floats, b: Floats) -> Floats:
        return np.asarray(np.abs((a - b + np.pi) % (2 * np.pi) - np.pi).sum(axis=-1))

    before = np.concatenate([np.zeros_like(plain[:1]), plain[:-1]])
    swapped = np.cumsum(apart(other, before) < apart(plain, before), axis=0) % 2 == 1
    return np.unwrap(np.where(swapped[..., None], (other + np.pi) % (2 * np.pi) - np.pi, plain), axis=0)
