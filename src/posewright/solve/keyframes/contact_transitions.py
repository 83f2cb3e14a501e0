"""Where the weight passes to other supports, add a key at which the old and the new both hold.

The hands take the bar before the feet leave the floor; the feet are set before the hips rise into a bridge.
"""

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from posewright.core.keyframes import Phase
from posewright.solve.body.joints import LIMB_CHANNELS, LIMBS, SOLVED, STIFFNESS, TRUNK_CHANNELS
from posewright.solve.body.kinematic_tree import PITCH, X, Y, Z
from posewright.solve.ik.solver import IKSolver
from posewright.solve.keyframes.draft import ARMS, Key
from posewright.solve.keyframes.schedule import hands_over
from posewright.solve.keyframes.supports import Support, as_tasks, key_task, margins_for

MET = 0.02  # Metres for the standard body. Supports that cannot hold together this nearly are not made to.
ROLL = 0.08  # How far from its place a rolling part may be then
ARM_AND_THUMB = 3 * (4 + 3)  # Channels. The thumb is tucked beforehand, or it would sweep through the rod.
FEWEST_FRAMES = 8
STILL_ROOT = 30.0


def with_handovers(ik: IKSolver, keys: list[Key], phases: list[Phase]) -> tuple[list[Key], list[Phase]]:
    all_keys, all_phases = keys[:1], []
    for after, phase in zip(keys[1:], phases, strict=True):
        before = all_keys[-1]
        both = None
        if phase.frames >= FEWEST_FRAMES and not phase.jump and hands_over(before, after):
            both = (
                _both(ik, before, after, "in place")
                or _both(ik, before, after, "near")
                or _both(ik, before, after, "anywhere")
            )
        elif phase.frames >= 3 * FEWEST_FRAMES and _walks_on_its_arms(before, after):
            both = _both(ik, before, after, "in place", first_leg="leg_left")
            if both is None and hands_over(*(_without_arms(key) for key in (before, after))):
                both = _both(ik, before, after, "anywhere")
        if both is None:
            all_keys.append(after)
            all_phases.append(phase)
            continue
        first, second = (_effort(key, both) for key in (before, after))
        frames = round(phase.frames * min(max(first / (first + second), 0.25), 0.75))
        staying = {
            name: replace(each, stays=each.style == "roll" or each.place is both.supports[name].place)
            for name, each in after.supports.items()
            if name in both.supports and each.style == both.supports[name].style
        }
        all_keys += [both, replace(after, supports=after.supports | staying)]
        all_phases += [replace(phase, frames=frames, timing="flow"), replace(phase, frames=phase.frames - frames)]
    return all_keys, all_phases


def _walks_on_its_arms(before: Key, after: Key) -> bool:
    """Whether both legs change their supports while only the arms keep theirs. They then go one at a time."""
    held = {name for name, each in after.supports.items() if each.stays and each.bears_weight}
    legs = [
        {each.effector.limb for each in key.supports.values()} >= {"leg_left", "leg_right"} for key in (before, after)
    ]
    return bool(held) and held <= set(ARMS) and all(legs)


def _without_arms(key: Key) -> Key:
    return replace(key, supports={name: each for name, each in key.supports.items() if name not in ARMS})


def _effort(key: Key, both: Key) -> float:
    """A measure of the time needed between a key and the handover. Taking or leaving a grip is fiddly."""
    regrips = any(each.style == "grip" and name not in key.supports for name, each in both.supports.items())
    return math.sqrt(np.abs(key.pose - both.pose)[SOLVED].max() + 0.01 + 1.5 * regrips)


def _both(
    ik: IKSolver, before: Key, after: Key, feet: Literal["in place", "near", "anywhere"], first_leg: str = ""
) -> Key | None:
    """feet: where they land. Unless that is where they will stay, they then step on.

    first_leg: only this one has landed, and the other has yet to leave.
    """
    body = ik.body
    landing = {name: replace(each) for name, each in after.supports.items() if each.bears_weight}
    for name, support in landing.items():
        if feet != "in place" and support.style == "sole" and name not in before.supports:
            support.place, support.loose = (support.place, True) if feet == "near" else (None, False)
    leaving = {name: replace(each, stays=True) for name, each in before.supports.items() if each.bears_weight}
    if first_leg:
        landing = {name: each for name, each in landing.items() if name in ARMS or each.effector.limb == first_leg}
        leaving = {name: each for name, each in leaving.items() if each.effector.limb != first_leg}
    supports = leaving | landing
    if "chest" in supports and "pelvis" in supports:  # Lying flat, the chest is wherever the pelvis puts it.
        supports["chest"].place = None

    # Limbs that land are as they will be, and those that leave as they were. The trunk goes with what bears it.
    reference = (before.pose + after.pose) / 2
    sitting_down = "pelvis" in landing and "pelvis" not in leaving
    bearer = after if sitting_down else before
    if not first_leg or before.posture.roll != after.posture.roll:
        reference[TRUNK_CHANNELS] = bearer.pose[TRUNK_CHANNELS]
    for limb in LIMBS:
        for key, own in ((before, leaving), (after, landing))[:: 1 if feet == "in place" else -1]:
            if any(each.effector.limb == limb for each in own.values()):
                reference[LIMB_CHANNELS[limb]] = key.pose[LIMB_CHANNELS[limb]]
    for name, support in supports.items():
        if support.style == "grip":  # Fingers close once the hand is there, and open before it leaves.
            fingers = LIMB_CHANNELS[str(support.effector.limb)][ARM_AND_THUMB:]
            reference[fingers] = (after if name in leaving else before).pose[fingers]
    stiffness = STIFFNESS.copy()
    stiffness[TRUNK_CHANNELS] *= 4
    stiffness[[X, Y, Z, PITCH]] = 1 if first_leg else (STILL_ROOT, STILL_ROOT, STILL_ROOT, stiffness[PITCH])

    tasks = as_tasks([key_task(body, each if first_leg else _unplaced(each)) for each in supports.values()])
    margins = margins_for(body, list(supports.values()))
    pose = ik.key(reference, reference, stiffness, tasks, margins)
    placed = body.place(pose)
    for support in supports.values():
        astray = support.shortfall(body, placed) - ROLL * body.scale * (support.style == "roll")
        if max(astray, _unplaced(support).shortfall(body, placed)) > MET * body.scale:
            return None
    for support in supports.values():
        place = None if support.loose else support.place
        support.record(placed)
        if support.style != "roll" and place is not None:
            support.place = place
    carried = tuple(grasp for grasp in before.grasps if grasp in after.grasps)
    return Key(pose, placed, supports, margins, before.low or after.low, bearer.posture, grasps=carried)


def _unplaced(support: Support) -> Support:
    """A part that rolls may be anywhere along its roll. Any other keeps its place and its bearing."""
    return replace(support, loose=True) if support.style == "roll" else replace(support, stays=True)
