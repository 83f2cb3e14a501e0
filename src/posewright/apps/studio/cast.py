"""The characters that the page has asked for, each loaded or rigged once."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath

import msgspec
from anyio import to_thread

from posewright.api.characters import BUILT_IN_CHARACTERS, DEFAULT_CHARACTER, is_rigged, load_character
from posewright.api.outputs import Progress
from posewright.api.rigging import Rig, rig_model
from posewright.apps.studio.folder import Folder
from posewright.apps.studio.keys import key_of, with_side_files
from posewright.apps.studio.workers import Workers, unwatched
from posewright.core.character import Character
from posewright.core.errors import naming
from posewright.core.text import reading
from posewright.formats.model import read_model
from posewright.formats.viewing import BodyData, body_data
from posewright.rig.regions import Regions, parse_regions, regions_text

_KEPT = 6


class Who(msgspec.Struct, frozen=True):
    """A character, as the page names it."""

    name: str = DEFAULT_CHARACTER  # A built-in one, or a mesh in the folder
    regions: Regions | None = None  # For a new rig, even of a rigged file. By default, those saved beside the mesh.
    own_rig: bool = False  # Saved regions are ignored.


@dataclass(frozen=True)
class Member:
    character: Character
    stamp: str  # Its key. It goes with a body and with each motion, so the page never plays one on another body.
    rig: Rig | None = None  # If Posewright made it

    def drawable(self) -> BodyData:
        return {**body_data(self.character), "stamp": self.stamp}


def regions_name(mesh: str) -> str:
    """The file in which a mesh's regions are kept."""
    return f"{mesh.removesuffix(PurePosixPath(mesh).suffix)}.regions.toml"


class Cast:
    def __init__(self, folder: Folder, workers: Workers) -> None:
        self._folder, self._workers = folder, workers
        self._members: dict[object, Member] = {}  # The last to be used comes last.
        self._loading: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def key(self, who: Who) -> str:
        """Of all that the character is made from: its mesh, that mesh's side files, and its regions."""
        if who.name in BUILT_IN_CHARACTERS:
            return who.name
        return key_of(with_side_files(self._folder, who.name), self._regions(who))

    async def get(self, who: Who, progress: Progress = unwatched) -> Member:
        if who.name in BUILT_IN_CHARACTERS:
            async with self._loading[who.name]:
                return await to_thread.run_sync(_built_in, who.name)
        path = self._folder.path(who.name)
        with reading(who.name):
            path.stat()
        key, regions = await to_thread.run_sync(self.key, who), self._regions(who)
        if key not in self._members:
            async with self._loading[who.name]:
                if key not in self._members:
                    self._members[key] = await self._workers.run(_load, progress, path, regions, key)
        member = self._members[key] = self._members.pop(key)
        while len(self._members) > _KEPT:
            del self._members[next(iter(self._members))]
        return member

    def _regions(self, who: Who) -> Regions | None:
        if who.regions is not None:
            return parse_regions(regions_text(who.regions))  # Held to all that a file's would be
        saved = regions_name(who.name)
        if who.own_rig or self._folder.revision(saved) is None:
            return None
        return parse_regions(self._folder.read_text(saved)[0], saved)


@cache
def _built_in(name: str) -> Member:
    return Member(load_character(name), name)


def _load(_: Progress, path: Path, regions: Regions | None, key: str) -> Member:
    model = read_model(path)
    if regions is None and is_rigged(model):
        return Member(load_character(path), key)
    with naming(path):
        rig = Rig(rig_model(model, regions), None)
    return Member(rig.character, key, rig)
