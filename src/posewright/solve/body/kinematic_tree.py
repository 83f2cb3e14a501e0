"""Trees of hinges, and a character's: one link for each humanoid joint, each with three Euler hinges."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats, Ints
from posewright.core.character import Character
from posewright.core.humanoid import FIRST_FINGER, INDEX, JOINTS, PARENTS, euler_order
from posewright.core.robot_limits import hinges_about
from posewright.core.vectors import unit
from posewright.solve.kernels.kinematics import BONE, HINGE, LINK, PLACEMENT, ROLL, place_poses
from posewright.solve.kernels.records import Records

CHANNELS = 3 + 3 * len(JOINTS)
X, Y, Z = range(3)
USUAL_FLEXION = math.radians(70)  # An arm raised this far forward has a middling roll at the shoulder.


def channel(joint: str, axis: int) -> int:
    """Where a joint's angle is in a pose, which starts with the root's position."""
    return 3 + 3 * INDEX[joint] + axis


PITCH, HEADING = channel("pelvis", X), channel("pelvis", Y)


@dataclass(frozen=True, eq=False)
class KinematicTree:
    stance: Floats  # (links, 3), world metres, with every angle at zero
    links: Records
    hinges: Records
    rolls: Records
    bones: Records

    def place(self, poses: Floats, links: int | None = None) -> Floats:
        """Placements (frames, links and rolls, PLACEMENT) of poses (frames, channels), up to the link `links`."""
        placed = np.empty((len(poses), len(self.links) + len(self.rolls), PLACEMENT))
        place_poses(self.links, self.hinges, self.rolls, poses, np.arange(links or len(self.links)), placed)
        return placed

    def track(self, poses: Floats, link: int) -> Floats:
        """One link's placements (frames, PLACEMENT), at a fraction of the cost of all."""
        placed = np.empty((len(poses), link + 1, PLACEMENT))
        place_poses(self.links, self.hinges, self.rolls[:0], poses, self.chains[link], placed)
        return placed[:, link].copy()

    def path(self, poses: Floats, link: int, point: Floats) -> Floats:
        """Where a point (3,) in a link's space is in the world: (frames, 3), metres."""
        placed = self.track(poses, link)
        return np.asarray(placed[:, :3] + placed[:, 7:].reshape(-1, 3, 3) @ point)

    @cached_property
    def chains(self) -> list[Ints]:
        """For each link, the links from the root down to it."""
        chains: list[list[int]] = []
        for link, parent in enumerate(self.links["parent"].tolist()):
            chains.append([*(chains[parent] if parent >= 0 else []), link])
        return [np.array(chain) for chain in chains]


def tree_of_hinges(parents: Ints, stance: Floats, axes: Sequence[Floats]) -> KinematicTree:
    """Any tree. A pose's channels are the root's position, and then the hinges in the order of `axes`.

    parents: (links,), each before its children; the first is the root, with -1. stance: (links, 3), their origins.
    axes: for each link (hinges, 3), outermost first, in the stance. A fixed link has none.
    """
    if parents[0] != -1 or not all(0 <= parent < link for link, parent in enumerate(parents[1:], 1)):
        raise ValueError("the first link must be the only root, and each link must come after its parent")
    ends = np.cumsum([0, *map(len, axes)])
    links, hinges = np.zeros(len(parents), LINK), np.zeros(ends[-1], HINGE)
    links["parent"] = links["facing"] = parents
    links["offset"], links["first"], links["end"] = stance - stance[np.maximum(parents, 0)], ends[:-1], ends[1:]
    hinges["channel"], hinges["axis"], hinges["unknown"] = 3 + np.arange(ends[-1]), unit(np.concatenate(axes)), -1
    return KinematicTree(stance, links, hinges, np.zeros(0, ROLL), np.zeros(0, BONE))


@lru_cache(maxsize=16)
def kinematic_tree_of(character: Character) -> KinematicTree:
    skeleton = character.skeleton
    places, facings = skeleton.world(turns=character.stance)
    to_rest = rotations.multiply(skeleton.world()[1], rotations.inverse(facings))
    stance = _joint_places(character, places)

    drivers = {character.bones[joint]: INDEX[joint] for joint in JOINTS if joint in character.bones}
    if character.robot is not None:  # A part without a hinge, such as a head, goes with the bone above it.
        drivers = {bone: link for bone, link in drivers.items() if bone <= len(character.robot.names)}
        drivers[character.bones["chest"]] = INDEX["chest"]  # Without a waist, the whole trunk leans for it.
        for hip in ("hip_left", "hip_right"):  # A hip's hinges seldom meet. It turns most about this one.
            for hinge, _, _ in hinges_about(character, hip, X)[:1]:
                stance[INDEX[hip], 1:] = places[hinge + 1, 1:]
                drivers[hinge + 1] = INDEX[hip]
    drivers |= {twist.bone: len(JOINTS) + index for index, twist in enumerate(character.twists)}
    drivers |= _adopted(character, drivers, stance, places)
    origins = np.concatenate([stance, stance[[INDEX[twist.joint] for twist in character.twists]], np.zeros((1, 3))])
    bones = np.zeros(len(skeleton.names), BONE)
    for bone, parent in enumerate(skeleton.parents):
        driver = drivers.setdefault(bone, drivers.get(parent, -1))
        bones[bone] = (parent, driver, places[bone] - origins[driver], facings[bone])
    return replace(_humanoid_tree(stance), rolls=_rolls(character, stance, to_rest), bones=bones)


