"""A cycle of the whole body, as one Fourier series for each joint angle."""

from collections.abc import Mapping
from dataclasses import dataclass

from posewright.core.arrays import Floats
from posewright.core.humanoid import FIRST_FINGER, JOINTS
from posewright.core.ranges import kind_of

Channel = tuple[str, str]  # A joint, and the action that is positive: ("knee_left", "flex")

_TRUNK = ("flex", "twist-left", "abduct")
_LIMB = ("flex", "rotate-in", "abduct")
_OF_KIND = {
    "pelvis": ("hinge", "twist-left", "abduct"),
    **dict.fromkeys(("spine", "chest", "neck", "head"), _TRUNK),
    **dict.fromkeys(("elbow", "wrist"), ("flex", "pronate", "abduct")),
    **dict.fromkeys(("ankle", "toe"), ("dorsiflex", "rotate-in", "abduct")),
}
ACTIONS = {joint: _OF_KIND.get(kind_of(joint), _LIMB) for joint in JOINTS[:FIRST_FINGER]}  # About X, Y and Z


@dataclass(frozen=True, eq=False)
class Gait:
    """Phase 0 is when the left foot comes down. The right foot comes down half a cycle later.

    A right joint without curves of its own is the mirror image of the left one, half a cycle behind. No stride is
    stored: it follows from the legs of the character that plays the gait.
    """

    name: str
    source: str  # Where the curves come from, in words
    seconds: float  # One cycle, for a body of standard size
    stance: float  # The share of the cycle for which each foot bears weight; 1 if neither is ever lifted
    direction: float  # Of travel, in degrees to the left of straight ahead
    curves: Mapping[Channel, Floats]  # Degrees, as `core.fourier` orders the terms
    authored: bool = False  # Set by eye, not fitted to measurements

    @property
    def travels(self) -> bool:
        return self.stance < 1
