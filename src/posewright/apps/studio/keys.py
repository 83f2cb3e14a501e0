"""Keys for derived results. A key is a digest of all that a result is made from, so it changes when the result may."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

import msgspec

from posewright.apps.studio.folder import Folder
from posewright.core.digests import file_digest
from posewright.formats.side_files import allowed_folders
from posewright.formats.side_names import side_file_places
from posewright.sources.names import split_animation

_KEPT = 256
_side_files: dict[Path, tuple[str, dict[str, list[Path]]]] = {}  # By model, with the key of all that names them


def key_of(files: Iterable[Path], *values: object) -> str:
    """files: their names and contents count, and so does it if one is missing. values: any that JSON can hold."""
    contents = [(os.fsencode(file), file_digest(file)) for file in files]
    return hashlib.sha256(msgspec.json.encode([contents, values], order="sorted")).hexdigest()[:32]


def side_files(folder: Folder, model: Path) -> dict[str, list[Path]]:
    """Each that a model names, with the places in which it is looked for and may be read."""
    key, found = _side_files.get(model, ("", {}))
    if (now := key_of(_with(model, found))) != key:
        homes = [folder.root, *allowed_folders()]
        found = {
            name: [place for place in places if any(map(place.is_relative_to, homes))]
            for name, places in side_file_places(model).items()
        }
        if len(_side_files) > _KEPT:
            _side_files.clear()
        _side_files[model] = now, found  # If the places have changed, the next call looks again.
    return found


def with_side_files(folder: Folder, name: str) -> list[Path]:
    """All that is read for a mesh or a clip, which may be `FILE.glb#clip`."""
    file = folder.path(name if os.path.lexists(folder.path(name)) else split_animation(name)[0])
    return _with(file, side_files(folder, file))


def _with(model: Path, named: dict[str, list[Path]]) -> list[Path]:
    return [model, *(place for places in named.values() for place in places)]
