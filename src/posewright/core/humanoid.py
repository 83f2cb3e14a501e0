"""Humanoid space: the joints that every character is driven through.

Poses are rotations from one reference stance: upright, arms down, palms forward, fingers straight, soles flat,
facing +Z, left at +X, Y up, metres. Each joint has three Euler angles about the stance's axes, in radians, composed
in the order that `euler_order` gives. A shoulder's angles are measured from the chest, so the clavicle moves the arm
without turning it.
"""

SIDES = ("left", "right")
FINGERS = ("thumb", "index", "middle", "ring", "pinky")


def _parents() -> dict[str, str | None]:
    parents: dict[str, str | None] = {"pelvis": None}

    def chain(root: str, *joints: str) -> None:
        parents.update(zip(joints, (root, *joints), strict=False))

    chain("pelvis", "spine", "chest", "neck", "head")
    for side in SIDES:
        chain("chest", *(f"{joint}_{side}" for joint in ("clavicle", "shoulder", "elbow", "wrist")))
        chain("pelvis", *(f"{joint}_{side}" for joint in ("hip", "knee", "ankle", "toe")))
    for side in SIDES:
        for finger in FINGERS:
            chain(f"wrist_{side}", *(f"{finger}{knuckle}_{side}" for knuckle in (1, 2, 3)))
    return parents


PARENTS = _parents()
JOINTS = tuple(PARENTS)  # Parents come first, and fingers last.
INDEX = {joint: index for index, joint in enumerate(JOINTS)}
FIRST_FINGER = INDEX["thumb1_left"]


def euler_order(joint: str) -> str:
    """The axes of a joint's angles, outermost first: "XYZ" is Rx·Ry·Rz."""
    if joint == "pelvis":
        return "YZX"  # Heading, lean, pitch: lying down is then no gimbal lock.
    return "YXZ" if joint.startswith("wrist") else "XYZ"  # A wrist's twist continues the forearm's.
