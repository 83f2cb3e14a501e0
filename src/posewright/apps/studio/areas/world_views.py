"""What the two editors draw. A fault in a clip or a reference is an answer, shown on its node, and not an error."""

from pathlib import Path
from typing import Annotated, Any, TypedDict

import msgspec

from posewright.apps.studio.areas.motions import MAX_SHOWN_FRAMES
from posewright.apps.studio.exchange import quick
from posewright.apps.studio.studio import Studio
from posewright.apps.studio.world_files import Held, footage_of, home_of, opened, primitive_of
from posewright.authoring.staging import staged_footage, staged_target
from posewright.core.arrays import Floats
from posewright.core.errors import PosewrightError
from posewright.formats.viewing import ClipData, clip_data
from posewright.scene.documents import Primitive, Rig, Scene, TargetPose, document_data, doubts
from posewright.scene.documents.problems import Problem
from posewright.scene.targets import RATE, Footage


class Browsed(msgspec.Struct):
    clip: str
    rig: Rig
    home: str = ""


class ClipLength(TypedDict):
    seconds: float
    frames: int
    fps: float


class Sample(TypedDict):
    """As api/staging.py explains it. It is Y up."""

    poses: ClipData
    speed: float
    roots: Floats
    trajectory: Floats


class Sampled(TypedDict, total=False):
    """What was made of a Target Pose's clip."""

    error: str
    length: ClipLength
    sample: Sample


class Inspection(TypedDict):
    targets: dict[int, Sampled]  # By node
    doubts: list[Problem]


class Referred(TypedDict, total=False):
    error: str
    data: Annotated[dict[str, Any], Primitive]
    targets: dict[int, Sampled]


class BrowsedClip(TypedDict, total=False):
    error: str
    length: ClipLength
    clip: ClipData


def inspect_primitive(studio: Studio, held: Held) -> Inspection:
    primitive, home = opened(studio.folder, held, Primitive)
    return {"targets": _targets(studio, primitive, home), "doubts": list(doubts(primitive))}


def inspect_scene(studio: Studio, held: Held) -> dict[str, Referred]:
    """Each primitive that the scene refers to, once."""
    scene, home = opened(studio.folder, held, Scene)
    found: dict[str, Referred] = {}
    for reference in dict.fromkeys(instance.reference for instance in scene.smart_primitives):
        try:
            primitive, folder = primitive_of(studio.folder, reference, home, scene.rig)
        except PosewrightError as error:
            found[reference] = {"error": _first_line(studio, error)}
        else:
            found[reference] = {"data": document_data(primitive), "targets": _targets(studio, primitive, folder)}
    return found


def browse(studio: Studio, asked: Browsed) -> BrowsedClip:
    try:
        footage = footage_of(studio.folder, asked.clip, home_of(studio.folder, asked.home), asked.rig)
        if footage.seconds * RATE > MAX_SHOWN_FRAMES:
            raise PosewrightError(f"the studio shows up to {MAX_SHOWN_FRAMES:,} frames; type this clip's name instead")
    except PosewrightError as error:
        return {"error": _first_line(studio, error)}
    return {"length": _length(footage), "clip": clip_data(staged_footage(footage, asked.rig))}


def _targets(studio: Studio, primitive: Primitive, home: Path) -> dict[int, Sampled]:
    targets = {key: node.target_pose for key, node in primitive.nodes.items()}
    return {key: _target(studio, each, home, primitive.rig) for key, each in targets.items() if each and each.clip}


def _target(studio: Studio, target: TargetPose, home: Path, rig: Rig) -> Sampled:
    found: Sampled = {}
    try:
        footage = footage_of(studio.folder, target.clip or "", home, rig)
        found["length"] = _length(footage)
        staged = staged_target(target, footage, rig)
    except PosewrightError as error:
        return found | {"error": _first_line(studio, error)}
    sample = Sample(poses=clip_data(staged.poses), speed=staged.speed, roots=staged.roots, trajectory=staged.trajectory)
    return found | {"sample": sample}


def _length(footage: Footage) -> ClipLength:
    return {"seconds": footage.seconds, "frames": footage.frame_count, "fps": footage.fps}


def _first_line(studio: Studio, error: PosewrightError) -> str:
    return studio.in_own_terms(error).partition("\n")[0]


ROUTES = [
    quick("/primitives/inspect", Held, inspect_primitive),
    quick("/primitives/browse", Browsed, browse),
    quick("/scenes/inspect", Held, inspect_scene),
]
