"""An input with every byte that it needs, so that a worker on another machine can open it."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

import posewright as pw
from posewright.core.errors import naming, unknown
from posewright.formats.side_files import ModelFiles
from posewright.formats.side_names import portable_side_files
from posewright.sources.characters import BUILT_IN_CHARACTERS
from posewright.sources.grounds import terrain_file
from posewright.sources.names import built_in, is_document, split_animation

CLIPS = "clips"  # In an opened parcel, the folder for a document's clip
OWN = "own"


@dataclass(frozen=True)
class Parcel:
    name: str  # As the user knows it
    files: dict[str, bytes] = field(default_factory=dict, repr=False)  # By relative path. A built-in has none.

    def digest(self) -> str:
        """Of all that decides what is made of it, which its folder does not."""
        hashes = sorted((path, hashlib.sha256(data).hexdigest()) for path, data in self.files.items())
        return hashlib.sha256(json.dumps([Path(self.name).name, hashes]).encode()).hexdigest()

    def unpacked(self, folder: Path) -> str:
        """Write its files into an empty folder, and return the name to open it by there."""
        (folder / CLIPS).mkdir()
        for path, data in self.files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
        file, animation = split_animation(self.name)
        return f"{folder / OWN / Path(file).name}{animation}" if self.files else self.name

    def paths(self, clips: str | None) -> list[Path]:
        """Where its files were read from."""
        homes = {OWN: Path(split_animation(self.name)[0]).parent, CLIPS: Path(clips or "")}
        return [homes[home] / rest for home, _, rest in (path.partition("/") for path in self.files)]


def pack_character(name: str) -> Parcel:
    if name not in BUILT_IN_CHARACTERS and name.isidentifier() and not Path(name).exists():
        raise unknown(name, BUILT_IN_CHARACTERS, "built-in character")
    return Parcel(name, {} if name in BUILT_IN_CHARACTERS else _with_side_files(Path(name), OWN))


def pack_common(option: str, name: str) -> Parcel:
    """One of `Job.common`."""
    file = terrain_file(name) if option == "ground" else Path(split_animation(name)[0])
    return Parcel(name, {} if file is None else _with_side_files(file, OWN))


def pack_source(name: str, clips: str | None) -> Parcel:
    """A document with errors is refused here, before any worker's time is spent on it."""
    clip = pw.check(name).document.clip if name != "-" and is_document(name) else None
    files = {} if built_in(name) else _with_side_files(Path(split_animation(name)[0]), OWN)
    for path in sorted(Path(clips).iterdir()) if clips and clip else ():
        if path.name.casefold().startswith(f"{clip}.".casefold()) and path.is_file():
            files |= _with_side_files(path, CLIPS)
    return Parcel(name, files)


def _with_side_files(path: Path, folder: str) -> dict[str, bytes]:
    """Side files are read under the readers' own rules. One that is missing is left for them to speak of."""
    reader = ModelFiles(path)
    with naming(path):
        files = {path.name: reader.main()} | portable_side_files(reader)
    return {f"{folder}/{name}": data for name, data in files.items()}
