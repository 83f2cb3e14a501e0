"""Rig a bare mesh: stand it up, measure its joints, and bind its skin."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from posewright.core import humanoid, rotations
from posewright.core.arrays import Floats
from posewright.core.character import Character, Origin
from posewright.core.errors import PosewrightError
from posewright.core.model import Model
from posewright.core.part import Part
from posewright.core.skeleton import Skeleton
from posewright.rig.findings import Findings, gather
from posewright.rig.landmarks.anatomy import place_by_hand
from posewright.rig.landmarks.body import Body, Similarity, measure_body
from posewright.rig.mapping.mapping import turn_of
from posewright.rig.mesh.orientation import AXES, orientations
from posewright.rig.mesh.pieces import Pieces
from posewright.rig.mesh.regions import Regions, regions_text
from posewright.rig.mesh.sizing import metres_tall
from posewright.rig.mesh.surface import weld
from posewright.rig.skeleton.stance import stance_of, twists_of
from posewright.rig.skinning.binding import Binding, bind
from posewright.rig.skinning.chains import ARMS, chain_distances
from posewright.rig.skinning.contacts import part_contacts
from posewright.rig.skinning.fingers import find_fingers


@dataclass(frozen=True, eq=False)
class Rigging:
    character: Character  # Its parts are the given ones, one to one, with their vertices in order.
    similarity: Similarity  # From the file's world to the character's
    regions: Regions  # As used. Given back, they make the same rig.
    findings: Findings
    feet: Floats  # (3,), in the character's space: the floor between the feet, which no joint's place moves

    def regions_text(self) -> str:
        """The regions as TOML, with every measured joint listed as a comment."""
        places = self.similarity.undo(self.character.skeleton.world()[0]).round(6).tolist()
        return regions_text(self.regions, dict(zip(self.character.skeleton.names, map(tuple, places), strict=True)))


def rig_bare(parts: Sequence[Part], name: str, regions: Regions | None = None, height: float | None = None) -> Rigging:
    """parts: in the file's own world space and units; their bones and weights are ignored.

    height: in metres. By default that of the regions, or else the body keeps its size.
    """
    given = regions or Regions()
    height = height or given.height
    surface = weld(parts)
    pieces = Pieces(surface)
    placed = {joint: np.array(place, float) for joint, place in given.joints.items()}
    low, high = surface.points.min(0), surface.points.max(0)
    for joint, place in placed.items():
        if (np.abs(place - (low + high) / 2) > (high - low) / 2 + 0.1 * (high - low).max()).any():
            bounds = " to ".join("[{:.4g}, {:.4g}, {:.4g}]".format(*corner) for corner in (low, high))
            raise PosewrightError(f"in the regions: {joint} lies outside the mesh, which runs from {bounds}")
    readings = orientations(surface, AXES.get(given.up or ""), AXES.get(given.facing or ""))
    body = measure_body(surface, readings, pieces.held_islands(given.regions), placed)
    distances = chain_distances(body)
    part_contacts(body, distances)
    arms = [distances.argmin(1) == chain for chain in ARMS]
    with ThreadPoolExecutor(2) as pool:
        hands = dict(zip(humanoid.SIDES, pool.map(find_fingers, [body] * 2, humanoid.SIDES, arms), strict=True))
    place_by_hand(body.anatomy, {joint: body.from_file.apply(place) for joint, place in placed.items()})
    if missing := sorted(placed.keys() - body.anatomy.joints.keys()):
        raise PosewrightError(f"in the regions: the mesh shows no finger for {missing[0]}; remove that joint")
    bones = [joint for joint in humanoid.JOINTS if joint in body.anatomy.joints]
    binding = bind(body, distances, hands, bones, pieces, given.regions)

    metres = metres_tall(1 / body.from_file.scale, height)
    to_world = Similarity(np.eye(3), metres, -metres * body.anatomy.place("pelvis") * [1, 0, 1])
    from_file = body.from_file
    similarity = Similarity(from_file.rotation, metres * from_file.scale, to_world.apply(from_file.shift))
    skeleton, joints = _skeleton(body, bones, to_world), {bone: index for index, bone in enumerate(bones)}
    bound = tuple(_bound(part, index, body, binding, similarity) for index, part in enumerate(parts))
    stance, twists = stance_of(skeleton, joints, bound), twists_of(skeleton, joints)
    character = Character(name, skeleton, bound, joints, stance, twists)
    findings = gather(body, to_world, height is not None, binding, pieces, bones)
    return Rigging(
        character, similarity, replace(given, regions=binding.regions, height=height), findings, to_world.shift
    )


def _skeleton(body: Body, bones: list[str], to_world: Similarity) -> Skeleton:
    places = to_world.apply(np.array([body.anatomy.place(bone) for bone in bones]))
    parents = np.array([bones.index(parent) if (parent := humanoid.PARENTS[bone]) else -1 for bone in bones])
    offsets = places - np.where(parents[:, None] >= 0, places[parents], 0)
    return Skeleton(tuple(bones), parents, offsets, np.tile(rotations.IDENTITY, (len(bones), 1)))


def _bound(part: Part, index: int, body: Body, binding: Binding, similarity: Similarity) -> Part:
    nodes = body.surface.part_nodes[index]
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
    placed = rigging.similarity
    origin = Origin(model, turn_of(placed.rotation), placed.scale, placed.shift, own_rig=False)
    return replace(rigging, character=replace(rigging.character, origin=origin))
