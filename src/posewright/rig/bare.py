"""Rig a bare mesh: stand it up, fit its skeleton, and bind its skin."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from posewright.core import humanoid
from posewright.core.arrays import Bools, Floats, Ints
from posewright.core.character import Character, Origin
from posewright.core.errors import PosewrightError
from posewright.core.model import Model
from posewright.core.part import Part
from posewright.rig.findings import Findings, gather
from posewright.rig.landmarks.anatomy import place_by_hand
from posewright.rig.landmarks.body import Given, measure_body
from posewright.rig.landmarks.standing import Similarity
from posewright.rig.mapping.mapping import turn_of
from posewright.rig.mesh.orientation import AXES
from posewright.rig.mesh.pieces import Pieces
from posewright.rig.mesh.regions import Region, Regions, regions_text
from posewright.rig.mesh.sizing import metres_tall
from posewright.rig.mesh.surface import Surface, weld
from posewright.rig.skeleton.from_joints import skeleton_of
from posewright.rig.skeleton.stance import stance_of
from posewright.rig.skeleton.twists import twists_of
from posewright.rig.skinning.binding import Binding, bind
from posewright.rig.skinning.chains import ARMS, chain_distances
from posewright.rig.skinning.contacts import part_contacts
from posewright.rig.skinning.fingers import find_fingers


@dataclass(frozen=True, eq=False)
class Rigging:
    character: Character  # Its parts are the given ones, with their vertices in order, but for the scenery.
    similarity: Similarity  # From the file's world to the character's
    regions: Regions  # As used. Given back, they make the same rig.
    findings: Findings
    feet: Floats  # (3,), in the character's space: the floor between the feet, which no joint's place moves
    scenery: tuple[Bools, ...]  # For each given part, the vertices that were left out
    own_regions: tuple[Region, ...]  # The same regions, with pieces numbered as in the character and not the file
    vertex_regions: tuple[Ints, ...]  # For each of the character's parts, the index of each vertex's region

    def regions_text(self) -> str:
        """The regions as TOML, with every measured joint listed as a comment."""
        places = self.similarity.undo(self.character.skeleton.world()[0]).round(6).tolist()
        return regions_text(self.regions, dict(zip(self.character.skeleton.names, map(tuple, places), strict=True)))


def rig_bare(parts: Sequence[Part], name: str, regions: Regions | None = None, height: float | None = None) -> Rigging:
    """parts: in the file's own world space and units; their bones and weights are ignored.

    height: in metres. By default that of the regions, or else the body keeps its size.
    """
    stated = regions or Regions()
    height = height or stated.height
    whole = weld(parts)
    given = _given(whole, stated)
    body = measure_body(whole, given)
    pieces = Pieces(body.surface, whole)
    distances = chain_distances(body)
    part_contacts(body, distances)
    arms = [distances.argmin(1) == chain for chain in ARMS]
    with ThreadPoolExecutor(2) as pool:
        hands = dict(zip(humanoid.SIDES, pool.map(find_fingers, [body] * 2, humanoid.SIDES, arms), strict=True))
    anatomy, from_file = body.anatomy, body.from_file
    place_by_hand(anatomy, {joint: from_file.apply(place) for joint, place in given.joints.items()})
    if missing := sorted(given.joints.keys() - anatomy.joints.keys()):
        raise PosewrightError(f"in the regions: the mesh shows no finger for {missing[0]}; remove that joint")
    bones = [joint for joint in humanoid.JOINTS if joint in anatomy.joints]
    binding = bind(body, distances, hands, bones, pieces, stated.regions)

    metres = metres_tall(1 / from_file.scale, height)
    to_world = Similarity(np.eye(3), metres, -metres * anatomy.place("pelvis") * [1, 0, 1])
    similarity = Similarity(from_file.rotation, metres * from_file.scale, to_world.apply(from_file.shift))
    tips = {bone: to_world.apply(tip) for bone, tip in anatomy.tips.items()}
    skeleton = skeleton_of({bone: to_world.apply(anatomy.place(bone)) for bone in bones}, tips)
    joints = {bone: index for index, bone in enumerate(bones)}
    scenery = tuple(~np.isin(nodes, body.surface.whole_nodes) for nodes in whole.part_nodes)
    staying = [index for index, out in enumerate(scenery) if not (out.any() and out.all())]
    nodes_of = [body.surface.part_nodes[index] for index in staying]
    bound = tuple(_bound(*each, binding, similarity) for each in zip(_without(parts, scenery), nodes_of, strict=True))
    character = Character(
        name, skeleton, bound, joints, stance_of(skeleton, joints, bound), twists_of(skeleton, joints)
    )
    left_out = {part.name: None for part, out in zip(parts, scenery, strict=True) if out.any()}
    findings = gather(body, to_world, height is not None, binding, pieces, bones, list(left_out))
    indices = tuple(pieces.indices(binding.regions, index) for index in staying)
    used, own = replace(stated, regions=binding.regions, height=height), tuple(map(pieces.renumbered, binding.regions))
    return Rigging(character, similarity, used, findings, to_world.shift, scenery, own, indices)


def _given(surface: Surface, regions: Regions) -> Given:
    placed = {joint: np.array(place, float) for joint, place in regions.joints.items()}
    low, high = surface.points.min(0), surface.points.max(0)
    for joint, place in placed.items():
        if (np.abs(place - (low + high) / 2) > (high - low) / 2 + 0.1 * (high - low).max()).any():
            bounds = " to ".join("[{:.4g}, {:.4g}, {:.4g}]".format(*corner) for corner in (low, high))
            raise PosewrightError(f"in the regions: {joint} lies outside the mesh, which runs from {bounds}")
    pieces, (held, rigid) = Pieces(surface, surface), np.zeros((2, len(surface.points)), bool)
    for region in regions.regions:
        nodes = pieces.nodes_of(region)
        held[nodes], rigid[nodes] = region.held, len(region.joints) == 1
    return Given(held, rigid, placed, AXES.get(regions.up or ""), AXES.get(regions.facing or ""))


def _without(parts: Sequence[Part], vertices: Sequence[Bools]) -> tuple[Part, ...]:
    """A part that loses all its vertices is dropped."""
    left = []
    for part, out in zip(parts, vertices, strict=True):
        if not out.any():
            left.append(part)
        elif not out.all():
            keys = ("positions", "normals", "bones", "weights", "vertex_colours", "uvs", "held_vertices")
            columns = {key: values[~out] for key in keys if (values := getattr(part, key)) is not None}
            left.append(replace(part, faces=(np.cumsum(~out) - 1)[part.faces[~out[part.faces].any(1)]], **columns))
    return tuple(left)


def _bound(part: Part, nodes: Ints, binding: Binding, similarity: Similarity) -> Part:
    held = binding.held[nodes]
    return replace(
        part,
        positions=similarity.apply(part.positions),
        normals=part.normals @ similarity.rotation.T,
        bones=binding.bones[nodes],
        weights=binding.weights[nodes],
        held=bool(held.any() and held.all()),
        held_vertices=held if held.any() and not held.all() else None,
    )


def rig_model(model: Model, regions: Regions | None = None, height: float | None = None) -> Rigging:
    """A new rig whose character is saved by editing the model's file."""
    if not model.parts:
        raise PosewrightError("it has no triangles, so there is no body to rig")
    rigging = rig_bare(model.parts, model.name, regions, height)
    placed, scenery = rigging.similarity, rigging.scenery if rigging.findings.left_out else ()
    if scenery:
        facts = replace(model.facts, notes=(*model.facts.notes, *rigging.findings.left_out))
        model = replace(model, parts=_without(model.parts, scenery), facts=facts)
    origin = Origin(model, turn_of(placed.rotation), placed.scale, placed.shift, own_rig=False, left_out=scenery)
    return replace(rigging, character=replace(rigging.character, origin=origin))
