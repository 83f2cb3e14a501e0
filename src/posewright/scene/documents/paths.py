"""The names by which one document points to another file."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from posewright.scene.documents.components import TargetPose
from posewright.scene.documents.primitive import Node, Primitive
from posewright.scene.documents.scene import Scene

Pointing = TypeVar("Pointing", Primitive, Scene)

_BUILT_IN = re.compile(r"(example|gait):")


def names_a_file(reference: str) -> bool:
    """A clip or a reference that does not is a built-in one, or Posecode in place."""
    return bool(reference) and "\n" not in reference and not _BUILT_IN.match(reference)


def file_of(reference: str, folder: Path) -> Path:
    """A document that was saved on Windows may have backslashes."""
    return folder / reference.replace("\\", "/")


def repointed(reference: str, old_folder: Path, new_folder: Path) -> str:
    """A clip or a reference as a document in another folder must write it."""
    if not names_a_file(reference) or Path(reference).is_absolute():
        return reference
    file = Path(os.path.normpath(file_of(reference, old_folder.resolve())))
    try:
        return Path(os.path.relpath(file, new_folder.resolve())).as_posix()
    except ValueError:  # On another drive
        return file.as_posix()


def relocated(document: Pointing, old_folder: Path, new_folder: Path) -> Pointing:
    """The document as it must be saved in another folder, to point to the same files."""
    moved = partial(repointed, old_folder=old_folder, new_folder=new_folder)
    if isinstance(document, Scene):
        instances = tuple(replace(each, reference=moved(each.reference)) for each in document.smart_primitives)
        return replace(document, smart_primitives=instances)
    return with_targets(document, lambda target: replace(target, clip=target.clip and moved(target.clip)))


def with_targets(document: Primitive, change: Callable[[TargetPose], TargetPose]) -> Primitive:
    """Every Target Pose, passed through a function."""

    def rebuilt(node: Node) -> Node:
        components = tuple(change(each) if isinstance(each, TargetPose) else each for each in node.components)
        return replace(node, components=components, children=tuple(map(rebuilt, node.children)))

    return replace(document, root=rebuilt(document.root))
