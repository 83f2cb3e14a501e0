"""What the two editors draw. A fault in a clip or a reference is an answer, shown on its node, and not an error."""

from pathlib import Path

import msgspec

from posewright.api.staging import staged_footage, staged_target
from posewright.apps.studio.areas.motions import MAX_SHOWN_FRAMES
from posewright.apps.studio.exchange import quick
from posewright.apps.studio.studio import Studio
from posewright.apps.studio.world_files import Held, footage_of, home_of, opened, primitive_of
from posewright.core.errors import PosewrightError
from posewright.formats.viewing import clip_data
from posewright.world.documents import Primitive, Rig, Scene, TargetPose, document_data, doubts
from posewright.world.targets import RATE, Footage


class Browsed(msgspec.Struct):
    clip: str
    rig: Rig
    home: str = ""


def inspect_primitive(studio: Studio, held: Held) -> object:
    primitive, home = opened(studio.folder, held, Primitive)
    return {"targets": _targets(studio, primitive, home), "doubts": list(doubts(primitive))}


def inspect_scene(studio: Studio, held: Held) -> object:
    """Each primitive that the scene refers to, once."""
    scene, home = opened(studio.folder, held, Scene)
    found: dict[str, object] = {}
    for reference in dict.fromkeys(instance.reference for instance in scene.smart_primitives):
        try:
            primitive, folder = primitive_of(studio.folder, reference, home, scene.rig)
        except PosewrightError as error:
            found[reference] = {"error": _first_line(studio, error)}
        else:
            found[reference] = {"data": document_data(primitive), "targets": _targets(studio, primitive, folder)}
    return found


def browse(studio: Studio, asked: Browsed) -> object:
    try:
        footage = footage_of(studio.folder, asked.clip, home_of(studio.folder, asked.home), asked.rig)
        if footage.seconds * RATE > MAX_SHOWN_FRAMES:
            raise PosewrightError(f"the studio shows up to {MAX_SHOWN_FRAMES:,} frames; type this clip's name instead")
    except PosewrightError as error:
        return {"error": _first_line(studio, error)}
    return {"length": _length(footage), "clip": clip_data(staged_footage(footage, asked.rig))}


def _targets(studio: Studio, primitive: Primitive, home: Path) -> dict[int, object]:
    targets = {key: node.target_pose for key, node in primitive.nodes.items()}
    return {key: _target(studio, each, home, primitive.rig) for key, each in targets.items() if each and each.clip}


def _target(studio: Studio, target: TargetPose, home: Path, rig: Rig) -> object:
    found: dict[str, object] = {}
    try:
        footage = footage_of(studio.folder, target.clip or "", home, rig)
        found["length"] = _length(footage)
        staged = staged_target(target, footage, rig)
    except PosewrightError as error:
        return found | {"error": _first_line(studio, error)}
    sample = {"poses": clip_data(staged.poses), "speed": staged.speed}
    return found | {"sample": sample | {"roots": staged.roots, "trajectory": staged.trajectory}}


def _length(footage: Footage) -> object:
    return {"seconds": footage.seconds, "frames": footage.frame_count, "fps": footage.fps}


def _first_line(studio: Studio, error: PosewrightError) -> str:
    return studio.in_own_terms(error).partition("\n")[0]


ROUTES = [
    quick("/primitives/inspect", Held, inspect_primitive),
    quick("/primitives/browse", Browsed, browse),
    quick("/scenes/inspect", Held, inspect_scene),
]
