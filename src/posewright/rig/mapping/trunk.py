"""Choose the pelvis, spine, chest, neck, head and clavicles, once the limbs are known."""

import numpy as np

from posewright.core.arrays import Floats
from posewright.rig.mapping.bone_features import NotHumanoidRigError, Survey
from posewright.rig.mapping.limbs import Limb, Pair

# Levels run from 0 at the hip joints to 1 at the shoulders. These are the mannequin's, rounded.
_SPINE, _CHEST, _NECK = 0.3, 0.68, 1.08
# Assumptions, in trunk lengths.
_NEAR_HIPS, _LOWEST_NECK, _LOWEST_HEAD, _CENTRAL = 0.45, 0.88, 1.22, 0.2


def find_trunk(survey: Survey, arms: Pair, legs: Pair) -> dict[str, int]:
    shoulders, hips = (survey.places[[limb[0] for limb in pair.limbs]] for pair in (arms, legs))
    axis, across = shoulders.mean(axis=0) - hips.mean(axis=0), shoulders[0] - shoulders[1]
    places = (survey.places - hips.mean(axis=0)) / max(np.linalg.norm(axis), 1e-30)
    levels = places @ axis / max(np.linalg.norm(axis), 1e-30)
    aside = np.abs((survey.places - shoulders.mean(axis=0)) @ across)
    tops = [limb[0] for pair in (arms, legs) for limb in pair.limbs]
    free = ~survey.carries[tops].any(axis=0) & ~survey.carries[:, tops].any(axis=1)
    central = aside <= _CENTRAL * np.linalg.norm(axis) * np.linalg.norm(across)

    given = survey.given
    head = (
        given["head"]
        if "head" in given
        else _head(survey, legs, np.flatnonzero(free).tolist(), levels, central.tolist())
    )
    near = (np.linalg.norm(places, axis=1) < _NEAR_HIPS).tolist()
    pelvis = given["pelvis"] if "pelvis" in given else _pelvis(survey, legs, head, near)
    column = [bone for bone in survey.path(head)[:-1] if not survey.carries[bone, pelvis]]
    if not column:
        raise NotHumanoidRigError("it has no spine between its hips and its head")

    def nearest(bones: list[int], level: float) -> int:
        return min(bones, key=lambda bone: round(abs(levels[bone] - level), 3))

    necks = [bone for bone in column[1:] if survey.named(bone, "neck")]
    necks = necks or [bone for bone in column[1:] if levels[bone] > (1 if bone == arms.fork else _LOWEST_NECK)]
    neck = nearest(necks, _NECK) if necks else head
    back = [bone for bone in column if not survey.carries[neck, bone]]
    # A bone at the pelvis's own place bends nothing, unless it hangs beside the pelvis, as MMD's upper body does.
    back = [bone for bone in back if survey.apart(bone, pelvis) > 0 or not survey.carries[pelvis, bone]] or back
    chest = nearest(back[1:] or back, _CHEST)
    spine = nearest(back[: back.index(chest)] or [chest], _SPINE)
    return {"pelvis": pelvis, "spine": spine, "chest": chest, "neck": neck, "head": head}


def _head(survey: Survey, legs: Pair, free: list[int], levels: Floats, central: list[bool]) -> int:
    moving = [bone for bone in free if survey.moves_skin(bone)]
    if named := [bone for bone in moving if survey.named(bone, "head") and levels[bone] > 0.5]:
        return max(named, key=lambda bone: survey.load[bone])
    high = {bone for bone in moving if levels[bone] > _LOWEST_NECK and central[bone]}
    if not high:
        raise NotHumanoidRigError("it has no head above its shoulders")
    chain = [max(sorted(high), key=lambda bone: survey.load[bone])]
    # Eyes, a jaw and hair fork from the head, and only a neck goes on upwards alone.
    while len(onward := [bone for bone in survey.children[chain[-1]] if survey.moves_skin(bone)]) == 1:
        if onward[0] not in high or levels[onward[0]] < levels[chain[-1]]:
            break
        chain += onward
    if survey.has_skin:
        loads = survey.own_load[chain]
        return next((bone for bone in chain[1:] if survey.own_load[bone] > 0.2 * loads.max()), chain[0])
    toes_have_tips = any(survey.children[toe] for toe in survey.children[legs.limbs[0][2]])
    marks_the_crown = len(chain) > 2 and (toes_have_tips or levels[chain[-2]] > _LOWEST_HEAD)
    return chain[-2] if marks_the_crown and not survey.children[chain[-1]] else chain[-1]


def _pelvis(survey: Survey, legs: Pair, head: int, near: list[bool]) -> int:
    """The first bone by the hips that is part of the body, so that no skin is left behind above it."""
    over_legs = [bone for bone in (survey.path(legs.fork) if legs.fork >= 0 else []) if near[bone]]
    under_head = [bone for bone in survey.path(head) if near[bone]]
    marked = [bone for bone in over_legs + under_head if survey.own_load[bone] > 0 or survey.named(bone, "pelvis")]
    if over_legs and survey.carries[over_legs[-1], head]:
        return marked[0] if marked and marked[0] in over_legs else over_legs[-1]
    if found := marked or over_legs[::-1] or under_head or [legs.fork] * (legs.fork >= 0):
        return found[0]
    raise NotHumanoidRigError("no bone joins its legs")


def find_clavicle(survey: Survey, arm: Limb, other: Limb, trunk: dict[str, int]) -> int | None:
    top = arm[0]
    own = [bone for bone in survey.path(top)[:-1] if not survey.carries[bone, [other[0], *trunk.values()]].any()]
    named = [
        bone
        for bone in range(len(survey.names))
        if survey.named(bone, "clavicle") and survey.own_load[bone] > 0 and not survey.carries[top, bone]
        if survey.labels[bone].side is not None and survey.labels[bone].side == survey.labels[top].side
        if survey.apart(bone, other[0]) < 0.9 * survey.apart(top, other[0])
    ]
    found = [bone for bone in own if survey.own_load[bone] > 0] or named or own
    return found[0] if found else None
