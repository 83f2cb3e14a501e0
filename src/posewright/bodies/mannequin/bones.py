"""The standard figure's skeleton. Places are world metres; all are assumptions, near Posecode's reference body."""

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.character import Twist
from posewright.core.humanoid import PARENTS, SIDES
from posewright.core.skeleton import Skeleton

HEIGHT = 1.75
UPPER_ARM, FOREARM = 0.28, 0.26
ARM_ANGLE = 45.0  # Degrees out from hanging, as modelled.
# Degrees of inward roll at rest, which together turn the palms to the thighs. The upper arm rests between the rolls
# that it has overhead by way of the side and by way of the front, so that neither wrings the shoulder.
UPPER_ARM_ROLL, FOREARM_ROLL = -45.0, 135.0
MIRROR = np.array([-1.0, 1.0, 1.0])

SHOULDER = np.array([0.185, 1.42, 0.0])
ARM_TURN = rotations.about([0, 0, 1], np.radians(ARM_ANGLE))  # Raises the left arm from hanging.
HAND_TURN = rotations.multiply(ARM_TURN, rotations.about([0, -1, 0], np.radians(UPPER_ARM_ROLL + FOREARM_ROLL)))
ARM_AXIS = rotations.rotate(ARM_TURN, np.array([0.0, -1.0, 0.0]))
_CREASE_TURN = rotations.multiply(ARM_TURN, rotations.about([0, -1, 0], np.radians(UPPER_ARM_ROLL)))
ELBOW_FRONT = rotations.rotate(_CREASE_TURN, np.array([0.0, 0.0, 1.0]))  # The way that the left forearm bends.
WRIST = SHOULDER + (UPPER_ARM + FOREARM) * ARM_AXIS

# Three knuckles and the tip, in hand space: the left hand in the stance, in millimetres from its wrist.
# The palm faces +Z.
# fmt: off
_DIGITS_MM = {
    "thumb":  (( 18, -20, 3), ( 46,  -54, 3), ( 60,  -81, 4), ( 71, -104, 5)),
    "index":  (( 29, -93, 3), ( 31, -134, 6), ( 32, -158, 7), ( 32, -180, 8)),
    "middle": ((  9, -95, 3), ( 10, -139, 6), ( 10, -166, 7), ( 10, -189, 8)),
    "ring":   ((-10, -93, 3), (-11, -134, 6), (-11, -159, 7), (-11, -181, 8)),
    "pinky":  ((-28, -88, 4), (-30, -122, 7), (-31, -142, 8), (-31, -162, 9)),
}
# fmt: on
DIGITS = {finger: np.array(places) / 1000 for finger, places in _DIGITS_MM.items()}

# Each limb's roll is spread over its own bone, and leaf bones along it: (name, share of the roll, share of the length).
ROLLS = {
    "shoulder": (("shoulder", 0.0, 0.0), ("upper_arm_twist1", 0.5, 0.4), ("upper_arm_twist2", 1.0, 0.8)),
    "elbow": (
        ("elbow", 0.0, 0.0),
        ("forearm_twist1", 0.33, 0.3),
        ("forearm_twist2", 0.67, 0.6),
        ("forearm_twist3", 1.0, 0.9),
    ),
}
_PARENTS = PARENTS | {
    f"{name}_{side}": f"{top}_{side}" for side in SIDES for top, rolls in ROLLS.items() for name, _, _ in rolls[1:]
}
NAMES = tuple(_PARENTS)
BONE = {name: index for index, name in enumerate(NAMES)}
PARENT = np.array([-1 if parent is None else BONE[parent] for parent in _PARENTS.values()])
OPPOSITE = np.array([BONE[n.replace("left", "right") if "left" in n else n.replace("right", "left")] for n in NAMES])
TWISTS = tuple(
    Twist(BONE[f"{name}_{side}"], f"{top}_{side}", share)
    for side in SIDES
    for top, rolls in ROLLS.items()
    for name, share, _ in rolls
)


def from_hand(points: Floats) -> Floats:
    """Points (..., 3) in hand space, in the world."""
    return np.asarray(WRIST + points @ rotations.to_matrix(HAND_TURN).T)


def to_hand(points: Floats) -> Floats:
    return np.asarray((points - WRIST) @ rotations.to_matrix(HAND_TURN))


def _places() -> Floats:
    middle = {"pelvis": 0.985, "spine": 1.09, "chest": 1.25, "neck": 1.47, "head": 1.58}
    left = {
        "clavicle": np.array([0.025, 1.43, 0.02]),
        "wrist": WRIST,
        "hip": np.array([0.092, 0.925, 0.0]),
        "knee": np.array([0.092, 0.495, 0.013]),  # Ahead of the line, so that a straight leg has a way to bend.
        "ankle": np.array([0.092, 0.075, 0.0]),
        "toe": np.array([0.092, 0.02, 0.13]),
    }
    for top, start, length in (("shoulder", 0.0, UPPER_ARM), ("elbow", UPPER_ARM, FOREARM)):
        left |= {name: SHOULDER + (start + along * length) * ARM_AXIS for name, _, along in ROLLS[top]}
    for finger, knuckles in DIGITS.items():
        left |= {f"{finger}{number}": place for number, place in enumerate(from_hand(knuckles[:3]), 1)}
    places = {name: np.array([0.0, height, 0.0]) for name, height in middle.items()}
    for name, place in left.items():
        places[f"{name}_left"], places[f"{name}_right"] = place, place * MIRROR
    return np.array([places[name] for name in NAMES])


PLACES = _places()  # (bones, 3)


def skeleton(places: Floats) -> Skeleton:
    """The skeleton whose joints rest at `places` (bones, 3), with no rest rotations."""
    offsets = places - np.where(PARENT[:, None] < 0, 0.0, places[PARENT])
    return Skeleton(NAMES, PARENT.copy(), offsets, np.tile(rotations.IDENTITY, (len(NAMES), 1)))


def stance(arm_angle: float) -> Floats:
    """Local rotations (bones, 4) that lower arms resting `arm_angle` degrees out, and turn the palms forward."""
    turns = np.tile(rotations.IDENTITY, (len(NAMES), 1))
    for side, sign in zip(SIDES, (1, -1), strict=True):
        raised = rotations.about([0, 0, sign], np.radians(arm_angle))
        up_the_arm = rotations.rotate(raised, np.array([0.0, 1.0, 0.0]))
        rolled_out = rotations.about(up_the_arm, sign * np.radians(UPPER_ARM_ROLL))
        turns[BONE[f"shoulder_{side}"]] = rotations.multiply(rotations.inverse(raised), rolled_out)
        for name, share, _ in (*ROLLS["elbow"], ("wrist", 1.0, 1.0)):
            turns[BONE[f"{name}_{side}"]] = rotations.about(up_the_arm, sign * share * np.radians(FOREARM_ROLL))
    return turns
