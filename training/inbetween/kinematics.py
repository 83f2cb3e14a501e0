"""Joint positions of figures, in a form that PyTorch can differentiate."""

import numpy as np
import torch
from torch import Tensor

from posewright.core.humanoid import FIRST_FINGER, INDEX, JOINTS, PARENTS, SIDES
from posewright.motion.inbetween.features import Build

_SHOULDERS, _ELBOWS, _WRISTS, _HIPS, _KNEES, _ANKLES = (
    [INDEX[f"{joint}_{side}"] for side in SIDES] for joint in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
)


def offsets_of(build: Build) -> np.ndarray:
    """(joints, 3), legs: each joint from its parent, with the clavicles left out and the pelvis from the hips."""
    stance = build.tree.stance / build.leg
    parents = [INDEX[PARENTS[joint] or joint] for joint in JOINTS[:FIRST_FINGER]]
    offsets = stance[:FIRST_FINGER] - stance[parents]
    offsets[_SHOULDERS] = stance[_SHOULDERS] - stance[INDEX["chest"]]
    offsets[0] = stance[0] - stance[_HIPS].mean(axis=0)
    return offsets


def positions(figures: Tensor, offsets: Tensor) -> Tensor:
    """(n, 17, 3): the trunk's five joints, then the tops, middles and ends of the arms and legs."""
    angles = figures[:, 3 : 3 + 3 * FIRST_FINGER].reshape(-1, FIRST_FINGER, 3)
    about = _hinges(angles[:, [0, 1, 2, 3, *_HIPS]])
    local = about[:, 1:, 0] @ about[:, 1:, 1] @ about[:, 1:, 2]
    turns = [about[:, 0, 1] @ about[:, 0, 2] @ about[:, 0, 0]]
    trunk = [figures[:, :3] + _turned(turns[0], offsets[:, 0])]
    for joint in range(1, 5):
        trunk.append(trunk[-1] + _turned(turns[-1], offsets[:, joint]))
        turns.append(turns[-1] @ local[:, min(joint, 3) - 1])
    bases = torch.stack([turns[2], turns[2], turns[0], turns[0]], 1)
    tops = torch.stack([trunk[2], trunk[2], trunk[0], trunk[0]], 1) + _turned(bases, offsets[:, _SHOULDERS + _HIPS])
    uppers = bases @ torch.cat([_from_vectors(angles[:, _SHOULDERS]), local[:, 3:]], 1)
    middles = tops + _turned(uppers, offsets[:, _ELBOWS + _KNEES])
    bend, (x, y, z) = angles[:, _ELBOWS + _KNEES, 0], offsets[:, _WRISTS + _ANKLES].unbind(-1)
    lowers = torch.stack([x, bend.cos() * y - bend.sin() * z, bend.sin() * y + bend.cos() * z], -1)
    return torch.cat([torch.stack(trunk, 1), tops, middles, middles + _turned(uppers, lowers)], 1)


def _turned(turns: Tensor, vectors: Tensor) -> Tensor:
    return (turns * vectors[..., None, :]).sum(-1)


_CROSS = -torch.linalg.cross(torch.eye(3)[:, None], torch.eye(3)[None])  # (axes, 3, 3), each axis's cross product


def _hinges(angles: Tensor) -> Tensor:
    """(..., axes, 3, 3)."""
    angles = angles[..., None, None]
    return torch.eye(3) + angles.sin() * _CROSS + (1 - angles.cos()) * (_CROSS @ _CROSS)


def _from_vectors(vectors: Tensor) -> Tensor:
    size = (vectors.square().sum(-1, keepdim=True) + 1e-8).sqrt()
    cross, size = torch.einsum("...a,aij->...ij", vectors / size, _CROSS), size[..., None]
    return torch.eye(3) + size.sin() * cross + (1 - size.cos()) * (cross @ cross)
