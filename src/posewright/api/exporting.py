"""A copy of a Smart Primitive or a scene that other readers of the format can open."""

import os
import re
from dataclasses import replace
from pathlib import Path

from posewright.api.footage import load_footage, source_of
from posewright.api.motion import animate
from posewright.api.primitives import check_document, document_file
from posewright.api.source_names import Source, is_gait
from posewright.core.errors import PosewrightError
from posewright.formats.atomic import write_atomically
from posewright.formats.bvh import encode_bvh
from posewright.formats.g1_csv import encode_g1_csv
from posewright.formats.g1_forms import DEFAULT_FORM, USUAL_RATES
from posewright.formats.names import distinct
from posewright.world import documents
from posewright.world.documents import PRIMITIVE_SUFFIX, Primitive, Rig, Scene, TargetPose
from posewright.world.documents.paths import repointed, with_targets
from posewright.world.targets import RATE, sample_time

_RATES: dict[Rig, float] = {"soma": RATE, "unitree_g1": USUAL_RATES[DEFAULT_FORM]}

Files = dict[Path, bytes]


def export_document(source: Source, output: str | os.PathLike[str]) -> list[Path]:
    """Copy a primitive or a scene, with each clip that is not of its rig's own kind baked to a BVH or a CSV beside it.

    The new files' names start with the output's. A scene's primitives are copied too. Returns all that were written.
    """
    checked, target = check_document(source), Path(output)
    checked.require_valid()
    if isinstance(checked.document, Primitive):
        files, originals = _primitive_files(checked.document, checked.path.parent, target), [checked.path]
    elif isinstance(checked.document, Scene):
        files, originals = _scene_files(checked.document, checked.path, target)
    else:
        raise PosewrightError(f"{checked.name} is a route, which has no clips to bake; copy it as it is")
    for file in {path.resolve() for path in files} & {path.resolve() for path in originals}:
        raise PosewrightError(f"an export would replace {file}, and lose its sources; choose another name or folder")
    for path, data in files.items():  # The document comes last, so it never points to a file that is not there.
        write_atomically(path, data)
    return list(files)


def _scene_files(scene: Scene, path: Path, target: Path) -> tuple[Files, list[Path]]:
    references = list(dict.fromkeys(each.reference for each in scene.smart_primitives))
    originals = [document_file(reference, Primitive, path.parent) for reference in references]
    names = [f"{stem}{PRIMITIVE_SUFFIX}" for stem in _beside(target, [_stem(file) for file in originals])]
    files: Files = {}
    for file, name in zip(originals, names, strict=True):
        files |= _primitive_files(documents.read_primitive(file), file.parent, target.with_name(name))
    renamed = dict(zip(references, names, strict=True))
    instances = tuple(replace(each, reference=renamed[each.reference]) for each in scene.smart_primitives)
    return files | {target: documents.encode_document(replace(scene, smart_primitives=instances))}, [path, *originals]


def _primitive_files(primitive: Primitive, folder: Path, target: Path) -> Files:
    rig, rate = primitive.rig, _RATES[primitive.rig]
    used = {node.target_pose.clip: None for node in primitive.nodes.values() if node.target_pose}
    footage = {clip: load_footage(clip, folder, rig) for clip in used if clip}
    foreign = [clip for clip, each in footage.items() if not each.native]
    stems = _beside(target, [footage[clip].trace.name for clip in foreign])
    names = {clip: f"{stem}.{'bvh' if rig == 'soma' else 'csv'}" for clip, stem in zip(foreign, stems, strict=True)}
    files: Files = {}
    last: dict[str, int] = {}
    for clip, name in names.items():
        # A second lap holds the poses that follow a sample at a cycle's end.
        cycles = is_gait(clip)
        motion = animate(source_of(clip, folder), rig, loops=2 if cycles else 1)
        baked = encode_bvh(motion.clip) if rig == "soma" else encode_g1_csv(motion.character, motion.clip)
        files[target.with_name(name)], last[clip] = baked, round(motion.clip.seconds * rate)

    def pointed(pose: TargetPose) -> TargetPose:
        if pose.clip not in names:
            return replace(pose, clip=pose.clip and repointed(pose.clip, folder, target.parent))
        seconds = min(sample_time(pose, footage[pose.clip]), last[pose.clip] / rate)
        return replace(pose, clip=names[pose.clip], sample_time_seconds=seconds, frame_index=round(seconds * rate))

    return files | {target: documents.encode_document(with_targets(primitive, pointed))}


def _stem(path: Path) -> str:
    return re.sub(r"(\.(smart_primitive|scene))?\.json$", "", path.name, flags=re.IGNORECASE)


def _beside(target: Path, names: list[str]) -> list[str]:
    """File names without suffixes, all different, that are safe whatever a document calls its motions."""
    words = (re.sub(r"[\W_]+", "-", name.lower()).strip("-")[:40] or "clip" for name in names)
    return [f"{_stem(target)}.{word}" for word in distinct(words)]
