"""Solve the key poses in order, giving each support one place for as long as it holds."""

from dataclasses import replace

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.humanoid import INDEX, SIDES
from posewright.solve.body.joints import CLAVICLE_CHANNELS, LIMB_CHANNELS
from posewright.solve.body.kinematic_tree import HEADING, X, Z, channel
from posewright.solve.body.posing import share_with_clavicles
from posewright.solve.environment.props import FLOOR
from posewright.solve.equipment.grasps import Grasp
from posewright.solve.ik.solver import IKSolver
from posewright.solve.keyframes import balance, contact_inference, contact_placement, extremities, placement
from posewright.solve.keyframes.draft import SITTING_THIGH, TRUNK, Key, KeyDraft
from posewright.solve.keyframes.fitting import fit, short_supports, tolerance
from posewright.solve.keyframes.gestures import add_gestures
from posewright.solve.keyframes.supports import as_tasks, key_task, margins_for, size_of
from posewright.solve.keyframes.symmetry import unbuckle

STAGES = (0.2, 0.4, 0.6, 0.8, 1.0)
FROZEN = 1e7
STRETCHING = 25.0  # The weight of a target that is out of reach
_THIGHS = [INDEX[f"hip_{side}"] for side in SIDES]
_HIPS = [channel(f"hip_{side}", X) for side in SIDES]


def solve_key(ik: IKSolver, draft: KeyDraft) -> Key:
    previous = draft.previous
    placement.rest_on_floor(draft)
    if ik.layout.props:
        contact_placement.line_up(draft)
        contact_inference.on_props(draft)
    placement.give_up_far_targets(draft)
    extremities.prepare(draft)

    # First the shape alone, with every support free to slide; that shows which of them want to be elsewhere.
    if draft.low or ik.layout.props or (previous and not _stands_as_posed(draft) and not _feet_are_placed(draft)):
        _fit_shape(ik, draft)
    if _spread_trunk(draft):
        draft.show(draft.reference.copy())
        fit(ik, draft, blocked=False)
    _follow_with_clavicles(draft)
    contact_placement.line_up(draft)
    contact_placement.keep_clear_of_props(draft)
    contact_placement.choose_places(draft)
    draft.reference[[X, Z]] = draft.pose[[X, Z]]
    balance.shift_weight(draft)
    if draft.displaced:
        fit(ik, draft, blocked=False)
    shape = draft.pose.copy()
    fit(ik, draft)
    if contact_placement.correct_places(draft):
        fit(ik, draft)
    if previous and short_supports(draft):
        _approach(ik, draft, previous)
    while _drop_weakest_support(draft):
        draft.show(shape.copy())
        fit(ik, draft)
    if draft.reaching:
        _stretch(ik, draft)
    add_gestures(ik, draft)

    for support in draft.supports.values():
        support.record(draft.placed)
    margins = margins_for(draft.body, list(draft.supports.values()))
    if draft.pose[_HIPS].min() < -SITTING_THIGH:  # Flesh that has given here must not push back in the frames.
        margins[1, _THIGHS] += ik.depths(draft.pose[None], 0.0, 0.0)[0, _THIGHS]
    key = draft.pose, draft.placed, draft.supports, margins, draft.low, draft.posture, draft.request.pose
    return Key(*key, twist=draft.request.sway[0], grasps=draft.request.grasps, rests=draft.rests, spots=draft.spots)


def closing_key(ik: IKSolver, home: Key, previous: Key, heading: float, grasps: tuple[Grasp, ...]) -> Key:
    """The first key again, as the last."""
    pose = home.pose.copy()
    pose[HEADING] += heading
    turning = abs(pose[HEADING] - home.twist - previous.heading) > contact_placement.WIDEST_PIVOT
    pivots = sum(support.style == "sole" for support in previous.supports.values()) < 2 or not turning
    supports = {}
    for name, support in home.supports.items():
        earlier = previous.supports.get(name)
        stays = earlier is not None and support.continues(earlier)
        if earlier and stays and support.effector.kind not in TRUNK:
            apart = size_of(support.spot - earlier.spot)
            stays = bool(
                apart < 0.07 * ik.body.scale
                if "roll" in (support.style, earlier.style)
                else apart < (0.002 if support.style == "sole" else 0.005) and pivots
            )
        dragged = earlier is not None and earlier.slides and not stays  # It goes home as it came.
        supports[name] = replace(
            support, stays=stays, contact=earlier.contact if earlier and dragged else support.contact
        )
    return replace(home, pose=pose, supports=supports, closes=True, grasps=grasps)


