"""Beside Blender: automatic weights, BVH to GLB, and whether it plays our GLBs as we do."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

import posewright as pw
from benchmarks.clocks import RUNS, command_seconds, seconds_of
from benchmarks.inputs import SHARED, refined, take
from benchmarks.rigging import score
from posewright.core.character import Character
from posewright.core.part import Part
from posewright.formats.gltf.geometry import same_place
from posewright.formats.model import read_model
from posewright.rig.bare import rig_bare

CHARACTERS = SHARED / "characters"
MESHES = (("male", 0), ("female-a-pose", 0), ("sintel", 0), ("male", 25_000), ("male", 50_000))  # 0: as it is
SCALES = (1, 10, 100)  # Bone heat often finds no solution for a mesh in metres, and finds one for a larger copy.


def rows() -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as place:
        for part in (weight_rows, conversion_rows, playing_rows):
            yield from part(Path(place))


def _blender(*job: object) -> float:
    """On one thread, so that none of its time is that of threads waiting. It must find its own Python, not ours."""
    script, own = Path(__file__).with_name("peers_in_blender.py"), {"PATH": os.defpath, "OMP_NUM_THREADS": "1"}
    options = ("--background", "--factory-startup", "--threads", 1, "--python-exit-code", 1, "--python", script)
    return command_seconds(shutil.which("blender"), *options, "--", *job, env=own)


def weight_rows(folder: Path) -> Iterator[tuple[str, str]]:
    for name, vertices in MESHES:
        path = CHARACTERS / "bare" / f"{name}.glb"
        parts = refined(read_model(path).parts, vertices)
        ours = rig_bare(parts, name).character
        bare, seconds, theirs = _weighted_by_blender(ours, folder)
        figure = f"{seconds_of(partial(rig_bare, parts, name)):.2f} s; Blender {seconds:.2f} s"
        merged = same_place(np.concatenate([part.positions for part in ours.parts]).round(5))
        counts = f"{len(merged):,} vertices ({merged.max() + 1:,} merged)"
        yield f"Our whole rig; Blender's weights alone: {name}, {counts}", figure
        if not vertices:
            figure = "{}%; Blender {}%".format(*(score(path, each)["limb_percent"] for each in (ours, theirs)))
            yield "  vertices on the artist's limb", figure + (f", with {bare:.1%} unweighted" if bare else "")


def _weighted_by_blender(ours: Character, folder: Path) -> tuple[float, float, Character]:
    """The share of vertices left without weights, the seconds, and the result, at the scale that leaves the fewest.

    Blender gets our joints, and the parts joined and merged at their seams, which bone heat needs.
    """
    starts = np.cumsum([0, *(len(part.positions) for part in ours.parts)])
    positions = np.concatenate([part.positions for part in ours.parts])
    merged = same_place(positions.round(5))
    faces = merged[np.concatenate([part.faces + start for part, start in zip(ours.parts, starts, strict=False)])]
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    mesh = {"positions": positions[np.unique(merged, return_index=True)[1]], "faces": faces}
    np.savez(folder / "given.npz", **mesh, bones=_heads_and_tails(ours), parents=ours.skeleton.parents)
    tried = []
    for scale in SCALES:
        _blender("weights", folder / "given.npz", folder / "found.npz", scale)
        with np.load(folder / "found.npz") as found:
            weights = found["weights"][merged]
            tried.append((round(float(np.mean(~weights.any(axis=1))), 3), float(found["seconds"]), weights))
    bare, seconds, weights = min(tried, key=lambda each: each[:2])
    bones = np.argsort(-weights, axis=1, kind="stable")[:, :4]
    weights = np.take_along_axis(weights, bones, axis=1).astype(float)
    spans = zip(ours.parts, np.split(bones, starts[1:-1]), np.split(weights, starts[1:-1]), strict=True)
    return bare, seconds, replace(ours, parts=tuple(replace(part, bones=b, weights=w) for part, b, w in spans))


def _heads_and_tails(character: Character) -> np.ndarray:
    """(bones, 2, 3). A bone runs to its first child, or else on through the middle of the skin that it moves."""
    heads, parents = character.skeleton.world()[0], character.skeleton.parents
    points = np.concatenate([part.positions for part in character.parts])
    owners = np.concatenate(
        [part.bones[np.arange(len(part.bones)), part.weights.argmax(1)] for part in character.parts]
    )
    tails = []
    for bone, head in enumerate(heads):
        if len(children := np.flatnonzero(parents == bone)):
            middle = [child for child in children if character.skeleton.names[child].startswith("middle")]
            tails.append(heads[(middle or children)[0]])
        else:
            own = points[owners == bone] if (owners == bone).any() else [head + 0.2 * (head - heads[parents[bone]])]
            tails.append(head + 1.6 * (np.mean(own, axis=0) - head))
    return np.stack([heads, tails], axis=1)


def conversion_rows(folder: Path) -> Iterator[tuple[str, str]]:
    source, result = folder / "take.bvh", folder / "take.glb"
    for frames in (150, 1_800):
        source.write_text(take(frames))
        command = sys.executable, "-m", "posewright", "animate", source, "-o", result
        ours = min(command_seconds(*command) for _ in range(RUNS))
        theirs = min(_blender("convert", source, result) for _ in range(RUNS))
        yield f"BVH to GLB, {frames:,} frames, whole command", f"{ours:.2f} s; Blender {theirs:.2f} s"


def playing_rows(folder: Path) -> Iterator[tuple[str, str]]:
    files = [CHARACTERS / "bare/male.glb", *sorted((CHARACTERS / "rigged").glob("*.glb"))]
    names, joints, skin = ("mannequin", "unitree_g1", *files), [], []
    for name in names:
        motion, frames = pw.animate("example:box-knee-drive", name), [0, 20, 61, 100]
        motion.save(folder / "played.glb")
        _blender("play", folder / "played.glb", folder / "played.npz", *frames)
        skeleton, pose = motion.clip.skeleton, (motion.clip.offsets[frames], motion.clip.rotations[frames])
        with np.load(folder / "played.npz") as played:
            order = [list(played["names"]).index(bone) for bone in skeleton.names]
            joints.append(np.linalg.norm(played["joints"][:, order] - skeleton.world(*pose)[0], axis=-1).max())
            posed = zip(skeleton.skinning_matrices(*pose), played["skin"], strict=True)
            skin += [_distance(motion.character.parts, matrices, theirs) for matrices, theirs in posed]
    label = f"Our GLBs of {len(names)} characters, played in Blender: furthest joint; vertex"
    yield label, f"{1000 * max(joints):.3f} mm; {1000 * max(skin):.3f} mm"


def _distance(parts: Sequence[Part], matrices: np.ndarray, theirs: np.ndarray) -> float:
    ours = np.concatenate([part.posed(matrices)[np.unique(part.faces)] for part in parts])
    return KDTree(theirs).query(ours)[0].max()
