"""The output folder, and its records of what is finished."""

import hashlib
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from posewright.apps.batch.results import PREVIEWS, Outcome, Pair
from posewright.core.errors import PosewrightError
from posewright.formats.atomic import write_atomically

VERSION = 1
RECORDS = ".posewright-batch"
INDEX_PAGE, INDEX_DATA = "index.html", "index.json"
RESERVED = (PREVIEWS, INDEX_PAGE, INDEX_DATA)
_INDEX_MARKS = {INDEX_PAGE: rb": Posewright batch</title>", INDEX_DATA: rb'^{\s*"version": \d+,\s*"pairs"'}


class Record(msgspec.Struct, omit_defaults=True):
    version: int
    recipe: str  # A hash of all that the files were made from
    hashes: dict[str, str]  # Of each file, by its kind
    outcome: Outcome
    outdated: dict[str, str] = {}  # The hashes of files that an earlier recipe made, which are ours to replace


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._records = folder / RECORDS

    def open(self) -> None:
        try:
            for name, mark in _INDEX_MARKS.items():
                if (self.folder / name).exists() and not re.search(mark, (self.folder / name).read_bytes()):
                    raise PosewrightError(f"{self.folder} has an index that no batch wrote; choose another folder")
            self._records.mkdir(parents=True, exist_ok=True)
            for left_by_a_kill in (*self.folder.glob("*/.posewright-*.part"), *self._records.glob("*/*.part")):
                left_by_a_kill.unlink()
        except OSError as error:
            raise PosewrightError(f"cannot write in {self.folder}: {error.strerror}; choose another folder") from None

    def wrote(self, path: Path) -> bool:
        """Whether the records list a file as an output, whatever has been done to it since."""
        within = Path(os.path.realpath(path.parent), path.name)
        if within.parent.parent != Path(os.path.realpath(self.folder)):
            return False
        record = self._record(Pair("", "", path.stem, within.parent.name))
        return record is not None and path.suffix in (record.hashes | record.outdated)

    def finished(self, pair: Pair, recipe: str) -> Record | None:
        """With only the files that are still as they were written."""
        record = self._record(pair)
        if record is None or record.recipe != recipe:
            return None
        record.hashes = self._intact(pair, record.hashes)
        return record

    def keep(self, pair: Pair, recipe: str, outcome: Outcome, files: Mapping[str, bytes], force: bool) -> list[str]:
        """Write a pair's files. Returns the kinds that were not written, because the user's own file is in the way.

        The record comes first, so that a batch which is cut short still knows every file that it wrote.
        """
        last = self._record(pair) or Record(VERSION, recipe, {}, outcome)
        intact = self._intact(pair, last.hashes)
        ours = self._intact(pair, last.outdated) | intact
        hashes = {kind: hashlib.sha256(data).hexdigest() for kind, data in files.items()}
        unknown = [kind for kind in files if kind not in ours and os.path.lexists(self.folder / pair.path(kind))]
        theirs = [kind for kind in unknown if not force and _hash_of(self.folder / pair.path(kind)) != hashes[kind]]
        written = {kind: hashed for kind, hashed in hashes.items() if kind not in theirs}
        current = (intact if last.recipe == recipe else {}) | written
        outdated = last.outdated | last.hashes | ours
        outdated = {kind: hashed for kind, hashed in outdated.items() if kind not in written or kind in ours}
        outdated = {kind: hashed for kind, hashed in outdated.items() if current.get(kind) != hashed}
        record = Record(VERSION, recipe, current, outcome, outdated)
        self.write(self._record_path(pair), msgspec.json.encode(record, order="sorted"))
        for kind in written:
            self.write(self.folder / pair.path(kind), files[kind])
        return theirs

    def write(self, path: Path, data: bytes) -> None:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, data, self._records)

    def _record(self, pair: Pair) -> Record | None:
        try:
            record = msgspec.json.decode(self._record_path(pair).read_bytes(), type=Record)
        except (OSError, msgspec.DecodeError):
            return None
        return record if record.version == VERSION else None

    def _intact(self, pair: Pair, hashes: Mapping[str, str]) -> dict[str, str]:
        return {kind: hashed for kind, hashed in hashes.items() if _hash_of(self.folder / pair.path(kind)) == hashed}

    def _record_path(self, pair: Pair) -> Path:
        return self._records / pair.character_label / f"{pair.source_label}.json"


def _hash_of(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None
