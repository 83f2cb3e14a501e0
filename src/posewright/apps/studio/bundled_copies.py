"""A bundled document opens as a copy that points into the package. Saving it brings those files into the folder."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path, PurePosixPath

from posewright.apps.studio.folder import CLIPS, ConflictError, Folder
from posewright.apps.studio.world_files import BUNDLED
from posewright.authoring.operations import Authored
from posewright.core.text import reading
from posewright.scene.documents import (
    PRIMITIVE_SUFFIX,
    Primitive,
    Scene,
    encode_document,
    names_a_file,
    read_document,
    read_primitive,
)
from posewright.scene.documents.paths import with_targets
from posewright.sources.documents import bundled


def bundled_clips() -> list[str]:
    """The clips that lie beside the bundled primitives, by their paths from BUNDLED."""
    folders = {file.resolve().parent for file in bundled(Primitive).values()}
    files = (file for folder in folders for file in folder.iterdir() if file.name.endswith((*CLIPS, ".posecode")))
    return sorted(file.relative_to(BUNDLED).as_posix() for file in files)


def opened_copy(file: Path, kind: type[Authored]) -> Authored:
    return _repointed(read_document(file, kind), lambda name: (file.parent / name).resolve().as_posix())


def with_own_files(document: Authored, folder: Folder, home: str) -> Authored:
    """The document as it is saved in `home`, with each bundled file that it needs now beside it."""

    def copied(reference: str) -> str:
        file = Path(reference)
        if not (file.is_absolute() and reference.isprintable() and file.resolve().is_relative_to(BUNDLED)):
            return reference
        if file.name.endswith(PRIMITIVE_SUFFIX):
            primitive = _repointed(read_primitive(file), lambda clip: copied(str(file.parent / clip)))
            return _placed(encode_document(primitive), file.name, folder, home)
        with reading(file.name):
            return _placed(file.read_bytes(), file.name, folder, home)

    return _repointed(document, copied)


def _placed(data: bytes, name: str, folder: Folder, home: str) -> str:
    """A different file of the same name is left alone, and this one gets a number."""
    stem, dot, suffix = name.partition(".")
    numbers = count(2)
    while True:
        try:
            folder.write(str(PurePosixPath(home, name)), data, None)
        except ConflictError:
            name = f"{stem}-{next(numbers)}{dot}{suffix}"
        else:
            return name


def _repointed(document: Authored, change: Callable[[str], str]) -> Authored:
    def moved(reference: str) -> str:
        return change(reference) if names_a_file(reference) else reference

    if isinstance(document, Scene):
        instances = tuple(replace(each, reference=moved(each.reference)) for each in document.smart_primitives)
        return replace(document, smart_primitives=instances)
    return with_targets(document, lambda target: replace(target, clip=target.clip and moved(target.clip)))
