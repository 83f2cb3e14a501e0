"""Keys for derived results. A key is a digest of all that a result is made from, so it changes when the result may."""

import hashlib
import os
import posixpath
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from posewright.api.source_names import split_animation
from posewright.apps.studio.folder import Folder
from posewright.core.digests import file_digest
from posewright.core.errors import PosewrightError
from posewright.formats.side_file_names import side_file_names


def key_of(files: Iterable[Path], *values: object) -> str:
    """files: their names and contents count, and so does it if one is missing. values: any that JSON can hold."""
    contents = [(os.fsencode(file), file_digest(file)) for file in files]
    return hashlib.sha256(msgspec.json.encode([contents, values], order="sorted")).hexdigest()[:32]


def side_files(folder: Folder, model: str) -> list[str]:
    """The names in the folder of those that a model asks for, whether or not they are there."""

    def named_by(name: str) -> Iterator[str]:
        for written in side_file_names(folder.path(name)):
            with suppress(PosewrightError):  # One that leads outside is never read.
                folder.path(written if ":" in written else _joined(model, written))
                yield _joined(model, written)

    first = list(named_by(model))
    textures = (each for name in first if name.lower().endswith(".mtl") for each in named_by(name))
    return list(dict.fromkeys([*first, *textures]))


def with_side_files(folder: Folder, name: str) -> list[Path]:
    """All that is read for a mesh or a clip, which may be `FILE.glb#clip`."""
    file = name if folder.path(name).exists() else split_animation(name)[0]
    return [folder.path(each) for each in (file, *side_files(folder, file))]


def _joined(model: str, written: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(model), written))
