"""A Smart Primitive: a tree of nodes, and sequences of their target poses."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeVar

from posewright.core.errors import PosewrightError, unknown
from posewright.scene.documents.common import Camera, Id, Name, Rig
from posewright.scene.documents.components import Component, InteractionBox, Pivot, TargetPose
from posewright.scene.documents.fields import Record
from posewright.scene.documents.transforms import Transform, Triple

PRIMITIVE_SUFFIX = ".smart_primitive.json"
PRIMITIVE_FORMAT: Literal["motionbricks.smart_primitive.authoring"] = "motionbricks.smart_primitive.authoring"

Kind = TypeVar("Kind", bound=Record)


@dataclass(frozen=True)
class Node(Record):
    id: Id
    name: Name
    local_transform: Transform = field(default_factory=Transform)
    euler_degrees: Triple | None = None  # Only what was typed; the transform counts.
    visible: bool = True
    translation_locks: tuple[bool, bool, bool] = (False, False, False)
    rotation_locks: tuple[bool, bool, bool] = (False, False, False)
    components: tuple[Component, ...] = ()
    children: tuple["Node", ...] = ()

    @property
    def target_pose(self) -> TargetPose | None:
        return self.component(TargetPose)

    @property
    def interaction_box(self) -> InteractionBox | None:
        return self.component(InteractionBox)

    @property
    def pivot(self) -> Pivot | None:
        return self.component(Pivot)

    def component(self, kind: type[Kind]) -> Kind | None:
        return next((each for each in self.components if isinstance(each, kind)), None)

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, parents first."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)


@dataclass(frozen=True)
class Sequence(Record):
    id: Id
    name: Name
    node_ids: tuple[Id, ...] = ()  # Its steps. A node may come more than once.
    pivot_node_id: Id | None = None


@dataclass(frozen=True)
class PrimitiveView(Record):
    camera: Camera = field(default_factory=Camera)
    selected_node_id: int | None = None


@dataclass(frozen=True, kw_only=True)
class Primitive(Record):
    format: Literal["motionbricks.smart_primitive.authoring"] = PRIMITIVE_FORMAT
    schema_version: Literal[1] = 1
    name: str = ""
    rig: Rig
    editor: PrimitiveView = PrimitiveView()
    sequences: tuple[Sequence, ...] = ()
    root: Node

    @cached_property
    def nodes(self) -> Mapping[int, Node]:
        """By id, parents first."""
        return {node.id: node for node in self.root.walk()}

    @cached_property
    def parents(self) -> Mapping[int, int]:
        """Each node's parent, by id. The root has none."""
        return {child.id: node.id for node in self.root.walk() for child in node.children}

    @property
    def next_id(self) -> int:
        """The id that the next node, component or sequence to be added will have."""
        components = (each.id for node in self.nodes.values() for each in node.components)
        return 1 + max(*self.nodes, *components, *(each.id for each in self.sequences), 0)

    def node(self, key: int | str) -> Node:
        """By id or by name."""
        if isinstance(key, str):
            named = {node.name: node for node in self.nodes.values()}
            if key not in named:
                raise unknown(key, named, "node")
            return named[key]
        if key not in self.nodes:
            raise PosewrightError(f"there is no node with the id {key}")
        return self.nodes[key]

    def sequence(self, key: int | str) -> Sequence:
        """By id or by name."""
        for each in self.sequences:
            if key in (each.id, each.name):
                return each
        if isinstance(key, str) and self.sequences:
            raise unknown(key, (each.name for each in self.sequences), "sequence")
        raise PosewrightError(f"there is no sequence {key}")

    def world_transforms(
        self, placement: Transform | None = None, aligned: Mapping[int, Transform] | None = None
    ) -> dict[int, Transform]:
        """Where every node is, by id.

        placement: an instance's world transform. The root stands for the primitive, so this takes the place of its own.
        aligned: world transforms that take the place of some nodes', as a pivot's does. All below them follows.
        """
        world: dict[int, Transform] = {}
        for key, node in self.nodes.items():
            if aligned and key in aligned:
                world[key] = aligned[key]
            elif key in self.parents:
                world[key] = world[self.parents[key]] @ node.local_transform
            else:
                world[key] = placement or node.local_transform
        return world


def new_primitive(name: str = "Untitled", rig: Rig = "soma") -> Primitive:
    return Primitive(name=name, rig=rig, editor=PrimitiveView(selected_node_id=1), root=Node(1, "Root"))
