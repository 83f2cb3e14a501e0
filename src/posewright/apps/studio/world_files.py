"""The files that primitives and scenes point to. A document may no more lead out of the folder than the page may."""

import os
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec

from posewright.api.primitives import load_footage
from posewright.apps.studio.folder import Folder
from posewright.authoring.operations import Authored
from posewright.core.errors import PosewrightError
from posewright.scene.documents import Primitive, Rig, document_from_data, file_of, names_a_file, read_primitive
from posewright.scene.targets import Footage
from posewright.sources.documents import document_file
from posewright.sources.examples import PREFIX

BUNDLED = Path(__file__).resolve().parents[2] / "examples"


class Held(msgspec.Struct, frozen=True):
    """A document as the page holds it."""

    data: dict[str, Any]  # Its file's JSON value
    home: str = ""  # The folder that its paths start from, within the studio's


def opened(folder: Folder, held: Held, kind: type[Authored]) -> tuple[Authored, Path]:
    return document_from_data(held.data, kind), home_of(folder, held.home)


def home_of(folder: Folder, home: str) -> Path:
    return folder.path(home) if home else folder.root


def home_name(file: str) -> str:
    """The `home` of a file that the page has named."""
    return "/".join(PurePosixPath(file).parts[:-1])


def confine(folder: Folder, reference: str, home: Path) -> None:
    """Refuse a clip or a reference that is neither in the folder nor bundled."""
    if not names_a_file(reference):
        return
    if not reference.isprintable():
        raise PosewrightError("that is not a file's name; use printable characters")
    file = file_of(reference, home)
    for each in {os.fspath(file), os.fspath(file).partition("#")[0], os.fspath(file).rpartition("#")[0]} - {""}:
        real = Path(os.path.realpath(each))  # It may be FILE.glb#clip, and the file a link.
        within = real.is_relative_to(folder.root) or real.is_relative_to(BUNDLED)
        if not within and (each == os.fspath(file) or real.is_file()):
            way_out = "copy it in, or start the studio in a folder that holds both"
            raise PosewrightError(f"{reference} is outside the studio's folder; {way_out}")


def footage_of(folder: Folder, clip: str, home: Path, rig: Rig) -> Footage:
    confine(folder, clip, home)
    return load_footage(clip, home, rig)


def primitive_of(folder: Folder, reference: str, home: Path, rig: Rig) -> tuple[Primitive, Path]:
    """An instance's primitive, and the folder of its clips."""
    confine(folder, reference, home)
    file = document_file(reference, Primitive, home)
    if not reference.startswith(PREFIX) and not os.path.isfile(file):  # noqa: PTH113 (Path.is_file can raise)
        raise PosewrightError(f"{reference} is not there; choose another file, or put it back")
    primitive = read_primitive(file)
    if primitive.rig != rig:
        raise PosewrightError(f"{reference} is for the rig {primitive.rig}, and the scene's is {rig}")
    return primitive, file.parent


def confine_clips(folder: Folder, primitive: Primitive, home: Path) -> None:
    for node in primitive.nodes.values():
        if node.target_pose and node.target_pose.clip:
            confine(folder, node.target_pose.clip, home)
