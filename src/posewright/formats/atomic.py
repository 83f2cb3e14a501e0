"""Writing a file whole or not at all."""

import errno
import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from posewright.core.errors import PosewrightError

_REASONS = {
    errno.ENOENT: "its folder does not exist; create the folder or choose another",
    errno.ENOTDIR: "a part of its path is a file, not a folder",
    errno.EISDIR: "it is a folder; name a file",
    errno.EACCES: "permission denied; choose a place that you can write to",
    errno.EPERM: "permission denied; choose a place that you can write to",
    errno.EROFS: "the disk is read-only; choose another place",
    errno.ENOSPC: "the disk is full; free some space or choose another disk",
    errno.EFBIG: "the file would be larger than this disk or account allows; choose another disk",
    errno.EDQUOT: "your disk quota is used up; free some space or choose another disk",
}


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """An existing file is replaced only by a complete one, and keeps its permissions. A link is written through."""
    try:
        _replace(Path(os.path.realpath(path)), data)
    except (OSError, ValueError) as error:
        reason = _REASONS.get(error.errno or 0, error.strerror) if isinstance(error, OSError) else error
        raise PosewrightError(f"cannot write {os.fspath(path)}: {reason}") from error


def _replace(target: Path, data: bytes) -> None:
    if target.exists():
        if not target.is_file():  # A pipe or a device must not be swapped for a file; a folder raises.
            target.write_bytes(data)
            return
        if not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "read-only")
    partial = target.with_name(f".posewright-{secrets.token_hex(6)}.part")
    try:
        with partial.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        with suppress(OSError):
            partial.unlink()
