"""The ranges of a robot's legs, as a person's joint limits. A motion that is planned within them fits its hinges."""

from functools import lru_cache

import numpy as np

from posewright.core import rotations
from posewright.core.character import Character
from posewright.core.hinges import hinge_angles
from posewright.core.humanoid import SIDES
from posewright.core.joint_limits import LIMITABLE, JointLimit, Limits
from posewright.core.ranges import axis_of, kind_of


def hinges_about(character: Character, joint: str, axis: int) -> list[tuple[int, float, float]]:
    """The hinges that turn a joint about one of its Euler axes: each with its sign, and its angle in the stance.

    A forearm's roll is among a robot's wrist hinges, and its back and neck each have one set.
    """
    robot, skeleton = character.robot, character.skeleton
    assert robot is not None
    if (kind_of(joint), axis) == ("elbow", 1):
        joint = joint.replace("elbow", "wrist")
    hinges = np.array(robot.joints.get({"spine": "chest", "neck": "head"}.get(joint, joint), ()), int) - 1
    along = rotations.rotate(skeleton.world(None, character.stance)[1][hinges + 1], robot.axes[hinges])[:, axis]
    found = zip(hinges.tolist(), along.tolist(), hinge_angles(skeleton, robot, character.stance)[hinges], strict=True)
    return [(hinge, np.sign(share), angle) for hinge, share, angle in found if abs(share) > np.sqrt(0.5)]


@lru_cache(maxsize=8)
def limits_of_robot(character: Character) -> Limits:
    """Those that are tighter than a person's usual ranges. Any other character has none."""
    if character.robot is None:
        return ()
    found = []
    for joint in (f"{kind}_{side}" for kind in ("hip", "knee", "ankle") for side in SIDES):
        for action, usual in LIMITABLE[kind_of(joint)].items():
            axis, sign = axis_of(joint, action)
            for hinge, way, angle in hinges_about(character, joint, axis)[:1]:
                if (most := float(np.degrees(sign * way * (character.robot.limits[hinge] - angle)).max())) < usual:
                    found.append(JointLimit(joint, action, round(max(most, 0), 1)))
    return tuple(found)
