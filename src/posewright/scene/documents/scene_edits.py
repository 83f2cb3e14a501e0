"""Edits to a scene. Each returns a new, valid document or raises PosewrightError, so undo is the old value.

Whatever is added takes the id that `next_id` gave before the edit. Settings are named as in the file, and may be JSON
values.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import TypeVar

from posewright.core.errors import PosewrightError
from posewright.scene.documents.common import free_name
from posewright.scene.documents.fields import changed
from posewright.scene.documents.placing import inserted, with_euler
from posewright.scene.documents.primitive import PRIMITIVE_SUFFIX
from posewright.scene.documents.problems import quoted
from posewright.scene.documents.rules import valid
from posewright.scene.documents.scene import CharacterStart, Cube, Instance, Scene
from posewright.scene.documents.transforms import Transform

Placed = TypeVar("Placed", bound=CharacterStart | Instance | Cube)


def update_scene(document: Scene, /, **settings: object) -> Scene:
    """Its name, rig or editor. The rig is locked once it has an instance."""
    bare = replace(document, smart_primitives=(), solid_cubes=())
    fixed = ("format", "schema_version", "character_start", "smart_primitives", "solid_cubes")
    edited = _with_items(changed(bare, settings, fixed), document.items.values())
    if edited.rig != document.rig and document.smart_primitives:
        raise PosewrightError("the rig is locked, for the scene has Smart Primitives made for it; delete them first")
    return edited


def add_instance(document: Scene, reference: str, /, **settings: object) -> Scene:
    """reference: the primitive's file, relative to the scene's. By default the instance is named for it."""
    stem = PurePosixPath(reference.replace("\\", "/")).name.removesuffix(PRIMITIVE_SUFFIX).rpartition(":")[2]
    return _added(document, Instance(document.next_id, stem or "Instance", reference=reference), settings)


def add_cube(document: Scene, /, **settings: object) -> Scene:
    """By default a metre each way, standing on the ground."""
    return _added(document, Cube(document.next_id, "Cube", transform=Transform((0.0, 0.0, 0.5))), settings)


def duplicate_item(document: Scene, item_id: int) -> Scene:
    """A copy of an item and of all that is nested in it."""
    originals = [document.item(item_id), *_nested(document, item_id)]
    ids: dict[int | None, int] = {item.id: key for key, item in enumerate(originals, document.next_id)}
    names, copies = {item.name for item in document.items.values()}, []
    for item in originals:
        names.add(name := free_name(item.name, names))
        copies.append(replace(item, id=ids[item.id], name=name, parent_id=ids.get(item.parent_id, item.parent_id)))
    return valid(_with_items(document, [*document.items.values(), *copies]))


def delete_item(document: Scene, item_id: int) -> Scene:
    """With all that is nested in it."""
    if item_id == document.character_start.id:
        raise PosewrightError("a scene needs its character's start; move it instead")
    gone = {document.item(item_id).id, *(item.id for item in _nested(document, item_id))}
    edited = _with_items(document, (item for item in document.items.values() if item.id not in gone))
    if edited.editor.selected_item_id in gone:
        return replace(edited, editor=replace(edited.editor, selected_item_id=None))
    return edited


def rename_item(document: Scene, item_id: int, name: str) -> Scene:
    return update_item(document, item_id, name=name.strip())


def update_item(document: Scene, item_id: int, /, **settings: object) -> Scene:
    """Any field of an instance, a cube or the character's start. Euler angles given alone set the rotation."""
    if item_id == document.character_start.id:
        return replace(document, character_start=_updated(document.character_start, settings))
    edited = _updated(document.item(item_id), settings)
    return valid(_with_items(document, {**document.items, item_id: edited}.values()))


def reparent_item(document: Scene, item_id: int, parent_id: int | None, keep_world: bool = True) -> Scene:
    """parent_id: None for the scene itself. keep_world: it stays where it is, and its transform changes."""
    item = document.item(item_id)
    if parent_id is not None and item_id in (document.item(parent_id).id, *document.ancestors(parent_id)):
        raise PosewrightError(f"{quoted(item.name)} cannot go inside itself, nor inside an item that it holds")
    transform = item.transform
    if keep_world and parent_id != item.parent_id:
        world = document.world_transforms()
        local = world[item_id] if parent_id is None else world[parent_id].inverse() @ world[item_id]
        transform = replace(local, unknown=transform.unknown)
    return update_item(document, item_id, parent_id=parent_id, transform=transform)


def reorder_item(document: Scene, item_id: int, index: int) -> Scene:
    """index: its new place among the instances, or among the cubes."""
    item = document.item(item_id)
    peers = tuple(each for each in document.items.values() if type(each) is type(item) and each is not item)
    others = (each for each in document.items.values() if type(each) is not type(item))
    return _with_items(document, [*inserted(peers, item, index), *others])


def _nested(document: Scene, item_id: int) -> list[Instance | Cube]:
    return [item for item in document.items.values() if item_id in document.ancestors(item.id)]


def _added(document: Scene, item: Instance | Cube, settings: Mapping[str, object]) -> Scene:
    item = _updated(item, settings)
    item = replace(item, name=free_name(item.name, (each.name for each in document.items.values())))
    return valid(_with_items(document, [*document.items.values(), item]))


def _updated(old: Placed, settings: Mapping[str, object]) -> Placed:
    new = changed(old, settings)
    transform, typed = with_euler(old.transform, new.transform, new.euler_degrees, "euler_degrees" in settings)
    return changed(new, {"transform": transform, "euler_degrees": typed})


def _with_items(document: Scene, items: Iterable[Instance | Cube]) -> Scene:
    every = list(items)
    instances = tuple(item for item in every if isinstance(item, Instance))
    return replace(
        document, smart_primitives=instances, solid_cubes=tuple(item for item in every if isinstance(item, Cube))
    )
