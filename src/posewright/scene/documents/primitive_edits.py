"""Edits to a Smart Primitive. Each returns a new, valid document or raises PosewrightError, so undo is the old value.

Whatever is added takes the id that `next_id` gave before the edit. Settings are named as in the file, and may be JSON
values. An index of None means the end.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from posewright.core.errors import PosewrightError, unknown
from posewright.scene.documents.common import free_name
from posewright.scene.documents.components import COMPONENT_TYPES, InteractionBox, Pivot, TargetPose
from posewright.scene.documents.fields import changed
from posewright.scene.documents.placing import inserted, with_euler
from posewright.scene.documents.primitive import Node, Primitive, Sequence
from posewright.scene.documents.problems import quoted
from posewright.scene.documents.rules import valid


def update_primitive(document: Primitive, /, **settings: object) -> Primitive:
    """Its name, rig or editor. The rig is locked once a target pose has a clip."""
    edited = changed(document, settings, fixed=("format", "schema_version", "sequences", "root"))
    if edited.rig != document.rig and rig_is_locked(document):
        raise PosewrightError("the rig is locked, for a target pose has a clip; clear the clips first")
    return edited


def rig_is_locked(document: Primitive) -> bool:
    return any(node.target_pose and node.target_pose.clip for node in document.nodes.values())


def add_node(document: Primitive, parent_id: int, name: str = "Node", index: int | None = None) -> Primitive:
    """A name that is taken gets a number."""
    name = free_name(name.strip(), (node.name for node in document.nodes.values()))
    return valid(_adopted(document, parent_id, changed(Node(document.next_id, "Node"), {"name": name}), index))


def duplicate_node(document: Primitive, node_id: int) -> Primitive:
    """A copy of a node and all below it, after it. No sequence uses the copy."""
    parent = _parent(document, node_id, "copied")
    ids, names = count(document.next_id), {node.name for node in document.nodes.values()}

    def copied(node: Node) -> Node:
        names.add(name := free_name(node.name, names))
        key, components = next(ids), tuple(replace(each, id=next(ids)) for each in node.components)
        return replace(node, id=key, name=name, components=components, children=tuple(map(copied, node.children)))

    original = document.node(node_id)
    return valid(_adopted(document, parent.id, copied(original), parent.children.index(original) + 1))


def delete_node(document: Primitive, node_id: int) -> Primitive:
    """With its children. Sequences drop the steps and pivots that go."""
    parent = _parent(document, node_id, "deleted")
    gone = {node.id for node in document.node(node_id).walk()}
    edited = _without(_detached(document, parent.id, node_id), steps=gone, pivots=gone)
    if edited.editor.selected_node_id in gone:
        return replace(edited, editor=replace(edited.editor, selected_node_id=parent.id))
    return edited


def rename_node(document: Primitive, node_id: int, name: str) -> Primitive:
    return update_node(document, node_id, name=name.strip())


def update_node(document: Primitive, node_id: int, /, **settings: object) -> Primitive:
    """Its name, local_transform, euler_degrees, visible or locks. Euler angles given alone set the rotation."""

    def updated(node: Node) -> Node:
        bare = changed(replace(node, children=()), settings, fixed=("id", "components", "children"))
        if any(other.name == bare.name and other.id != node_id for other in document.nodes.values()):
            raise PosewrightError(f"another node is named {quoted(bare.name)}; choose a different name")
        transform, typed = with_euler(
            node.local_transform, bare.local_transform, bare.euler_degrees, "euler_degrees" in settings
        )
        return replace(bare, local_transform=transform, euler_degrees=typed, children=node.children)

    return _with_node(document, node_id, updated)


def reparent_node(
    document: Primitive, node_id: int, parent_id: int, index: int | None = None, keep_world: bool = True
) -> Primitive:
    """index: its place among its new siblings. keep_world: it stays where it is, and its local transform changes."""
    old_parent, node = _parent(document, node_id, "moved under another node"), document.node(node_id)
    if document.node(parent_id).id in {below.id for below in node.walk()}:
        raise PosewrightError(f"{quoted(node.name)} cannot go under itself, nor under a node that is below it")
    if keep_world and parent_id != old_parent.id:
        world = document.world_transforms()
        local = replace(world[parent_id].inverse() @ world[node_id], unknown=node.local_transform.unknown)
        local, typed = with_euler(node.local_transform, local, node.euler_degrees, False)
        node = replace(node, local_transform=local, euler_degrees=typed)
    return valid(_adopted(_detached(document, old_parent.id, node_id), parent_id, node, index))


def reorder_node(document: Primitive, node_id: int, index: int) -> Primitive:
    """index: its new place among its siblings."""
    return reparent_node(document, node_id, _parent(document, node_id, "reordered").id, index)


def add_component(document: Primitive, node_id: int, kind: str, /, **settings: object) -> Primitive:
    """kind: target_pose, interaction_box or pivot. A new pivot's motion direction is the way that the rig faces."""
    if document.node(node_id).component(_type(kind)):
        raise PosewrightError(f"{quoted(document.node(node_id).name)} already has a {kind}; a node holds one of each")
    facing = {"motion_direction": (1.0, 0.0, 0.0)} if kind == "pivot" and document.rig == "unitree_g1" else {}
    component = changed(_type(kind)(document.next_id), facing | settings)
    return _with_node(document, node_id, lambda node: replace(node, components=(*node.components, component)))


