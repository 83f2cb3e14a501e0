"""Equipment that goes with a robot's hands, when its motion is changed after the equipment was placed."""

from dataclasses import replace

import numpy as np

from posewright.core import rotations
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.humanoid import SIDES
from posewright.core.signals import nearness
from posewright.core.vectors import unit
from posewright.solve.robots.robot_model import ends_of

_TAKING_SECONDS = 0.3  # An assumption: what was at rest takes this long to join a hand that is not where it was.


def carried_along(character: Character, before: Clip, after: Clip) -> Clip:
    """`after`, with the items of `before`, which has as many frames."""
    if not before.items:
        return after
    hands = [ends_of(character)[f"wrist_{side}"] for side in SIDES]
    (were, faced), (are, face) = (
        [each[:, hands] for each in clip.skeleton.world(clip.offsets, clip.rotations)] for clip in (before, after)
    )
    turns, items = rotations.multiply(face, rotations.inverse(faced)), []
    turns *= np.copysign(1, turns[..., 3:])
    for item in before.items:
        resting = ~item.held & item.scales.all(axis=1)
        shares = item.holders * (1 - nearness(resting, _TAKING_SECONDS * after.fps))[:, None]
        shares = (shares / np.maximum(item.holders.sum(axis=1, keepdims=True), 1))[..., None]
        shifts = are + rotations.rotate(turns, item.places[:, None] - were) - item.places[:, None]
        turn = unit(rotations.IDENTITY + (shares * (turns - rotations.IDENTITY)).sum(axis=1))
        places = item.places + (shares * shifts).sum(axis=1)
        items.append(replace(item, places=places, turns=rotations.multiply(turn, item.turns)))
    return replace(after, items=tuple(items))
