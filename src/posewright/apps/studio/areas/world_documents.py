"""Opening, editing and saving Smart Primitives and scenes. The page holds the document, and sends it with each edit."""

from collections.abc import Callable
from typing import Any, TypedDict

import msgspec
from starlette.routing import Route

from posewright.api.authoring import Authored, edited
from posewright.api.examples import PREFIX
from posewright.api.primitives import bundled, document_file
from posewright.apps.studio.areas.files import Nothing
from posewright.apps.studio.bundled_copies import bundled_clips, opened_copy, with_own_files
from posewright.apps.studio.exchange import quick
from posewright.apps.studio.studio import Studio
from posewright.apps.studio.world_files import BUNDLED, Held, home_name, home_of, opened
from posewright.world.documents import (
    Primitive,
    Scene,
    document_data,
    encode_document,
    new_primitive,
    new_scene,
    parse_document,
    relocated,
)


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
        document = opened(studio.folder, asked.held, kind)[0]
        added = document.next_id
        for each in asked.edits:
            document = edited(document, each.operation, each.arguments, each.settings)
        return {"data": document_data(document), "added": added}

    return [
        quick(f"{prefix}/start", Nothing, start),
        quick(f"{prefix}/example", Example, example),
        quick(f"{prefix}/parse", Text, parse),
        quick(f"{prefix}/print", Saving, print_),
        quick(f"{prefix}/edit", Editing, edit),
    ]


ROUTES = [*_routes("/primitives", Primitive, new_primitive), *_routes("/scenes", Scene, new_scene)]
