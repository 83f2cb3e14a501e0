"""The turns that take any mapped skeleton from its rest pose to humanoid space's reference stance.

The work is done on world turns from rest, so the bones' own axes do not matter. The trunk, head and clavicles stay as
the artist made them. The skeleton must stand about upright, Y up, facing +Z.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.character import Twist
from posewright.core.humanoid import FINGERS, SIDES
from posewright.core.part import Part
from posewright.core.skeleton import Skeleton
from posewright.rig.skeleton.bone_tree import below, skin_of
from posewright.rig.skeleton.raised_heel import raised_heels
from posewright.rig.skeleton.twists import twists_of

__all__ = ["stance_of", "twists_of"]

_X, _UP, _FORWARD = np.eye(3)

# All of these are assumptions.
KNEE_LEAD = 0.015  # Of the leg's length: a knee just ahead of the line has one way to bend.
_TELLING_BEND = np.radians([15, 30])  # From a bend that may be the artist's whim to one that shows the hinge
_FOREARM_ROLL = np.radians([-20, 180])  # Inwards from palm forward: what a forearm can do without the upper arm
_FLAT_HAND = 0.75  # Thickness over width, under which a hand's skin shows its palm
_BENT_WRIST = np.radians(25)  # A hand's skin that is this far off the forearm's line is straightened.
_SPLAYED = np.radians(15)  # Legs so far apart are a capture file's zero pose, whose feet tilt with them.
_LEFT_THUMB = np.array([[0.64, -0.77, 0.0], [0.46, -0.89, 0.03], [0.43, -0.9, 0.04]])  # As `core.hands` expects


@dataclass(frozen=True, eq=False)
class _Rest:
    skeleton: Skeleton
    places: Floats  # (bones, 3), world
    bones: Mapping[str, int]
    parts: Sequence[Part]

    def at(self, joint: str) -> Floats:
        return np.asarray(self.places[self.bones[joint]])

    def skin(self, joint: str) -> Floats:
        """The vertices (n, 3) that a joint and all below it carry, measured from the joint."""
        return np.asarray(skin_of(self.parts, below(self.skeleton, self.bones[joint])) - self.at(joint))


def stance_of(skeleton: Skeleton, bones: Mapping[str, int], parts: Sequence[Part] = ()) -> Floats:
    """Local rotations (bones, 4) of the reference stance. `parts` show the palms and feet where bones do not."""
    places, facings = skeleton.world()
    rest, twists = _Rest(skeleton, places, bones, parts), twists_of(skeleton, bones, parts)
    turns: dict[int, Floats] = {}
    for side in SIDES:
        turns |= _arm(rest, side, twists) | _leg(rest, side)
    for ankle, pitch in raised_heels(skeleton, bones, parts).items():
        if ankle in turns:
            turns[ankle] = _then(turns[ankle], rotations.about(_X, -pitch))
    for bone, parent in enumerate(skeleton.parents):
        turns.setdefault(bone, turns.get(parent, rotations.IDENTITY))
    world = rotations.multiply(np.array([turns[bone] for bone in range(len(places))]), facings)
    above = np.where(skeleton.parents[:, None] < 0, rotations.IDENTITY, world[skeleton.parents])
    return rotations.multiply(rotations.inverse(above), world)


def _arm(rest: _Rest, side: str, twists: Sequence[Twist]) -> dict[int, Floats]:
    shoulder, elbow, wrist = (f"{joint}_{side}" for joint in ("shoulder", "elbow", "wrist"))
    outward = _X if side == "left" else -_X
    unroll = _UP * outward[0]  # Turning about this brings an inward palm to the front.
    upper_arm, forearm = _unit(rest.at(elbow) - rest.at(shoulder)), _unit(rest.at(wrist) - rest.at(elbow))
    lowered = _swing(upper_arm, -_UP)
    bent = rotations.rotate(lowered, forearm)
    straightened = _then(lowered, _swing(bent, -_UP))

    along = _hand_direction(rest, side, forearm)
    hanging = _then(straightened, _swing(rotations.rotate(straightened, along), -_UP))
    roll = _palm_roll(rest, side, hanging, outward)
    # A straight arm hides its hinge. It is taken to bend forward, unless the forearm could not roll that far.
    guessed = roll - float(np.clip(roll, *_FOREARM_ROLL))
    shown = math.atan2(-bent @ outward, bent @ _FORWARD)
    upper_roll = _blend(guessed, shown, _angle(upper_arm, forearm))
    lower_roll = _wrap(roll - upper_roll, np.pi / 2)

    hand = _then(hanging, rotations.about(unroll, roll))
    turns = {rest.bones[shoulder]: _then(lowered, rotations.about(unroll, upper_roll)), rest.bones[wrist]: hand}
    shares = {twist.bone: twist.share for twist in twists if twist.joint == elbow}
    # The solver measures roll from the forearm's own bone, so that bone takes none of it here, or all.
    spread = shares[rest.bones[elbow]] == 0
    for bone, share in shares.items():
        turns[bone] = _then(straightened, rotations.about(unroll, upper_roll + lower_roll * (share if spread else 1)))
    for finger in FINGERS:
        turns |= _finger(rest, finger, side, hand)
    return turns


def _knuckles(rest: _Rest, side: str) -> list[Floats]:
    return [rest.at(joint) for finger in FINGERS[1:] if (joint := f"{finger}1_{side}") in rest.bones]


def _hand_direction(rest: _Rest, side: str, forearm: Floats) -> Floats:
    knuckles = _knuckles(rest, side)
    if len(knuckles) >= 3:
        return _unit(np.mean(knuckles, axis=0) - rest.at(f"wrist_{side}"), forearm)
    skin = rest.skin(f"wrist_{side}")
    middle = _unit(skin.mean(axis=0), forearm) if len(skin) else forearm
    return middle if _BENT_WRIST < _angle(middle, forearm) < np.pi / 2 else forearm


def _palm_roll(rest: _Rest, side: str, hanging: Floats, outward: Floats) -> float:
    """Radians by which a hand, turned by `hanging` to point down, is rolled inwards from palm forward."""

    def roll_of(thumbward: Floats) -> float:
        return _wrap(math.atan2(thumbward @ _FORWARD, thumbward @ outward), np.pi / 2)

    knuckles, thumb = _knuckles(rest, side), _thumb(rest, side)
    if len(knuckles) >= 2 and np.any(knuckles[0] != knuckles[-1]):
        return roll_of(rotations.rotate(hanging, knuckles[0] - knuckles[-1]))
    roll = np.pi / 2 if thumb is None else roll_of(rotations.rotate(hanging, thumb))
    skin = rotations.rotate(hanging, rest.skin(f"wrist_{side}"))
    if len(skin) > 3:
        spreads, axes = np.linalg.eigh(np.cov(skin[:, [0, 2]].T))
        if spreads[0] < _FLAT_HAND**2 * spreads[1]:
            wide = roll_of(np.array([axes[0, 1], 0, axes[1, 1]]))
            return float(roll + _wrap(2 * (wide - roll)) / 2)  # Of the palm's two edges, the nearer is the thumb's.
    return roll


def _thumb(rest: _Rest, side: str) -> Floats | None:
    """From the wrist to the thumb's first bone that is away from it."""
    joints = (f"thumb{knuckle}_{side}" for knuckle in (1, 2, 3))
    reaches = (rest.at(joint) - rest.at(f"wrist_{side}") for joint in joints if joint in rest.bones)
    return next((reach for reach in reaches if np.linalg.norm(reach) > 1e-6), None)


