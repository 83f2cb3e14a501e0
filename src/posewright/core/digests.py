"""Digests of files' contents, for whatever is kept until a file changes."""

import hashlib
import stat
import time
from functools import lru_cache
from pathlib import Path

_TICK_NS = 2 * 10**9  # Of the coarsest file system's clock. A file written twice within one keeps its times.


def file_digest(path: Path) -> str | None:
    """SHA-256, or None if there is no plain file to read. A file is read again only if it may have changed."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            return None
        if abs(time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns)) < _TICK_NS:
            return _digest.__wrapped__(path, ())
        return _digest(path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    except (OSError, ValueError):
        return None


@lru_cache(maxsize=4096)
def _digest(path: Path, _status: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
