"""A scene: where the character starts, instances of Smart Primitives, and solid cubes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from posewright.core.errors import PosewrightError, unknown
from posewright.scene.documents.common import Camera, Colour, Id, Name, Rig, Size
from posewright.scene.documents.fields import Record
from posewright.scene.documents.transforms import Transform, Triple

SCENE_SUFFIX = ".scene.json"
SCENE_FORMAT: Literal["motionbricks.scene"] = "motionbricks.scene"
DEFAULT_BEHAVIOR = "VelocityMatchingSequenceBehavior"


@dataclass(frozen=True)
class CharacterStart(Record):
    id: Id
    transform: Transform = field(default_factory=Transform)
    euler_degrees: Triple | None = (0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Item(Record):
    id: Id
    name: Name
    parent_id: Id | None = None
    transform: Transform = field(default_factory=Transform)
    euler_degrees: Triple | None = (0.0, 0.0, 0.0)  # Only what was typed; the transform counts.


@dataclass(frozen=True)
class Visibility(Record):
    target_poses: bool = True
    interaction_boxes: bool = True


@dataclass(frozen=True, kw_only=True)
class Instance(Item):
    reference: Name  # The primitive's file, relative to the scene's
    visibility: Visibility = Visibility()
    target_pose_color: Colour = (0.3, 0.6, 0.9)
    behavior: str | None = DEFAULT_BEHAVIOR  # A class's name. It is never a path.


@dataclass(frozen=True)
class Dimensions(Record):
    width: Size = 1.0
    depth: Size = 1.0
    height: Size = 1.0


@dataclass(frozen=True)
class Cube(Item):
    """Centred on its place, with its sizes along X, Y and Z."""

    dimensions: Dimensions = Dimensions()
    color: Colour = (0.8, 0.6, 0.2)


@dataclass(frozen=True)
class SceneView(Record):
    camera: Camera = field(default_factory=Camera)
    selected_item_id: int | None = None


@dataclass(frozen=True, kw_only=True)
class Scene(Record):
    format: Literal["motionbricks.scene"] = SCENE_FORMAT
    schema_version: Literal[1] = 1
    name: str = ""
    rig: Rig
    editor: SceneView = SceneView()
    character_start: CharacterStart
    smart_primitives: tuple[Instance, ...] = ()
    solid_cubes: tuple[Cube, ...] = ()

    @cached_property
    def items(self) -> Mapping[int, Instance | Cube]:
        """Instances, then cubes, by id."""
        every: tuple[Instance | Cube, ...] = (*self.smart_primitives, *self.solid_cubes)
        return {item.id: item for item in every}

    @property
    def next_id(self) -> int:
        """The id that the next item to be added will have."""
        return 1 + max([self.character_start.id, *self.items])

    def item(self, key: int | str) -> Instance | Cube:
        """By id, or the first with a name."""
        if isinstance(key, str):
            named = {item.name: item for item in reversed(list(self.items.values()))}
            if key not in named:
                raise unknown(key, named, "item")
            return named[key]
        if key not in self.items:
            raise PosewrightError(f"there is no instance or cube with the id {key}")
        return self.items[key]

    def ancestors(self, item_id: int) -> list[int]:
        """An item's parent, that one's parent, and so on. In a document that is not valid, it stops at a repeat."""
        line: dict[int, None] = {}
        while item_id in self.items and (above := self.items[item_id].parent_id) is not None and above not in line:
            line[item_id := above] = None
        return list(line)

    def world_transforms(self) -> dict[int, Transform]:
        """Where every item and the character's start are, by id."""
        world = {self.character_start.id: self.character_start.transform}
        for key in self.items:
            for each in reversed([key, *self.ancestors(key)]):
                if each not in world:
                    item = self.items[each]
                    world[each] = item.transform if item.parent_id is None else world[item.parent_id] @ item.transform
        return world


def new_scene(name: str = "Untitled", rig: Rig = "soma") -> Scene:
    return Scene(name=name, rig=rig, editor=SceneView(selected_item_id=1), character_start=CharacterStart(1))
