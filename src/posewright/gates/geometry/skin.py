"""A character's skinned surface, measured against the floor and props on every frame."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats, Ints
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.humanoid import SIDES
from posewright.core.props import Prop
from posewright.gates.geometry import skin_kernels

STANDARD_HEIGHT_CM = 175.0
TOUCHING_CM = 0.5  # A vertex this near the floor, on two frames running, is resting on it.
_FRAMES_AT_ONCE = 1024
_ENDS = {f"{joint}_{side}": f"{end}_{side}" for joint, end in (("ankle", "foot"), ("wrist", "hand")) for side in SIDES}
_ANGLES = np.linspace(0, 2 * np.pi, 32, endpoint=False)
_DIRECTIONS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)


@dataclass(frozen=True, eq=False)
class FloorTrace:
    """Centimetres, as on a body 1.75 m tall. Regions are a `Skin`'s."""

    depths: Floats  # (frames, regions), below the floor; 0 above it
    drags: Floats  # (frames, regions), over the floor since the frame before


class Skin:
    """The surface in patches, one for each bone, so that all but those near an obstacle are skipped.

    A region is a whole hand, a whole foot, or the skin of any other one bone.
    """

    def __init__(self, character: Character) -> None:
        parts = character.parts
        positions = np.concatenate([part.positions for part in parts]).astype(np.float64)
        bones = np.concatenate([part.bones for part in parts]).astype(np.int64)
        weights = np.concatenate([part.weights for part in parts]).astype(np.float64)
        owners = bones[np.arange(len(bones)), weights.argmax(axis=1)]
        order = np.argsort(owners, kind="stable")
        positions, bones, weights = positions[order], bones[order], weights[order]
        patch_bones, starts = np.unique(owners[order], return_index=True)
        starts = np.append(starts, len(order))

        spheres = np.empty((len(patch_bones), 4))
        moved_by = np.zeros((len(patch_bones), len(character.skeleton.names)), np.bool_)
        for patch in range(len(patch_bones)):
            rows = slice(starts[patch], starts[patch + 1])
            centre = (positions[rows].min(axis=0) + positions[rows].max(axis=0)) / 2
            spheres[patch] = *centre, np.linalg.norm(positions[rows] - centre, axis=1).max()
            moved_by[patch, bones[rows][weights[rows] > 0]] = True

        names = region_names(character)
        self.regions = tuple(dict.fromkeys(names[bone] for bone in patch_bones))
        self.to_cm = STANDARD_HEIGHT_CM / float(np.ptp(positions[:, 1]))
        patch_regions: Ints = np.array([self.regions.index(names[bone]) for bone in patch_bones], np.int64)
        self._patches = skin_kernels.Patches(positions, bones, weights, starts, spheres, moved_by, patch_regions)

    def on_floor(self, clip: Clip) -> FloorTrace:
        depths, drags = np.zeros((2, clip.frame_count, len(self.regions)))
        for frames, matrices in _batches(clip):
            touching = TOUCHING_CM / self.to_cm
            reaches = np.empty((len(self.regions), len(_DIRECTIONS)))
            skin_kernels.trace_floor(
                self._patches, matrices, touching, _DIRECTIONS, reaches, depths[frames], drags[frames]
            )
        return FloorTrace(depths * self.to_cm, drags * self.to_cm)

    def inside(self, prop: Prop, clip: Clip) -> Floats:
        """(frames, regions): how deep each region is in the prop, in centimetres as on a body 1.75 m tall."""
        blocks = np.array([(*block.low, *block.high) for block in prop.blocks], float).reshape(-1, 6)
        rods = np.array([(*rod.start, *rod.end, rod.radius) for rod in prop.rods], float).reshape(-1, 7)
        corners = [
            blocks.reshape(-1, 3),
            *(rods[:, at : at + 3] + way * rods[:, 6:] for at in (0, 3) for way in (-1, 1)),
        ]
        bounds = np.array([np.concatenate(corners).min(axis=0), np.concatenate(corners).max(axis=0)])
        depths = np.zeros((clip.frame_count, len(self.regions)))
        for frames, matrices in _batches(clip):
            own = matrices if prop.turn is None else rotations.to_matrix(np.array(prop.turn)).T @ matrices
            skin_kernels.trace_prop(self._patches, own, bounds, blocks, rods, depths[frames])
        return depths * self.to_cm


def _batches(clip: Clip) -> Iterator[tuple[slice, Floats]]:
    """Frames and their skinning matrices (frames, bones, 3, 4). Neighbouring batches share a frame."""
    for first in range(0, max(clip.frame_count - 1, 1), _FRAMES_AT_ONCE):
        frames = slice(first, first + _FRAMES_AT_ONCE + 1)
        yield (
            frames,
            np.ascontiguousarray(clip.skeleton.skinning_matrices(clip.offsets[frames], clip.rotations[frames])),
        )


def region_names(character: Character) -> list[str]:
    """For each bone."""
    joints = {bone: joint for joint, bone in character.bones.items()}
    names: list[str] = []
    for bone, parent in enumerate(character.skeleton.parents):
        own = joints.get(bone, character.skeleton.names[bone])
        names.append(names[parent] if parent >= 0 and names[parent] in _ENDS.values() else _ENDS.get(own, own))
    return names
