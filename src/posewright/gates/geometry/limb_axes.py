"""The line through each limb, and the skin that lies round it, whatever bones it is bound to. At rest, metres."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from posewright.core.arrays import Bools, Floats, Ints
from posewright.core.humanoid import INDEX, SIDES
from posewright.gates.geometry.body_parts import body_parts
from posewright.gates.geometry.coarse import CoarseMesh
from posewright.gates.geometry.mesh import JOINT_LIMBS, LIMBS, TOP_JOINT, Mesh
from posewright.gates.geometry.surfaces import from_segment

# The stretch of each line, from its start, whose skin should follow that limb alone
_BANDS = {"trunk": (0.6, 0.85), "head": (0.35, 0.85), "foot": (0.4, 0.9), "hand": (0.4, 1.0), "upper_arm": (0.5, 0.8)}
_BAND = 0.35, 0.7
_SLEEVE_RADII = 2.0  # What is further from a line than this many of its limb's radii is not on that limb.
_OWN_RADII = 1.5  # Skin this near to the limb that moves it is that limb's, wherever else it lies.


@dataclass(frozen=True, eq=False)
class LimbAxis:
    limb: str
    start: Floats  # (3,)
    end: Floats
    bones: Ints  # Those that the limb's own skin may follow
    around: Ints  # The coarse mesh's samples that lie beside its middle, and nearer to it than to any other limb
    angles: Floats  # (around,), radians about the line


@lru_cache(maxsize=8)
def limb_axes(mesh: Mesh) -> tuple[LimbAxis, ...]:
    coarse, lines = body_parts(mesh).coarse, _lines(mesh)
    apart, movers = from_limbs(coarse, lines)
    besides = [
        _beside(coarse, limb, *line, apart.argmin(axis=0) == at) for at, (limb, line) in enumerate(lines.items())
    ]
    radii = np.array(
        [np.quantile(each[own], 0.3) if own.any() else 0 for each, own in zip(apart, besides, strict=True)]
    )
    at_home = apart[movers, np.arange(len(movers))] < _OWN_RADII * radii[movers]
    axes = []
    for index, (limb, (start, end)) in enumerate(lines.items()):
        close = apart[index] < _SLEEVE_RADII * radii[index]
        around = np.flatnonzero(besides[index] & close & ((movers == index) | ~at_home))
        across = (coarse.samples[around] - start) @ np.linalg.svd((end - start)[None])[2][1:].T
        axes.append(LimbAxis(limb, start, end, _bones(mesh, limb), around, np.arctan2(*across.T) % (2 * np.pi)))
    return tuple(axes)


def from_limbs(coarse: CoarseMesh, lines: dict[str, tuple[Floats, Floats]]) -> tuple[Floats, Ints]:
    """The distances (lines, samples) from each limb's line, and the line (samples,) of the limb that moves each."""
    apart = np.array([from_segment(coarse.samples, *line) for line in lines.values()])
    return apart, np.array([list(lines).index(limb) for limb in LIMBS])[JOINT_LIMBS[coarse.joints]]


def _beside(coarse: CoarseMesh, limb: str, start: Floats, end: Floats, nearest: Bools) -> Bools:
    low, high = _BANDS.get(limb.removesuffix("_left").removesuffix("_right"), _BAND)
    along = (coarse.samples - start) @ (end - start) / (np.sum((end - start) ** 2) + 1e-12)
    return np.asarray((low < along) & (along < high) & nearest & ~coarse.carried)


def _bones(mesh: Mesh, limb: str) -> Ints:
    character, index = mesh.character, LIMBS.index(limb)
    own = (JOINT_LIMBS[mesh.bone_joints] == index) & (mesh.bone_joints != INDEX["pelvis"])
    own[[twist.bone for twist in character.twists if JOINT_LIMBS[INDEX[twist.joint]] == index]] = True
    own[character.bones["chest" if limb == "trunk" else TOP_JOINT[limb]]] = True
    return np.flatnonzero(own)


def _lines(mesh: Mesh) -> dict[str, tuple[Floats, Floats]]:
    parts, at = body_parts(mesh), mesh.joint_at

    def beyond(joint: str, offset: Floats) -> Floats:
        """A point that is `offset` from a joint in the stance."""
        matrix = parts.stance_matrices[mesh.character.bones[joint]]
        return np.asarray((parts.place(joint) + offset - matrix[:, 3]) @ matrix[:, :3])

    up = np.array([0.0, 1.0, 0.0])
    crown = max(parts.points[parts.limbs >= 0, 1].max() - parts.place("head")[1], 0.1 * parts.leg)
    lines = {
        "trunk": ((at("hip_left") + at("hip_right")) / 2, at("neck")),
        "head": (at("head"), beyond("head", crown * up)),
    }
    for side in SIDES:
        shoulder, elbow, wrist, hip, knee, ankle = (
            f"{joint}_{side}" for joint in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
        )
        forearm, drop = parts.place(wrist) - parts.place(elbow), parts.place(ankle)[1] - parts.place(hip)[1] + parts.leg
        lines |= {f"upper_arm_{side}": (at(shoulder), at(elbow)), f"forearm_{side}": (at(elbow), at(wrist))}
        lines |= {f"thigh_{side}": (at(hip), at(knee)), f"shin_{side}": (at(knee), at(ankle))}
        lines[f"hand_{side}"] = at(wrist), beyond(wrist, 0.35 * forearm)
        lines[f"foot_{side}"] = (
            beyond(ankle, -0.6 * drop * up),
            beyond(ankle, np.array([0, -0.7 * drop, 0.15 * parts.leg])),
        )
    return lines
