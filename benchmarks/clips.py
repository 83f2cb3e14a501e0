"""Flawed takes and animators' packs: python -m benchmarks.clips [takes] [packs]"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import permutations

import numpy as np

import posewright as pw
from benchmarks.inputs import SHARED
from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.euler import from_euler, swing, to_vector
from posewright.core.humanoid import FIRST_FINGER, INDEX, JOINTS, SIDES, euler_order
from posewright.core.skeleton import Skeleton
from posewright.formats.bvh_reader import read_bvh
from posewright.formats.model import read_animation
from posewright.motion.retarget import dense_motion_of
from posewright.motion.retarget.source_skeleton import source_skeleton_of
from posewright.rig.skeleton.bone_tree import below

PACKS = (SHARED / "motion/packs/quaternius-library.glb", SHARED / "characters/rigged/knight.glb")
_LEG_CM = 92
_UPPER = [INDEX[f"{joint}_{side}"] for joint in ("shoulder", "elbow") for side in SIDES] + [INDEX["head"]]


def lifted(clip: Clip, heights: Floats) -> Clip:
    """heights: (frames,), in the clip's units."""
    offsets = clip.offsets.copy()
    offsets[:, 0, 1] += heights
    return replace(clip, offsets=offsets)


def tilted(clip: Clip, degrees: float, azimuth: float = 0.0) -> Clip:
    turn = rotations.about([np.cos(azimuth), 0, np.sin(azimuth)], np.radians(degrees))
    offsets, turns = clip.offsets.copy(), clip.rotations.copy()
    offsets[:, 0], turns[:, 0] = rotations.rotate(turn, offsets[:, 0]), rotations.multiply(turn, turns[:, 0])
    return replace(clip, offsets=offsets, rotations=turns)


def pinned(clip: Clip) -> Clip:
    return replace(clip, offsets=clip.offsets * (clip.skeleton.parents >= 0)[:, None])


def upper_body(clip: Clip) -> Clip:
    own, bones = clip.skeleton, source_skeleton_of(clip).bones
    kept = np.flatnonzero(~(below(own, bones["hip_left"]) | below(own, bones["hip_right"])))
    parents = np.where(own.parents[kept] < 0, -1, np.searchsorted(kept, own.parents[kept]))
    skeleton = Skeleton(tuple(own.names[bone] for bone in kept), parents, own.offsets[kept], own.rotations[kept])
    return replace(clip, skeleton=skeleton, offsets=clip.offsets[:, kept], rotations=clip.rotations[:, kept])


def along_x(clip: Clip) -> Clip:
    """The same motion, on a skeleton whose zero angles lay each bone along X."""
    own = clip.skeleton
    axes = np.tile(rotations.IDENTITY, (len(own.names), 1))
    for bone, parent in enumerate(own.parents):
        ways = [way for way in own.offsets[own.parents == bone] if way.any()]
        way = max(ways, key=lambda way: way[1] / np.linalg.norm(way)) if ways else None
        axes[bone] = axes[parent] if way is None else swing(np.array([1.0, 0, 0]), np.asarray(way + 1e-6))
    above = rotations.inverse(np.where(own.parents[:, None] < 0, rotations.IDENTITY, axes[own.parents]))
    turns = rotations.multiply(rotations.multiply(above, clip.rotations), axes)
    skeleton = replace(own, offsets=rotations.rotate(above, own.offsets))
    return replace(clip, skeleton=skeleton, offsets=rotations.rotate(above, clip.offsets), rotations=turns)


def _shares(clip: Clip) -> Floats:
    return np.linspace(0, 1, clip.frame_count)


_FLAWS: dict[str, Callable[[Clip, float], Clip]] = {
    "A floor that steps by 15 cm": lambda clip, chance: lifted(clip, -15.0 * (_shares(clip) > 0.2 + 0.6 * chance)),
    "A floor that drifts by 25 cm": lambda clip, chance: lifted(clip, np.sign(chance - 0.5) * 25 * _shares(clip)),
    "A camera tilted by 5°": lambda clip, chance: tilted(clip, 5, 2 * np.pi * chance),
    "A camera tilted by 12°": lambda clip, chance: tilted(clip, 12, 2 * np.pi * chance),
    "Pinned hips": lambda clip, _: pinned(clip),
    "Bones along X": lambda clip, _: along_x(clip),
    "Only an upper body": lambda clip, _: upper_body(clip),
}