def _stands_as_posed(draft: KeyDraft) -> bool:
    """Whether it is on flat feet that are on the floor already."""
    return all(
        each.style == "sole"
        and each.shortfall(draft.body, draft.placed) < 1e-3
        and draft.placed[each.effector.link, 11] > 0.9999
        for each in draft.supports.values()
    )


def _feet_are_placed(draft: KeyDraft) -> bool:
    """Whether it stands on two soles, and a line says where one of them goes."""
    soles = [each for each in draft.supports.values() if each.style == "sole" and not each.using]
    return len(soles) == 2 and any(each.contact and each.contact.at for each in soles)


def _fit_shape(ik: IKSolver, draft: KeyDraft) -> None:
    """Two locked feet keep the stance that is written. A leg that is too long would otherwise swing out, not bend."""
    feet = [each for each in draft.of_kind("foot") if each.rank == 2 and each.style == "sole" and not draft.low]
    for foot in feet if len(feet) == 2 else ():
        foot.place, foot.loose = foot.position(draft.placed), True
    fit(ik, draft, blocked=False)
    unbuckle(ik, draft)
    for foot in feet:
        foot.place, foot.loose = None, False


def _follow_with_clavicles(draft: KeyDraft) -> None:
    if draft.of_kind("hand", "elbow"):
        share_with_clavicles(draft.pose)
        draft.pose[CLAVICLE_CHANNELS] += draft.request.shrug
        draft.reference[CLAVICLE_CHANNELS] = draft.pose[CLAVICLE_CHANNELS]


def _spread_trunk(draft: KeyDraft) -> bool:
    """Where a belly or a nape keeps the hips or the shoulders off the floor, the whole trunk lies on it instead."""
    whole = draft.body.effectors["back"]
    for support in draft.of_kind("pelvis", "chest") if draft.posture.lies else ():
        if support.shortfall(draft.body, draft.placed) > 0.8 * tolerance(draft, support):
            touching = np.union1d(whole.touching, support.effector.touching)
            support.effector = replace(support.effector, region=whole.region, touching=touching)
            return True
    return False


def _approach(ik: IKSolver, draft: KeyDraft, previous: Key) -> None:
    """Come at the pose from the key before, in stages. A limb that is posed through the floor then stays above it."""
    body, direct, short = draft.body, draft.pose, len(short_supports(draft))
    staying = [each for each in draft.supports.values() if each.stays]
    pose = previous.pose
    for share in STAGES:
        supports = list(draft.supports.values()) if share == 1 else staying
        reference = previous.pose + share * (draft.reference - previous.pose)
        tasks = as_tasks([key_task(body, each) for each in supports])
        pose = ik.key(reference, pose, draft.stiffness, tasks, margins_for(body, supports))
    draft.show(pose)
    if len(short_supports(draft)) >= short:
        draft.show(direct)


def _drop_weakest_support(draft: KeyDraft) -> bool:
    """If the supports cannot all be met, give up the least of them: first its place, then the support itself."""
    short = short_supports(draft)
    if not short:
        return False
    if all(each.rank == 2 for each in short):  # What places the body gives way last, even to wishes that are met.
        short = [each for each in draft.supports.values() if each.rank == 1] or short
    weakest = min(short, key=lambda each: (each.rank, each.effector.limb is None, each.style == "sole"))
    if weakest.place is not None and weakest.anchor is FLOOR:
        contact_placement.release_place(weakest)
    elif len(draft.supports) > 1:
        del draft.supports[weakest.effector.name]
        if weakest.contact and weakest.effector.limb:
            draft.reaching.append(weakest)
    else:
        return False
    return True


def _stretch(ik: IKSolver, draft: KeyDraft) -> None:
    """Point each limb at the target that it cannot reach, with the rest of the body still."""
    body, reference = draft.body, draft.pose.copy()
    stiffness: Floats = np.full_like(draft.stiffness, FROZEN)
    for support in draft.reaching:
        limb = LIMB_CHANNELS[str(support.effector.limb)]
        stiffness[limb] = draft.stiffness[limb]
        if support.landmark < 0 and support.anchor is not FLOOR:
            support.place = support.anchor.nearest(draft.placed[support.effector.root, :3])
        support.bearing = None
    held = list(draft.supports.values())
    tasks = [key_task(body, each, STRETCHING) for each in draft.reaching] + [key_task(body, each) for each in held]
    draft.show(ik.key(reference, reference, stiffness, as_tasks(tasks), margins_for(body, held)))
