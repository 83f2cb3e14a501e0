"""What must hold between the parts of a document, and what is allowed but probably not meant."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TypeVar

from posewright.core.limits import MAX_PRIMITIVE_NODES, MAX_WORLD_DEPTH, MAX_WORLD_ITEMS
from posewright.scene.documents.components import COMPONENT_TYPES, ForeignComponent
from posewright.scene.documents.fields import Record, records, unknown_fields
from posewright.scene.documents.primitive import Node, Primitive, Sequence
from posewright.scene.documents.problems import Problem, quoted, refuse
from posewright.scene.documents.route import Route
from posewright.scene.documents.scene import Item, Scene

Document = Primitive | Scene | Route
AnyDocument = TypeVar("AnyDocument", bound=Document)


def valid(document: AnyDocument) -> AnyDocument:
    """The document itself. Raises DocumentError if it breaks a rule."""
    if isinstance(document, Primitive):
        refuse(_primitive_errors(document))
    elif isinstance(document, Scene):
        refuse(_scene_errors(document))
    elif isinstance(document, Route):
        refuse(_route_errors(document))
    return document


def doubts(document: Document) -> Iterator[Problem]:
    """What is valid, but may not do what its author meant."""
    foreign = [path for path, record in records(document) if isinstance(record, ForeignComponent)]
    for path in foreign:
        yield Problem(f"{path}.type", f"is kept, but does nothing; the known types are {', '.join(COMPONENT_TYPES)}")
    for path, meant in unknown_fields(document):
        if meant and path.rpartition(".")[0] not in foreign:
            yield Problem(path, f'is kept, but does nothing; did you mean "{meant}"?')
    if isinstance(document, Primitive):
        yield from _primitive_doubts(document)
    elif isinstance(document, Route):
        for index, command in enumerate(document.commands):
            if command.at >= document.seconds:
                yield Problem(f"$.commands[{index}].at", f"is never reached; the route lasts {document.seconds:g} s")


def _repeats(found: Iterable[tuple[str, Record]], field: str, among: str) -> Iterator[Problem]:
    first: dict[object, str] = {}
    for path, record in found:
        if (value := getattr(record, field, None)) is not None and first.setdefault(value, path) != path:
            cause = f"{quoted(value)} is already the {field} of {first[value]}; {field}s are unique among {among}"
            yield Problem(f"{path}.{field}", cause)


def _primitive_errors(document: Primitive) -> Iterator[Problem]:
    found = list(records(document))
    nodes = [(path, record) for path, record in found if isinstance(record, Node)]
    sequences = [(path, record) for path, record in found if isinstance(record, Sequence)]
    if max(len(nodes), len(sequences), *(len(each.node_ids) for each in document.sequences)) > MAX_PRIMITIVE_NODES:
        yield Problem("$", f"is too large: it may have {MAX_PRIMITIVE_NODES:,} nodes, sequences, and steps in each")
        return
    yield from _repeats(found, "id", "nodes, components and sequences")
    yield from _repeats(nodes, "name", "nodes")
    yield from _repeats(sequences, "name", "sequences")
    for path, node in nodes:
        if path.count(".children") == MAX_WORLD_DEPTH:
            yield Problem(path, f"is nested too deeply; nodes may go {MAX_WORLD_DEPTH} deep")
        for name, kind in COMPONENT_TYPES.items():
            if sum(isinstance(each, kind) for each in node.components) > 1:
                yield Problem(f"{path}.components", f"has more than one {name}; put the other on a node of its own")
    for path, sequence in sequences:
        needs = [(f"node_ids[{index}]", key, "target_pose") for index, key in enumerate(sequence.node_ids)]
        needs += [] if sequence.pivot_node_id is None else [("pivot_node_id", sequence.pivot_node_id, "pivot")]
        for field, key, name in needs:
            if key not in document.nodes:
                yield Problem(f"{path}.{field}", f"there is no node with the id {key}")
            elif document.nodes[key].component(COMPONENT_TYPES[name]) is None:
                yield Problem(f"{path}.{field}", f"node {quoted(document.nodes[key].name)} has no {name}; add one")


def _primitive_doubts(document: Primitive) -> Iterator[Problem]:
    for path, record in records(document):
        if isinstance(record, Node) and record.target_pose and not record.target_pose.clip:
            yield Problem(f"{path}.components", f"the target pose of {quoted(record.name)} has no clip, so cannot play")
        if isinstance(record, Sequence):
            if not record.node_ids:
                yield Problem(f"{path}.node_ids", f"sequence {quoted(record.name)} has no steps")
            elif record.pivot_node_id is not None:
                pivot = document.node(record.pivot_node_id)
                if {node.id for node in pivot.walk()}.isdisjoint(record.node_ids):
                    cause = f"no step is under {quoted(pivot.name)}, so it moves none; make them its children"
                    yield Problem(f"{path}.pivot_node_id", cause)


def _scene_errors(document: Scene) -> Iterator[Problem]:
    if len(document.smart_primitives) + len(document.solid_cubes) > MAX_WORLD_ITEMS:
        yield Problem("$", f"is too large: a scene may have {MAX_WORLD_ITEMS:,} instances and cubes")
        return
    items: list[tuple[str, Item]] = [
        (f"$.{field}[{index}]", item)
        for field in ("smart_primitives", "solid_cubes")
        for index, item in enumerate(getattr(document, field))
    ]
    yield from _repeats([("$.character_start", document.character_start), *items], "id", "a scene's items")
    for path, item in items:
        if item.parent_id is not None and item.parent_id not in document.items:
            yield Problem(f"{path}.parent_id", f"there is no instance or cube with the id {item.parent_id}")
        elif item.id in (line := document.ancestors(item.id)):
            names = " inside ".join(quoted(document.items[key].name) for key in [item.id, *line][:6])
            yield Problem(f"{path}.parent_id", f"makes a cycle, {names}; set one parent_id to null")
        elif len(line) >= MAX_WORLD_DEPTH:
            yield Problem(f"{path}.parent_id", f"is nested too deeply; items may go {MAX_WORLD_DEPTH} deep")


def _route_errors(document: Route) -> Iterator[Problem]:
    for index, (before, command) in enumerate(pairwise(document.commands), 1):
        if command.at < before.at:
            cause = f"is {command.at:g}, before the command above it at {before.at:g}; put them in order of time"
            yield Problem(f"$.commands[{index}].at", cause)
    for path, meant in unknown_fields(document):
        if meant:  # No other tool writes routes, so this is a slip, and one that would change the motion.
            yield Problem(path, f'is not a field of a route; did you mean "{meant}"?')
