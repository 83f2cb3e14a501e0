"""Opening, editing and saving Smart Primitives and scenes. The page holds the document, and sends it with each edit."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypedDict

import msgspec
from starlette.routing import Route

from posewright.apps.studio.areas.files import Nothing
from posewright.apps.studio.bundled_copies import bundled_clips, opened_copy, with_own_files
from posewright.apps.studio.exchange import quick
from posewright.apps.studio.studio import Studio
from posewright.apps.studio.world_files import BUNDLED, Held, home_name, home_of, opened, primitive_of
from posewright.apps.studio.world_wording import refused_edit
from posewright.authoring.operations import Authored, edited
from posewright.core.errors import PosewrightError
from posewright.scene.behaviors import behavior_for
from posewright.scene.documents import (
    DocumentError,
    Primitive,
    Scene,
    document_data,
    encode_document,
    new_primitive,
    new_scene,
    parse_document,
    relocated,
    scene_edits,
)
from posewright.scene.documents.scene import DEFAULT_BEHAVIOR
from posewright.sources.documents import bundled, document_file
from posewright.sources.examples import PREFIX


class Example(msgspec.Struct):
    name: str


class Text(msgspec.Struct):
    text: str
    path: str


class Saving(msgspec.Struct):
    held: Held
    path: str


class Edit(msgspec.Struct):
    operation: str
    arguments: list[Any] = []
    settings: dict[str, Any] = {}


class Editing(msgspec.Struct):
    held: Held
    edits: list[Edit]  # All are made, or none.


class Starters(TypedDict):
    data: dict[str, Any]  # A blank document
    examples: list[str]
    bundled: str  # The package's folder of examples, which the copy of one points into until it is saved
    clips: list[str]  # Those in that folder that the bundled primitives use


class Edited(TypedDict):
    data: dict[str, Any]
    added: int  # The id of the first thing that was added


def _with_suitable_behaviors(studio: Studio, home: Path, before: Scene, scene: Scene) -> Scene:
    """An instance that is given a primitive takes the built-in behaviour that suits it, unless the user chose one."""

    def suitable(reference: str) -> str:
        with suppress(PosewrightError):  # Its fault is shown on the instance.
            return behavior_for(primitive_of(studio.folder, reference, home, scene.rig)[0])
        return DEFAULT_BEHAVIOR

    references = {each.id: each.reference for each in before.smart_primitives}
    for instance in scene.smart_primitives:
        if (was := references.get(instance.id)) == instance.reference:
            continue
        if instance.behavior == (DEFAULT_BEHAVIOR if was is None else suitable(was)):
            scene = scene_edits.update_item(scene, instance.id, behavior=suitable(instance.reference))
    return scene


def _routes(prefix: str, kind: type[Authored], new: Callable[[], Authored]) -> list[Route]:
    def start(_: Studio, _asked: Nothing) -> Starters:
        blank, examples = document_data(new()), list(bundled(kind))
        return Starters(data=blank, examples=examples, bundled=BUNDLED.as_posix(), clips=bundled_clips())

    def example(_: Studio, asked: Example) -> Held:
        return Held(document_data(opened_copy(document_file(PREFIX + asked.name, kind), kind)))

    def parse(_: Studio, asked: Text) -> Held:
        return Held(document_data(parse_document(asked.text, kind, asked.path)), home_name(asked.path))

    def print_(studio: Studio, asked: Saving) -> str:
        document, home = opened(studio.folder, asked.held, kind)
        if (wanted := home_of(studio.folder, home_name(asked.path))) != home:
            document = relocated(document, home, wanted)
        return encode_document(with_own_files(document, studio.folder, home_name(asked.path))).decode()

    def edit(studio: Studio, asked: Editing) -> Edited:
        before, home = opened(studio.folder, asked.held, kind)
        document = before
        try:
            for each in asked.edits:
                document = edited(document, each.operation, each.arguments, each.settings)
        except DocumentError as error:
            raise PosewrightError(refused_edit(error)) from None
        copied = any(each.operation == "duplicate_item" for each in asked.edits)
        if isinstance(document, Scene) and isinstance(before, Scene) and not copied:
            document = _with_suitable_behaviors(studio, home, before, document)
        return {"data": document_data(document), "added": before.next_id}

    return [
        quick(f"{prefix}/start", Nothing, start),
        quick(f"{prefix}/example", Example, example),
        quick(f"{prefix}/parse", Text, parse),
        quick(f"{prefix}/print", Saving, print_),
        quick(f"{prefix}/edit", Editing, edit),
    ]


ROUTES = [*_routes("/primitives", Primitive, new_primitive), *_routes("/scenes", Scene, new_scene)]
