"""Writing a file whole or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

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


def write_atomically(path: str | os.PathLike[str], data: bytes, spare_folder: Path | None = None) -> None:
    """An existing file is replaced only by a complete one, and keeps its permissions. A link is written through.

    spare_folder: where the new file may wait, on Linux, in the instant before it is renamed. By default, beside it.
    """
    try:
        _replace(Path(os.path.realpath(path)), data, spare_folder)
    except (OSError, ValueError) as error:
        reason = _REASONS.get(error.errno or 0, error.strerror) if isinstance(error, OSError) else error
        raise PosewrightError(f"cannot write {os.fspath(path)}: {reason}") from error


def _replace(target: Path, data: bytes, spare_folder: Path | None) -> None:
    if target.exists():
        if not target.is_file():  # A pipe or a device must not be swapped for a file; a folder raises.
            target.write_bytes(data)
            return
        if not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "read-only")
    try:
        _through_unnamed_file(target, data, spare_folder or target.parent)
    except (OSError, AttributeError):  # Only Linux has files without names, and not on every disk.
        with _renamed_to(target, target.parent) as spare, spare.open("xb") as file:
            _fill(file, data)


def _through_unnamed_file(target: Path, data: bytes, spare_folder: Path) -> None:
    """The file gets a name only when it is whole, so not even a kill leaves a part of one."""
    with os.fdopen(os.open(target.parent, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb") as file:
        _fill(file, data)
        descriptors = os.open("/proc/self/fd", os.O_RDONLY)
        try:
            with _renamed_to(target, spare_folder) if target.exists() else nullcontext(target) as name:
                os.link(str(file.fileno()), name, src_dir_fd=descriptors)
        finally:
            os.close(descriptors)


@contextmanager
def _renamed_to(target: Path, folder: Path) -> Iterator[Path]:
    """A spare name. The file that is made under it then takes the target's place, or is removed."""
    spare = folder / f".posewright-{secrets.token_hex(6)}.part"
    try:
        yield spare
        with suppress(OSError):
            shutil.copymode(target, spare)
        spare.replace(target)
    finally:
        with suppress(OSError):
            spare.unlink()


def _fill(file: BinaryIO, data: bytes) -> None:
    file.write(data)
    file.flush()
    os.fsync(file.fileno())
