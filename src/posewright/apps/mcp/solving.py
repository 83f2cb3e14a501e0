"""From the names that a model gives to a checked document, a character and a solved motion."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from anyio.from_thread import check_cancelled

import posewright as pw
from posewright.apps.mcp.folder import Folder
from posewright.apps.mcp.wording import checked_text
from posewright.sources.characters import names_a_robot
from posewright.sources.confinement import require_source_within
from posewright.sources.inputs import files_of_character
from posewright.sources.names import is_document
from posewright.sources.requests import Options, Request, resolve

if TYPE_CHECKING:
    from posewright.core.character import Character

DOCUMENT = ".posecode"


def document(folder: Folder, name: str) -> pw.Checked:
    source = folder.source(name)
    if isinstance(source, Path) and is_document(source) and source.suffix.lower() != DOCUMENT:
        raise pw.PosewrightError(f"give a {DOCUMENT} file, example:NAME, or a document's text with its line breaks")
    checked = pw.check(source)
    require_source_within(folder.root, checked)
    return checked


def valid_document(folder: Folder, name: str) -> pw.Checked:
    if (checked := document(folder, name)).errors:
        raise pw.PosewrightError(checked_text(checked))
    return checked


def read_source(folder: Folder, name: str) -> "pw.Checked | str":
    """A valid document, or the name of any other source."""
    source = folder.source(name)
    return valid_document(folder, name) if is_document(source) else os.fspath(source)


def body_of(folder: Folder, name: str, height: float | None = None, hide: Sequence[str] | None = None) -> "Character":
    body = folder.character(name)
    stamp = tuple(file.stat().st_mtime_ns for file in files_of_character(body) if os.path.isfile(file))  # noqa: PTH113
    return _loaded(body, height, tuple(hide or ()), stamp)


def solved(
    folder: Folder, source: str, options: Options, character: str, height: float | None, hide: Sequence[str] | None
) -> "tuple[pw.Motion, Request]":
    request = resolve(read_source(folder, source), with_robot(options, folder, character, height, hide))
    return pw.animate(request, body_of(folder, character, height, hide), progress=unless_cancelled), request


def with_robot(
    options: Options, folder: Folder, name: str, height: float | None, hide: Sequence[str] | None
) -> Options:
    """A robot is loaded before its source is read, which may be its own recording."""
    return replace(options, robot=body_of(folder, name, height, hide)) if names_a_robot(name) else options


def unless_cancelled(_done: int, _total: int) -> None:
    """Progress that stops the work once the client has cancelled its call."""
    check_cancelled()


@lru_cache(maxsize=4)
def _loaded(name: str | Path, height: float | None, hide: tuple[str, ...], _stamp: tuple[int, ...]) -> "Character":
    """A model solves on one body again and again, so a bare one is rigged only when one of its files changes."""
    return pw.load_character(name, height=height, hide=hide)