def update_component(document: Primitive, node_id: int, kind: str, /, **settings: object) -> Primitive:
    old = _component(document, node_id, kind)
    components = tuple(changed(old, settings) if each is old else each for each in document.node(node_id).components)
    return _with_node(document, node_id, lambda node: replace(node, components=components))


def delete_component(document: Primitive, node_id: int, kind: str) -> Primitive:
    """Sequences drop the step, or the pivot, that it made of the node."""
    old = _component(document, node_id, kind)
    components = tuple(each for each in document.node(node_id).components if each is not old)
    edited = _with_node(document, node_id, lambda node: replace(node, components=components))
    return _without(edited, {node_id} if kind == "target_pose" else set(), {node_id} if kind == "pivot" else set())


def add_sequence(document: Primitive, name: str | None = None) -> Primitive:
    name = free_name((name or "Sequence 1").strip(), (each.name for each in document.sequences))
    sequence = changed(Sequence(document.next_id, "Sequence"), {"name": name})
    return valid(replace(document, sequences=(*document.sequences, sequence)))


def delete_sequence(document: Primitive, sequence_id: int) -> Primitive:
    old = document.sequence(sequence_id)
    return replace(document, sequences=tuple(each for each in document.sequences if each is not old))


def rename_sequence(document: Primitive, sequence_id: int, name: str) -> Primitive:
    return update_sequence(document, sequence_id, name=name.strip())


def update_sequence(document: Primitive, sequence_id: int, /, **settings: object) -> Primitive:
    """Its name, node_ids or pivot_node_id."""
    new = changed(old := document.sequence(sequence_id), settings)
    if any(other.name == new.name and other is not old for other in document.sequences):
        raise PosewrightError(f"another sequence is named {quoted(new.name)}; choose a different name")
    return valid(replace(document, sequences=tuple(new if each is old else each for each in document.sequences)))


def reorder_sequence(document: Primitive, sequence_id: int, index: int) -> Primitive:
    others = delete_sequence(document, sequence_id).sequences
    return replace(document, sequences=inserted(others, document.sequence(sequence_id), index))


def add_step(document: Primitive, sequence_id: int, node_id: int, index: int | None = None) -> Primitive:
    steps = inserted(document.sequence(sequence_id).node_ids, node_id, index)
    return update_sequence(document, sequence_id, node_ids=steps)


def delete_step(document: Primitive, sequence_id: int, index: int) -> Primitive:
    steps = document.sequence(sequence_id).node_ids
    if not 0 <= index < len(steps):
        raise PosewrightError(f"the sequence has no step {index}; its {len(steps)} steps count from 0")
    return update_sequence(document, sequence_id, node_ids=steps[:index] + steps[index + 1 :])


def reorder_step(document: Primitive, sequence_id: int, index: int, new_index: int) -> Primitive:
    shorter = delete_step(document, sequence_id, index)
    return add_step(shorter, sequence_id, document.sequence(sequence_id).node_ids[index], new_index)


def _type(kind: str) -> type[TargetPose | InteractionBox | Pivot]:
    if kind not in COMPONENT_TYPES:
        raise unknown(kind, COMPONENT_TYPES, "component")
    return COMPONENT_TYPES[kind]


def _component(document: Primitive, node_id: int, kind: str) -> TargetPose | InteractionBox | Pivot:
    if (found := document.node(node_id).component(_type(kind))) is None:
        raise PosewrightError(f"{quoted(document.node(node_id).name)} has no {kind}; add one first")
    return found


def _parent(document: Primitive, node_id: int, done: str) -> Node:
    if document.node(node_id) is document.root:
        raise PosewrightError(f"the root stands for the primitive itself, and cannot be {done}")
    return document.nodes[document.parents[node_id]]


def _with_node(document: Primitive, node_id: int, change: Callable[[Node], Node]) -> Primitive:
    """Only the node and those above it are rebuilt; the rest are shared with the old document."""
    node = change(document.node(node_id))
    while node.id in document.parents:
        parent = document.nodes[document.parents[node.id]]
        node = replace(parent, children=tuple(node if each.id == node.id else each for each in parent.children))
    return replace(document, root=node)


def _adopted(document: Primitive, parent_id: int, child: Node, index: int | None) -> Primitive:
    return _with_node(document, parent_id, lambda node: replace(node, children=inserted(node.children, child, index)))


def _detached(document: Primitive, parent_id: int, node_id: int) -> Primitive:
    children = tuple(each for each in document.node(parent_id).children if each.id != node_id)
    return _with_node(document, parent_id, lambda node: replace(node, children=children))


def _without(document: Primitive, steps: set[int], pivots: set[int]) -> Primitive:
    sequences = tuple(
        replace(
            each,
            node_ids=tuple(key for key in each.node_ids if key not in steps),
            pivot_node_id=None if each.pivot_node_id in pivots else each.pivot_node_id,
        )
        for each in document.sequences
    )
    return replace(document, sequences=sequences)
