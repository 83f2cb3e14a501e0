"""From the fitted landmarks to all of a body's joints, each with its thickness, its source and its confidence."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.vectors import unit
from posewright.rig.landmarks.fit import Fit
from posewright.rig.landmarks.measurements import SIGNS, Anatomy, Landmark, offsets_from
from posewright.rig.landmarks.named_joints import place_by_names
from posewright.rig.mesh.surface import Surface
from posewright.rig.mesh.voxels import Volume

ARM, LEG = ("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle", "toe")
BY_HAND = "placed by hand"
SEEN = 0.8  # The confidence from which a joint counts as measured
# Assumptions: a surface does not show these.
SPINE_SHARE, CHEST_SHARE = 0.25, 0.58  # Of the way from the hips to the shoulders
NECK_SHARE, HEAD_SHARE = 0.6, 1.15  # Of the way from the shoulders to the narrowest of the neck
CLAVICLE_SHARE = 0.2  # Of the way from the midline to the shoulder
BALL_SHARE = 0.7  # Of the foot, from the heel
COLLAR = 0.035  # How far above the fitted throat a collar may reach
SPINE_ROOM = 0.025  # How far the spine may curve from the straight line, in body heights
# Where each joint's radius is measured: a bone, and a share of the way along it
_GIRTHS = {
    "shoulder": ("shoulder", "elbow", 0.55),
    "elbow": ("elbow", "wrist", 0.0),
    "wrist": ("elbow", "wrist", 1.0),
    "hip": ("hip", "knee", 0.35),
    "knee": ("knee", "ankle", 0.0),
    "ankle": ("knee", "ankle", 0.9),
}


def find_anatomy(fit: Fit, volume: Volume, surface: Surface, kept: Bools, placed: Mapping[str, Floats]) -> Anatomy:
    """kept: (islands,), the body without its extras. placed: joints that the user has put somewhere."""
    anatomy = Anatomy({f"{j}_{side}": _fitted(fit, f"{j}_{side}") for side in SIGNS for j in _GIRTHS})
    place_by_names(anatomy, surface)
    place_by_hand(anatomy, placed)
    skin = np.vstack([surface.points[kept[surface.islands]], surface.samples.points[kept[surface.samples.islands]]])
    for side in SIGNS:
        for joint, (top, bottom, share) in _GIRTHS.items():
            a, b = anatomy.place(f"{top}_{side}"), anatomy.place(f"{bottom}_{side}")
            radius = _radius(volume, a + share * (b - a), unit(b - a))
            anatomy.joints[f"{joint}_{side}"] = replace(anatomy.joints[f"{joint}_{side}"], radius=radius)
        for joint, tip, parent in (("wrist", "fingertip", "elbow"), ("ankle", "toe_tip", "")):
            place, end = anatomy.place(f"{joint}_{side}"), fit.place(f"{tip}_{side}")
            reach = end - fit.place(f"{joint}_{side}")
            if np.linalg.norm(end - reach - place) > np.linalg.norm(reach) / 2:  # The fit was overruled.
                way = unit(place - anatomy.place(f"{parent}_{side}")) if parent else unit(reach)
                end = place + way * np.linalg.norm(reach)
            anatomy.tips[f"{joint if parent else 'toe'}_{side}"] = end
    for side in SIGNS:
        _add_toe(anatomy, side, skin, fit.confidence(f"toe_tip_{side}"))
    _add_trunk(anatomy, fit, volume)
    place_by_hand(anatomy, placed)
    return anatomy


def place_by_hand(anatomy: Anatomy, placed: Mapping[str, Floats]) -> None:
    for joint in placed.keys() & anatomy.joints.keys():
        anatomy.joints[joint] = Landmark(placed[joint], BY_HAND, True, anatomy.joints[joint].radius, 1.0)


def _fitted(fit: Fit, landmark: str) -> Landmark:
    confidence = fit.confidence(landmark)
    source = "fitted to the shape round it" if confidence >= SEEN else "fitted mostly by proportion: the shape hides it"
    return Landmark(fit.place(landmark), source, confidence >= SEEN, confidence=confidence)


def _radius(volume: Volume, centre: Floats, axis: Floats, share: float = 0.4) -> float:
    """Half the chord across a limb that a share of them is within. The longest run on into whatever it touches."""
    angles, steps = np.arange(16) * np.pi / 8, np.arange(0, 0.12, volume.cell / 2)
    rays = np.c_[np.cos(angles), np.sin(angles)] @ np.linalg.svd(axis[None])[2][1:]
    inside = volume.inside[volume.cells(centre + steps[:, None, None] * rays)]
    reaches = np.logical_and.accumulate(inside, axis=0).sum(0) * volume.cell / 2
    return max(float(np.quantile(reaches[:8] + reaches[8:], share)) / 2, 0.01)


def _add_toe(anatomy: Anatomy, side: str, skin: Floats, confidence: float) -> None:
    """At the ball of the foot, measured along the way that the foot points. skin: (n, 3)."""
    lines = {each: np.array([anatomy.place(f"ankle_{each}"), anatomy.tips[f"toe_{each}"]]) for each in SIGNS}
    ankle, end = lines[side]
    forward = unit((end - ankle) * [1, 0, 1] + [0, 0, 1e-6])
    across = np.cross([0, 1, 0], forward)
    low = skin[skin[:, 1] < ankle[1] - min(0.3 * ankle[1], 0.015)]
    apart = {each: np.linalg.norm(offsets_from(line, low), axis=1) for each, line in lines.items()}
    own = (apart[side] <= np.minimum(*apart.values())) & (apart[side] < 0.1)
    foot = np.vstack([low[own], ankle * [1, 0.5, 1]]) - ankle
    along = foot @ forward
    heel, tip = along.min(), max(along.max(), 0.02)
    ball = max(heel + BALL_SHARE * (tip - heel), tip / 2)
    front = foot[along >= min(ball, along.max())]
    height = min(ankle[1], 0.075)
    middle = ankle + across * ((front @ across).min() + (front @ across).max()) / 2
    middle[1] += front[:, 1].min() + 0.2 * height
    source = f"{BALL_SHARE:.0%} of the measured foot, from the heel"
    anatomy.joints[f"toe_{side}"] = Landmark(middle + ball * forward, source, False, height / 3, confidence)
    anatomy.tips[f"toe_{side}"] = middle + tip * forward


def _above_the_collar(volume: Volume, throat: Floats) -> Floats:
    """High shoulders or a collar must not turn with the head, so the neck is taken from where it is clear of them."""
    places = throat + np.outer(np.arange(0, COLLAR, volume.cell), [0, 1, 0])
    widths = np.array([_radius(volume, place, np.array([0.0, 1.0, 0.0]), 0.9) for place in places])
    return np.asarray(places[np.argmax(widths <= 1.05 * widths.min())])


def _add_trunk(anatomy: Anatomy, fit: Fit, volume: Volume) -> None:
    joints, z = anatomy.joints, volume.coordinates(2)
    pairs = [[joints[f"{joint}_{side}"] for side in SIGNS] for joint in ("hip", "shoulder")]
    hips, shoulders = (np.mean([joint.place for joint in pair], axis=0) for pair in pairs)
    sure_of_hips, sure_of_shoulders = (min(joint.confidence for joint in pair) for pair in pairs)

    def thickness(place: Floats) -> float:
        x, y, _ = volume.cells(place)
        return max(float(volume.depth[x, y, np.abs(z - place[2]) < 0.04].max(initial=0)), volume.cell)

    pelvis = hips + 0.06 * (shoulders - hips) * [1, 1, 0]
    joints["pelvis"] = Landmark(pelvis, "between the hips", pairs[0][0].measured, thickness(pelvis), sure_of_hips)
    for joint, share in (("spine", SPINE_SHARE), ("chest", CHEST_SHARE)):
        place = hips + share * (shoulders - hips)
        if (weights := volume.depth[volume.cells(place)[:2]].astype(float) ** 3).any():
            place[2] += np.clip(weights @ z / weights.sum() - place[2], -SPINE_ROOM, SPINE_ROOM)
        source = f"{share:.0%} of the way from the hips to the shoulders"
        joints[joint] = Landmark(place, source, False, thickness(place), min(sure_of_hips, sure_of_shoulders))
    throat = _fitted(fit, "throat")
    throat = replace(throat, place=_above_the_collar(volume, throat.place))
    length = max(throat.place[1] - shoulders[1], 0.02)
    for joint, share in (("neck", NECK_SHARE), ("head", HEAD_SHARE)):
        place = np.array([throat.place[0], shoulders[1] + share * length, throat.place[2]])
        joints[joint] = replace(throat, place=place, radius=thickness(throat.place))
    anatomy.tips["head"] = np.array([place[0], max(fit.place("crown")[1], place[1] + 0.02), place[2]])
    source = f"{CLAVICLE_SHARE:.0%} of the way from the midline to the shoulder"
    for side, shoulder in zip(SIGNS, pairs[1], strict=True):
        place = shoulders + CLAVICLE_SHARE * (shoulder.place - shoulders)
        joints[f"clavicle_{side}"] = replace(shoulder, place=place, source=source, measured=False)
