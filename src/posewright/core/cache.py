"""Results kept on disk between runs. The cache only saves time: whatever goes wrong with it, the work is done anew."""

import hashlib
import os
import pickle
import stat
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from platformdirs import user_cache_path

from posewright.core.version import VERSION

Value = TypeVar("Value")

MOST_REMEMBERED = 32  # Of each kind; the oldest go first.
_CHECKSUM_BYTES = 4
_SOURCE = Path(__file__).parents[1]


def digest(*parts: bytes | str) -> str:
    """A file's name for everything that its content depends on. The release always counts."""
    hashed = hashlib.sha256(VERSION.encode())
    for part in parts:
        data = part.encode() if isinstance(part, str) else part
        hashed.update(len(data).to_bytes(8))
        hashed.update(data)
    return hashed.hexdigest()[:24]


def source_digest(*packages: str) -> str:
    """Of the modules in some of our packages, such as `solve/kernels`. Take it as they are imported."""
    return digest(*map(_package_digest, packages))


@cache
def _package_digest(package: str) -> str:
    return digest(*(path.read_bytes() for path in sorted((_SOURCE / package).glob("*.py"))))


def remembered(kind: str, key: str, make: Callable[[], Value]) -> Value:
    """What `make` returns, or returned in an earlier run with the same key."""
    name = f"{kind}/{digest(key, np.__version__)}"
    if (found := load(name)) is not None:
        return cast(Value, found)
    value = make()
    if path := store(name, value):
        with suppress(OSError):  # Another run may be clearing them too.
            for old in sorted(path.parent.iterdir(), key=lambda each: each.stat().st_mtime_ns)[:-MOST_REMEMBERED]:
                old.unlink()
    return value


def load(name: str) -> Any:
    """None if there is no whole entry of that name."""
    for root in roots():
        with suppress(Exception):  # Unpickling raises anything, if a library's classes have changed since.
            data = (root / name).read_bytes()
            body = memoryview(data)[_CHECKSUM_BYTES:]
            if body and data[:_CHECKSUM_BYTES] == zlib.crc32(body).to_bytes(_CHECKSUM_BYTES):
                return pickle.loads(body)
    return None


def store(name: str, value: object) -> Path | None:
    """Returns where it went, if anywhere. An entry appears whole, so any number of runs may store it at once."""
    body = pickle.dumps(value)
    for root in roots(to_write=True):
        path = root / name
        partial = path.with_name(f".{os.urandom(6).hex()}.part")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(zlib.crc32(body).to_bytes(_CHECKSUM_BYTES) + body)
            return partial.replace(path)
        except OSError:
            continue
        finally:
            with suppress(OSError):
                partial.unlink()
    return None


def writable_folder(name: str) -> Path | None:
    """A folder of the cache that takes new files, if any does."""
    for root in roots(to_write=True):
        with suppress(OSError):
            (root / name).mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=root / name).close()
            return root / name
    return None


def roots(to_write: bool = False) -> Iterator[Path]:
    """The user's cache folder; then, for when that cannot be written, a private one among the temporary files."""
    yield Path(os.environ.get("POSEWRIGHT_CACHE") or user_cache_path("posewright"))
    user = os.getuid() if hasattr(os, "getuid") else None  # On Windows each user has a temporary folder.
    try:
        spare = Path(tempfile.gettempdir(), f"posewright-cache-{user}")
        if to_write:
            spare.mkdir(0o700, exist_ok=True)
        status = spare.lstat()
    except OSError:
        return
    # Entries are code, so none is read from a folder in which someone else could have put it.
    if user is None or (stat.S_ISDIR(status.st_mode) and status.st_uid == user and not status.st_mode & 0o077):
        yield spare
