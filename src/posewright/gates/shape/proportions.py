"""Limbs whose lengths no body has. It needs only the joints' places, so it serves a clip's skeleton too."""

from collections.abc import Iterator, Mapping

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.humanoid import SIDES
from posewright.core.report import Bound, Reading
from posewright.gates.geometry.mesh import marks

SIDES_DIFFER = Bound(8.0, "%", fails=15.0)
# Assumptions, wide enough for cartoons: the percentages at which a length fails, is noted, is noted and fails.
_RATIOS = {
    ("forearm", "upper arm"): (58, 65, 135, 150),
    ("shin", "thigh"): (58, 65, 135, 150),
    ("leg", "trunk"): (33, 40, 300, 400),
    ("arm", "trunk"): (40, 50, 180, 250),
}
_BONES = {
    "upper arm": ("shoulder", "elbow"),
    "forearm": ("elbow", "wrist"),
    "thigh": ("hip", "knee"),
    "shin": ("knee", "ankle"),
    "arm": ("shoulder", "elbow", "wrist"),
    "leg": ("hip", "knee", "ankle"),
}
ASSUMPTION = "a forearm or a shin is 58% to 150% of the bone above it, and the two sides are alike within 15%"


def proportions(places: Mapping[str, Floats], whose: str, advice: str, drawn: bool) -> Iterator[Reading]:
    """places: (3,) by joint, in any unit. whose: such as `the`. drawn: they are the character's own, at rest."""

    def chain(bone: str, side: str) -> Floats:
        if bone == "trunk":
            return np.array([(places["hip_left"] + places["hip_right"]) / 2, places["neck"]])
        return np.array([places[f"{joint}_{side}"] for joint in _BONES[bone]])

    def length(bone: str, side: str) -> float:
        return float(np.linalg.norm(np.diff(chain(bone, side), axis=0), axis=1).sum()) + 1e-9

    def reading(bone: str, side: str, amount: float, message: str, bound: Bound) -> Reading:
        shown = marks(chain(bone, side)) if drawn else ()
        return Reading(f"{side} {bone}", amount, None, None, message, advice, bound, marks=shown)

    for (bone, other), (least, low, high, most) in _RATIOS.items():
        shares = {side: 100 * length(bone, side) / length(other, side) for side in SIDES}
        side = max(SIDES, key=lambda side: max(low / shares[side], shares[side] / high))
        bound = Bound(low, "%", True, least) if shares[side] ** 2 < low * high else Bound(high, "%", fails=most)
        yield reading(bone, side, shares[side], f"{whose} {side} {bone} is {shares[side]:.0f}% of the {other}", bound)
    for bone in ("upper arm", "forearm", "thigh", "shin"):
        short, long = sorted(SIDES, key=lambda side: length(bone, side))
        more = 100 * (length(bone, long) / length(bone, short) - 1)
        yield reading(bone, long, more, f"{whose} {long} {bone} is {more:.0f}% longer than the {short}", SIDES_DIFFER)