def _finger(rest: _Rest, finger: str, side: str, hand: Floats) -> dict[int, Floats]:
    chain = [rest.bones[joint] for knuckle in (1, 2, 3) if (joint := f"{finger}{knuckle}_{side}") in rest.bones]
    tips = np.flatnonzero(rest.skeleton.parents == chain[-1])[:1].tolist() if chain else []
    aims = _LEFT_THUMB * [1 if side == "left" else -1, 1, 1] if finger == "thumb" else [-_UP] * 3
    turns, turn = {}, hand
    for bone, after, aim in zip(chain, chain[1:] + tips, aims, strict=False):
        pointing = rotations.rotate(turn, rest.places[after] - rest.places[bone])
        turns[bone] = turn = _then(turn, _swing(_unit(pointing, aim), _unit(aim)))
    return turns


def _leg(rest: _Rest, side: str) -> dict[int, Floats]:
    hip, knee, ankle, toe = (f"{joint}_{side}" for joint in ("hip", "knee", "ankle", "toe"))
    if not below(rest.skeleton, rest.bones[knee])[rest.bones[ankle]]:
        return {}  # A foot that hangs from the root, for IK, would be left behind by any turn of its leg.
    thigh, shin = rest.at(knee) - rest.at(hip), rest.at(ankle) - rest.at(knee)
    line = _unit(thigh + shin)
    splay = np.arctan2(line[0], -line[1])
    foot = rotations.about(_FORWARD, -splay if not rest.parts and abs(splay) > _SPLAYED else 0.0)
    ahead = rest.at(toe) - rest.at(ankle) if toe in rest.bones else rest.skin(ankle).sum(axis=0)
    ahead = rotations.rotate(foot, _unit(ahead, _FORWARD))
    heading = np.arctan2(ahead[0], ahead[2]) if np.hypot(ahead[0], ahead[2]) > 0.3 else 0.0

    lowered = _swing(_unit(thigh), -_UP)
    bent = rotations.rotate(lowered, _unit(shin))
    facing = _blend(heading, np.arctan2(-bent[0], -bent[2]), _angle(_unit(thigh), _unit(shin)))
    lengths = np.linalg.norm([thigh, shin], axis=1)
    thigh_lean, shin_lean = np.arcsin(np.minimum(KNEE_LEAD * lengths.sum() / np.maximum(lengths, 1e-9), 0.2))
    squared = rotations.about(_UP, -facing)
    return {
        rest.bones[hip]: _then(lowered, squared, rotations.about(_X, -thigh_lean)),
        rest.bones[knee]: _then(lowered, _swing(bent, -_UP), squared, rotations.about(_X, shin_lean)),
        rest.bones[ankle]: _then(foot, rotations.about(_UP, -heading)),
    }


def _blend(guessed: float, shown: float, bend: float) -> float:
    """An angle that trusts what a limb's bend shows as far as the limb is bent."""
    return float(guessed + np.interp(bend, _TELLING_BEND, [0, 1]) * _wrap(shown - guessed))


def _wrap(radians: float, middle: float = 0.0) -> float:
    return float((radians - middle + np.pi) % (2 * np.pi) - np.pi + middle)


def _then(first: Floats, *later: Floats) -> Floats:
    for turn in later:
        first = rotations.multiply(turn, first)
    return first


def _swing(start: Floats, end: Floats) -> Floats:
    """The least turn from one unit vector to another. Opposites, such as an arm overhead, turn about Z."""
    return _unit(np.append(np.cross(start, end), 1 + start @ end), np.array([0.0, 0.0, 1.0, 0.0]))


def _angle(a: Floats, b: Floats) -> float:
    return float(np.arccos(np.clip(a @ b, -1, 1)))


def _unit(vector: Floats, otherwise: Floats = -_UP) -> Floats:
    length = np.linalg.norm(vector)
    return np.asarray(vector / length) if length > 1e-9 else otherwise