def _adopted(character: Character, drivers: dict[int, int], stance: Floats, places: Floats) -> dict[int, int]:
    """Drivers for skinned bones that hang from no mapped bone, which would otherwise hold their skin back."""
    parents = character.skeleton.parents
    skinned = {bone for part in character.surface for bone in np.unique(part.bones[part.weights > 0]).tolist()}
    above_pelvis, bone = set(), character.bones["pelvis"]
    while (bone := parents[bone]) >= 0:
        above_pelvis.add(bone)
    driven, adopted = set(drivers), {}
    for bone, parent in enumerate(parents):
        if parent in driven and parent not in above_pelvis:
            driven.add(bone)
        elif bone in skinned and bone not in driven:
            nearest = np.linalg.norm(stance[:FIRST_FINGER] - places[bone], axis=1).argmin()
            adopted[bone] = 0 if bone in above_pelvis else int(nearest)
            driven.add(bone)
    return adopted


def _joint_places(character: Character, places: Floats) -> Floats:
    stance = np.zeros((len(JOINTS), 3))
    for index, (joint, parent) in enumerate(PARENTS.items()):
        if joint in character.bones:
            stance[index] = places[character.bones[joint]]
        elif joint.startswith("clavicle"):  # At the shoulder, where it moves nothing.
            stance[index] = places[character.bones[joint.replace("clavicle", "shoulder")]]
        elif joint.startswith("toe"):
            stance[index] = _sole_front(character, joint.replace("toe", "ankle"))
        else:
            stance[index] = stance[INDEX[str(parent)]]
    return stance


def _sole_front(character: Character, ankle: str) -> Floats:
    """The edge over which a foot without toes rolls, in the stance."""
    skeleton = character.skeleton
    in_foot = np.arange(len(skeleton.names)) == character.bones[ankle]
    for bone, parent in enumerate(skeleton.parents):
        in_foot[bone] |= parent >= 0 and in_foot[parent]
    matrices = skeleton.skinning_matrices(skeleton.offsets, character.stance)
    foot = np.concatenate(
        [part.posed(matrices)[(in_foot[part.bones] * part.weights).sum(1) > 0.5] for part in character.surface]
    )
    if not len(foot):
        return np.asarray(skeleton.world(turns=character.stance)[0][character.bones[ankle]])
    sole = foot[foot[:, Y] <= foot[:, Y].min() + 0.03 * np.ptp(foot[:, Z])]
    return np.array([sole[:, X].mean(), sole[:, Y].min(), sole[:, Z].max()])


def _humanoid_tree(stance: Floats) -> KinematicTree:
    orders = np.array([list(map("XYZ".index, euler_order(joint))) for joint in JOINTS])
    parents = np.array([-1 if parent is None else INDEX[parent] for parent in PARENTS.values()])
    tree = tree_of_hinges(parents, stance, list(np.eye(3)[orders]))
    tree.hinges["channel"] = (3 + 3 * np.arange(len(JOINTS))[:, None] + orders).ravel()
    tree.links["facing"][[INDEX["shoulder_left"], INDEX["shoulder_right"]]] = INDEX["chest"]
    return tree


def _rolls(character: Character, stance: Floats, to_rest: Floats) -> Records:
    """to_rest: (bones, 4), each bone's world turn from the stance to the skin's rest pose."""
    rolls = np.zeros(len(character.twists), ROLL)
    for index, twist in enumerate(character.twists):
        kind, side = twist.joint.split("_")
        end = f"{'wrist' if kind == 'elbow' else 'elbow'}_{side}"
        axis = unit(stance[INDEX[end]] - stance[INDEX[twist.joint]])
        above = character.bones.get(str(PARENTS[twist.joint]), character.bones["chest"])
        at_rest = rotations.multiply(rotations.inverse(to_rest[above]), to_rest[character.bones[twist.joint]])
        if kind == "elbow":
            axis = -axis  # Upwards, as the channel's own axis is.
            unswing, own, usual = rotations.IDENTITY, channel(twist.joint, Y), 0.0
        else:
            middle = unit(rotations.rotate(at_rest, axis) + np.array([0.9 if side == "left" else -0.9, 0, 0.45]))
            unswing, own = unit(np.append(np.cross(middle, axis), 1 + middle @ axis)), -1
            usual = _roll(rotations.multiply(unswing, rotations.about([1, 0, 0], -USUAL_FLEXION)), axis)
        rest = math.remainder(_roll(rotations.multiply(unswing, at_rest), axis) - usual, math.tau)
        unroll = rotations.about(axis, -usual)
        rolls[index] = (INDEX[twist.joint], own, channel(end, Y), twist.share, rest, axis, unswing, unroll)
    return rolls


def _roll(rotation: Floats, axis: Floats) -> float:
    return 2 * math.atan2(rotation[:3] @ axis, rotation[3])
