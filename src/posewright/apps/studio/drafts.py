"""Unsaved work, kept in the user's state folder, where every browser and every port finds it."""

import hashlib
import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from platformdirs import user_state_path

from posewright.core.errors import PosewrightError
from posewright.formats.atomic import write_atomically

Id = Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f-]{1,64}\Z")]


class DraftState(msgspec.Struct):
    """One state of a draft. Only the page that made an id writes under it, so no tab can overwrite another's."""

    id: Id
    serial: int  # Counts that page's writes, which may arrive out of order


class Draft(DraftState):
    version: Literal[2]  # Version 1 was kept in the browser. The page migrates it.
    noun: str  # The kind of document, such as "movement"
    time: float  # Of the last edit, in milliseconds since 1970
    path: str | None
    revision: str | None
    owner: str | None  # The file that it is opened through, such as the mesh of a regions file
    behind: bool  # Undo has taken it back to before a change that something else made to its file.
    saved: Any  # The page's value for the file at that revision
    value: Any


class Drafts:
    """Those of one studio folder, a JSON file for each."""

    def __init__(self, root: Path) -> None:
        state = Path(os.environ.get("POSEWRIGHT_STATE") or user_state_path("posewright"))
        self._folder = state / "drafts" / hashlib.sha256(os.fsencode(root)).hexdigest()[:24]
        self._writing = threading.Lock()

    def all(self) -> list[Draft]:
        """The newest first. One that is damaged, or from a later release, is left where it is."""
        found = filter(None, map(_read, self._folder.glob("*.json")))
        return sorted(found, key=lambda draft: -draft.time)

    def keep(self, draft: Draft) -> None:
        with self._writing:
            if (kept := _read(self._file(draft))) and kept.serial >= draft.serial:
                return
            try:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            except OSError as error:
                way_out = "set POSEWRIGHT_STATE to a folder that you can write to"
                raise PosewrightError(f"cannot keep drafts in {self._folder}: {error.strerror}; {way_out}") from None
            write_atomically(self._file(draft), msgspec.json.encode(draft))

    def drop(self, seen: DraftState) -> None:
        """Unless it has been written since it was seen."""
        with self._writing, suppress(OSError):
            if (kept := _read(self._file(seen))) and kept.serial <= seen.serial:
                self._file(seen).unlink()

    def _file(self, draft: DraftState) -> Path:
        return self._folder / f"{draft.id}.json"


def _read(file: Path) -> Draft | None:
    try:
        return msgspec.json.decode(file.read_bytes(), type=Draft)
    except (OSError, msgspec.DecodeError, UnicodeError):
        return None