def _degrees(ours: Floats, theirs: Floats, joints: list[int]) -> float:
    """The worst joint's mean difference. ours, theirs: (frames, joints, 3)."""
    apart = []
    for joint in joints:
        one, other = (from_euler(each[:, joint], euler_order(JOINTS[joint])) for each in (ours, theirs))
        apart.append(np.linalg.norm(to_vector(rotations.multiply(one, rotations.inverse(other))), axis=1).mean())
    return float(np.degrees(max(apart)))


def _takes() -> Iterator[str]:
    """Each flawed take is read, and compared with its sound twin."""
    paths = [path for path in sorted((SHARED / "motion/cmu/test").iterdir()) if not path.name.startswith(("01", "03"))]
    clips = [replace(clip, offsets=clip.offsets[:900], rotations=clip.rotations[:900]) for clip in map(read_bvh, paths)]
    twins, chances = [dense_motion_of(clip) for clip in clips], np.random.default_rng(0).random(len(clips))
    for name, flaw in _FLAWS.items():
        errors = []
        for clip, twin, chance in zip(clips, twins, chances, strict=True):
            dense, legless = dense_motion_of(flaw(clip, chance)), flaw is _FLAWS["Only an upper body"]
            height = _LEG_CM * np.abs(dense.path[:, 1] - (1 if legless else twin.path[:, 1])).mean()
            errors.append((height, _degrees(dense.angles, twin.angles, _UPPER if legless else [0])))
        heights, angles = np.array(errors).T
        yield (
            f"{name}: hips within 3 cm in {(heights < 3).sum()} of {len(errors)}, median {np.median(heights):.1f} cm; "
            f"within 3° in {(angles < 3).sum()}, median {np.median(angles):.1f}°"
        )


def joint_places(clip: Clip, body: Character) -> Floats:
    """(frames, joints, 3), without fingers."""
    bones = [body.bones[joint] for joint in JOINTS[:FIRST_FINGER] if joint in body.bones]
    return np.asarray(clip.skeleton.world(clip.offsets, clip.rotations)[0][:, bones])


def _packs() -> Iterator[str]:
    for pack in PACKS:
        source = pw.load_character(pack)
        assert source.origin is not None
        names = [animation.name for animation in source.origin.model.facts.animations]
        ends = {}
        for name in names:
            clip = read_animation(pack, name)
            bones = [clip.skeleton.names.index(source.skeleton.names[bone]) for bone in source.bones.values()]
            ends[name] = clip.skeleton.world(clip.offsets[[0, -1]], clip.rotations[[0, -1]])[0][:, bones]
        meeting = [(a, b) for a, b in permutations(names, 2) if np.abs(ends[a][1] - ends[b][0]).max() < 0.01]
        for body in map(pw.load_character, ("mannequin", SHARED / "characters/rigged/kenney.glb")):
            motions = {name: pw.animate(f"{pack}#{name}", body, unseen_support=True) for name in names}
            places = {name: joint_places(motion.clip, body) for name, motion in motions.items()}
            size = 175 / max(part.positions[:, 1].max() for part in body.parts)
            gaps = {
                f"{a} to {b}": size * np.linalg.norm(places[a][-1] - places[b][0], axis=1).max() for a, b in meeting
            }
            failed = {
                name: gates
                for name, motion in motions.items()
                if (gates := [verdict.gate for verdict in motion.measured.verdicts if verdict.status == "fail"])
            }
            worst = max(gaps, key=gaps.__getitem__)
            yield (
                f"{pack.name} on {body.name}: {len(names) - len(failed)} of {len(names)} pass; {len(gaps)} pairs meet "
                f"within {np.median([*gaps.values()]):.1f} cm at the median, {np.percentile([*gaps.values()], 95):.1f} "
                f"at the 95th percentile and {gaps[worst]:.1f} at worst ({worst})\n  {failed}"
            )


if __name__ == "__main__":
    for part, lines in (("takes", _takes), ("packs", _packs)):
        for line in lines() if part in sys.argv[1:] or not sys.argv[1:] else ():
            print(line, flush=True)
