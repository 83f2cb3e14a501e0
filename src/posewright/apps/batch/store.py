"""The output folder, and its records of what is finished."""

import hashlib
import os
import secrets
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


class Record(msgspec.Struct):
    version: int
    recipe: str  # A hash of all that the files were made from
    hashes: dict[str, str]  # Of each file, by its kind
    outcome: Outcome


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._records = folder / RECORDS

    def open(self) -> None:
        try:
            if not self._records.is_dir() and any((self.folder / name).exists() for name in (INDEX_PAGE, INDEX_DATA)):
                raise PosewrightError(f"{self.folder} has an index that no batch wrote; choose another folder")
            self._records.mkdir(parents=True, exist_ok=True)
            for left_by_a_kill in (*self.folder.glob("*/.posewright-*.part"), *self._records.glob("*/*.part")):
                left_by_a_kill.unlink()
        except OSError as error:
            raise PosewrightError(f"cannot write in {self.folder}: {error.strerror}; choose another folder") from None

    def wrote(self, path: Path) -> bool:
        """Whether a file is where an earlier run put its own."""
        folder = Path(os.path.realpath(path.parent))
        return folder.parent == Path(os.path.realpath(self.folder)) and (self._records / folder.name).is_dir()

    def finished(self, pair: Pair, recipe: str) -> Record | None:
        """With only the files that are still as they were written."""
        try:
            record = msgspec.json.decode(self._record_path(pair).read_bytes(), type=Record)
        except (OSError, msgspec.DecodeError):
            return None
        if (record.version, record.recipe) != (VERSION, recipe):
            return None
        record.hashes = {
            kind: hashed for kind, hashed in record.hashes.items() if _hash_of(self.folder / pair.path(kind)) == hashed
        }
        return record

    def keep(self, pair: Pair, recipe: str, outcome: Outcome, files: Mapping[str, bytes]) -> None:
        """The record comes last, so a pair that is cut short is made again."""
        earlier = self.finished(pair, recipe)
        with suppress(OSError):  # It comes first, for `wrote` goes by it.
            self._record_path(pair).parent.mkdir(exist_ok=True)
        for kind, data in files.items():
            self.write(self.folder / pair.path(kind), data)
        hashes = {kind: hashlib.sha256(data).hexdigest() for kind, data in files.items()}
        record = Record(VERSION, recipe, (earlier.hashes if earlier else {}) | hashes, outcome)
        self.write(self._record_path(pair), msgspec.json.encode(record, order="sorted"))

    def write(self, path: Path, data: bytes) -> None:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._write_unnamed(path, data)
        except (OSError, AttributeError):  # Only Linux has files without names. This one also words any refusal.
            write_atomically(path, data)

    def _write_unnamed(self, path: Path, data: bytes) -> None:
        """The file gets a name only when it is whole, so not even a kill leaves a part of one."""
        with os.fdopen(os.open(path.parent, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
            spare = self._records / f".posewright-{secrets.token_hex(6)}.part" if os.path.lexists(path) else path
            descriptors = os.open("/proc/self/fd", os.O_RDONLY)
            try:
                os.link(str(file.fileno()), spare, src_dir_fd=descriptors)
            finally:
                os.close(descriptors)
        spare.replace(path)

    def _record_path(self, pair: Pair) -> Path:
        return self._records / pair.character_label / f"{pair.source_label}.json"


def _hash_of(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None
