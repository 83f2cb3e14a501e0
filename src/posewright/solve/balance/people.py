"""The balance stage for a person, whose muscles are taken to be strong enough."""

from functools import lru_cache

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.gestures import NO_GESTURES
from posewright.core.humanoid import FIRST_FINGER, INDEX, JOINTS, SIDES
from posewright.core.jumps import GRAVITY
from posewright.core.keyframes import KeyframeMotion, Phase
from posewright.core.props import Prop
from posewright.core.ranges import kind_of
from posewright.solve.balance.contacts import contacts_of
from posewright.solve.balance.mechanics import Plant
from posewright.solve.balance.solids import solids_of
from posewright.solve.balance.stage import balanced
from posewright.solve.body.body_model import BodyModel
from posewright.solve.environment import Environment
from posewright.solve.plan import leg_length

# Assumptions: the cost of a squared leg or radian of change. Arms and head keep to the chest, with what they hold.
_STIFFNESS = {"pelvis": 12, "spine": 20, "chest": 30, "hip": 0.7, "knee": 0.7, "ankle": 0.3, "toe": 0.3}
_ROOT = 2, 8, 2
_GYRATION = 0.1  # Legs: each segment's radius about its own centre
_FRICTION, _INSET = 0.8, 1.0
_NOTICED = 0.15  # A body that lacks less than this share of its weight, or as much moment, looks balanced.
_LEEWAY = 0.12  # Legs: a shift of weight. What needs much more is stylised, as a game's lunge is, and stays as written.


def balance_person(body: BodyModel, poses: Floats, intent: KeyframeMotion, props: tuple[Prop, ...]) -> Floats:
    """Poses (frames, CHANNELS) that are changed only about the frames that are unsupported.

    The first and the last stay, and so does any key pose that says more than where the feet are.
    """
    keys = np.cumsum([phase.frames for phase in intent.phases])
    kept = [0, keys[-1], *(key for key, phase in zip(keys, intent.phases, strict=True) if _is_placed(phase))]
    contacts = contacts_of(plant := _plant_of(body), poses, intent.fps, Environment(props, bounded=False))
    return balanced(plant, poses, intent.fps, contacts, np.array(kept))


def _is_placed(phase: Phase) -> bool:
    reaches = any(each.target != "floor" for each in phase.contacts)
    return bool(reaches or phase.expectations or phase.throws or phase.gestures != NO_GESTURES)


@lru_cache(maxsize=4)
def _plant_of(body: BodyModel) -> Plant:
    leg, joints = leg_length(body), [_STIFFNESS.get(kind_of(joint), np.inf) for joint in JOINTS]
    balls = np.stack([np.c_[body.capsules[end], body.capsules[f"{end}_radius"]] for end in ("start", "end")], axis=1)
    return Plant(
        body,
        solids_of(body.capsules["link"], list(balls), body.pairs),
        leg,
        GRAVITY * body.scale,
        body.masses[:FIRST_FINGER, None, None] * (_GYRATION * leg) ** 2 * np.eye(3),
        np.full(len(body.lower), np.inf),
        np.zeros((len(body.lower), 2)),
        np.r_[_ROOT, np.repeat(joints, 3)],
        body.lower,
        body.upper,
        tuple(INDEX[f"ankle_{side}"] for side in SIDES),
        np.zeros((0, len(body.lower))),
        _FRICTION,
        _INSET,
        _NOTICED,
        _LEEWAY * leg,
    )
