"""Reading a model's file, and the files that it names, without leaving its folder."""

import os
import re
from pathlib import Path

from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_MODEL_BYTES

_SCHEME_OR_ROOT = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|/")


class ModelFiles:
    """All that is read through one instance counts against one limit."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._room = MAX_MODEL_BYTES

    def main(self) -> bytes:
        data = self._read(self.path, "the file")
        if not data:
            raise PosewrightError("the file is empty; export it again")
        return data

    def beside(self, name: str) -> bytes:
        """A side file, by its path from the model's folder."""
        shown, relative = repr(name[:80]), name.replace("\\", "/")
        advice = "put the file beside the model and name it by a relative path, or export a .glb"
        if _SCHEME_OR_ROOT.match(relative) or "\0" in relative:
            raise PosewrightError(f"it names {shown}, a URL or an absolute path, which is never opened; {advice}")
        folder = Path(os.path.realpath(self.path.parent))
        target = Path(os.path.realpath(folder / relative))
        if not target.is_relative_to(folder):
            raise PosewrightError(f"it names {shown}, which leads outside its own folder; {advice}")
        return self._read(target, f"its side file {shown}")

    def _read(self, path: Path, called: str) -> bytes:
        try:
            size = path.stat().st_size
            if not path.is_file():
                raise PosewrightError(f"{called} is a folder or a device; name a plain file")
            if size > self._room:
                raise PosewrightError(
                    f"the model is over the limit of {MAX_MODEL_BYTES // 10**6} MB; reduce its meshes or textures"
                )
            self._room -= size
            return path.read_bytes()
        except FileNotFoundError as error:
            raise PosewrightError(f"{called} does not exist; check its name and folder") from error
        except (OSError, ValueError) as error:
            raise PosewrightError(f"cannot read {called}: {getattr(error, 'strerror', error)}") from error


def as_utf8(text: bytes) -> bytes:
    """Text as editors save it (with a BOM, in UTF-16, in a Windows code page), as plain UTF-8."""
    if text[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return text.decode("utf-16", "replace").encode()
    try:
        return text.decode("utf-8-sig").encode()
    except UnicodeDecodeError:
        return text.decode("cp1252", "replace").encode()
