"""From a Target Pose's `clip`, which may be any source, to that clip on the document's rig."""

import os
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import get_args

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.dense_motion import DenseMotion, Footfall, Rest, Side
from posewright.core.digests import file_digest
from posewright.core.errors import PosewrightError, naming
from posewright.core.euler import from_euler
from posewright.core.humanoid import INDEX, SIDES, euler_order
from posewright.core.signals import runs
from posewright.motion.retarget import dense_motion_of
from posewright.motion.retarget.source_skeleton import source_skeleton_of
from posewright.motion.timeline import timeline
from posewright.scene.documents import Rig, file_of, names_a_file
from posewright.scene.targets import RATE, Footage
from posewright.solve.body.body_model import body_model_of
from posewright.solve.body.kinematic_tree import Y
from posewright.solve.builders.dense import solve_dense
from posewright.solve.keyframes.solver import solve
from posewright.solve.plan import leg_length
from posewright.sources.characters import load_character
from posewright.sources.clips import read_clip
from posewright.sources.names import Source, is_bvh, is_document, is_gait, is_robot_csv
from posewright.sources.requests import Options, resolve

OTHER_RIG_ADVICE = 'change "rig", or convert the clip with "posewright animate --character {rig}"'
_TOUCHING = 0.004  # Legs: in a solved motion, skin this near to the floor bears on it.
_FASTEST = 120.0  # Frames a second that are kept of a capture
_RESTING = (*(f"{part}_{side}" for part in ("hand", "elbow", "knee") for side in SIDES), "pelvis", "chest", "head")


def source_of(clip: str, folder: Path) -> Source:
    """A path object is always a file, so no document can ask for standard input."""
    return file_of(clip, folder) if names_a_file(clip) else clip


def load_footage(clip: str, folder: Path, rig: Rig) -> Footage:
    """Kept until its file changes. Raises PosewrightError if it cannot be read, or is the other rig's."""
    source = source_of(clip, folder)
    if isinstance(source, str):
        return _footage(source, rig, "")
    file = Path(source).absolute()
    return _footage(file, rig, _digest(file))


def _digest(file: Path) -> str:
    for path in (file, file.with_name(file.name.partition("#")[0] or file.name)):  # FILE.glb#clip
        if digest := file_digest(path):
            return digest
    raise PosewrightError(f"{file} is not there, or is not a file; a clip's path is relative to its document")


@lru_cache(maxsize=64)
def _footage(source: Source, rig: Rig, _digest: str) -> Footage:
    leg, hips = _measures(load_character(rig))
    if is_document(source) or is_gait(source):
        dense = _solved(source, _jointed(rig))
        return Footage(dense, dense.fps, dense.frame_count, leg, hips, native=False)
    name = os.fspath(source)
    clip = read_clip(name, RATE)
    made_for = "unitree_g1" if is_robot_csv(name) else "soma" if _is_soma(name, clip.skeleton.names) else None
    if made_for not in (rig, None):
        advice = OTHER_RIG_ADVICE.format(rig=rig)
        raise PosewrightError(f"{Path(name).name} is a {made_for} clip, and the document's rig is {rig}; {advice}")
    with naming(name):
        dense = dense_motion_of(clip, min(clip.fps, _FASTEST))
    if made_for:  # A dense motion starts over the origin, and the rig's own clips keep their place.
        start = (
            source_skeleton_of(clip).take(replace(clip, offsets=clip.offsets[:1], rotations=clip.rotations[:1])).hips[0]
        )
        dense = replace(dense, path=dense.path + start * (1, 0, 1))
    return Footage(dense, clip.fps, clip.frame_count, leg, hips, native=made_for is not None)


def _measures(character: Character) -> tuple[float, Floats]:
    """The length of its legs in metres, and the way (3,) from its root to the middle of its hips, in legs."""
    body = body_model_of(character)
    stance, leg = body.tree.stance, leg_length(body)
    return leg, (stance[[INDEX[f"hip_{side}"] for side in SIDES]].mean(axis=0) - stance[0]) / leg


def _is_soma(name: str, bones: tuple[str, ...]) -> bool:
    """The 30-joint form or the 77-joint one, which has all of its body's joints and names them alike."""
    soma = load_character("soma")
    return is_bvh(name) and {soma.skeleton.names[bone] for bone in soma.bones.values()} <= set(bones)


@cache
def _jointed(rig: Rig) -> Character:
    """The rig's character as the solver sees it: a robot's hinges are fitted only when a motion is shown."""
    character = load_character(rig)
    return character if character.robot is None else replace(character, robot=None)


def _solved(source: Source, body: Character) -> DenseMotion:
    request, (leg, hips) = resolve(source, Options(RATE)), _measures(body)
    asked: DenseMotion | None
    if request.dense is not None:
        solution = solve_dense(asked := request.dense(body), body)
    else:
        assert request.checked is not None
        asked, solution = None, solve(timeline(request.checked.document, RATE), body)
    clip, angles = solution.clip, solution.angles
    roots = clip.offsets[:, body.bones["pelvis"]]  # Both rigs' skeletons start at the pelvis.
    path = roots / leg + rotations.rotate(from_euler(angles[:, 0], euler_order("pelvis")), hips)
    if asked is not None:
        return replace(asked, angles=angles, path=path)
    body_model = body_model_of(body)
    placements = body_model.tree.place(np.c_[roots, angles.reshape(len(roots), -1)])

    def touches(part: str) -> list[tuple[int, int]]:
        heights = np.array([body_model.lowest_of(body_model.effectors[part], each)[Y] for each in placements])
        return runs(heights < _TOUCHING * leg)

    footfalls = tuple(Footfall(side, *span) for side in get_args(Side) for span in touches(f"foot_{side}"))
    rests = tuple(Rest(part, *span) for part in _RESTING for span in touches(part))
    return DenseMotion(clip.name, clip.fps, angles, path, footfalls, clip.loops, clip.markers, rests)
