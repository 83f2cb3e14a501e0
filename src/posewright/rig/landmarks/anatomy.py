"""All of a body's joints, or the reason that it is not a humanoid."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.rig.landmarks.arm_detection import LOWEST_HAND, find_tube
from posewright.rig.landmarks.arms import WRIST_SHARE, find_arm
from posewright.rig.landmarks.legs import Column, find_crotch, find_leg, follow_leg
from posewright.rig.landmarks.measurements import (
    SIGNS,
    Anatomy,
    Landmark,
    NotHumanoidError,
    lengths_along,
    offsets_from,
)
from posewright.rig.landmarks.named_joints import place_by_names
from posewright.rig.landmarks.trunk import find_neck, find_trunk
from posewright.rig.mesh.surface import Surface, unit
from posewright.rig.mesh.voxels import Volume

ARM, LEG = ("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle", "toe")
BY_HAND = "placed by hand"
Limb = dict[str, Landmark]


def find_anatomy(volume: Volume, surface: Surface, kept: Bools, placed: Mapping[str, Floats]) -> Anatomy:
    """kept: (islands,), the body without its extras. placed: joints that the user has put somewhere."""
    halves = {side: volume.half(sign) for side, sign in SIGNS.items()}
    skin = np.vstack([surface.points[kept[surface.islands]], surface.samples.points[kept[surface.samples.islands]]])
    low, high = surface.island_bounds
    aside = kept & (low[:, 0] * high[:, 0] > 0) & (low[:, 1] > LOWEST_HAND)
    aside &= (np.abs(low + high)[:, 0] > 0.17) | (low[:, 1] > 0.55)  # Not a thigh
    aside &= surface.island_areas > 1e-4 * min(surface.island_count / 100, 5)  # Not one of a heap of loose triangles
    apart = volume.enclosed_by(surface.points, surface.faces_of(aside)) & volume.inside

    def measure(side: str) -> tuple[Column, Limb | None]:
        half, column = halves[side], follow_leg(halves[side])
        if all(f"{joint}_{side}" in placed for joint in ARM):
            return column, _placed_arm(half, [placed[f"{joint}_{side}"] * [SIGNS[side], 1, 1] for joint in ARM])
        neck_height = find_neck(half, 0.42, 0.93)
        tube = find_tube(half, column, neck_height, volume.half_of(apart, SIGNS[side]))
        return column, find_arm(half, tube, neck_height) if tube else None

    with ThreadPoolExecutor(2) as pool:
        found = dict(zip(SIGNS, pool.map(measure, SIGNS), strict=True))
    arms = _paired({side: arm for side, (_, arm) in found.items()}, halves)
    shoulder_height = float(np.mean([arm["shoulder"].place[1] for arm in arms.values()]))
    crotches = [find_crotch(halves[side], found[side][0], 0.72 * shoulder_height) for side in SIGNS]
    crotch = max((height for height in crotches if height is not None), default=None)

    anatomy = Anatomy()
    for side, sign in SIGNS.items():
        leg = find_leg(found[side][0], crotch, shoulder_height, skin[skin[:, 0] * sign >= 0] * [sign, 1, 1])
        for limb, joints in ((arms[side], ARM), (leg, LEG)):
            anatomy.joints |= {f"{joint}_{side}": limb[joint].on_side(sign) for joint in joints}
            anatomy.tips[f"{joints[-1]}_{side}"] = limb["tip"].on_side(sign).place
    place_by_names(anatomy, surface)
    place_by_hand(anatomy, placed)
    find_trunk(volume, halves["left"], anatomy)
    place_by_hand(anatomy, placed)
    if not all(f"{joint}_{side}" in placed for joint in (*ARM, *LEG[:3]) for side in SIGNS):
        _check_humanoid(anatomy, volume, crotch, found["left"][0])
    return anatomy


def place_by_hand(anatomy: Anatomy, placed: Mapping[str, Floats]) -> None:
    for joint in placed.keys() & anatomy.joints.keys():
        anatomy.joints[joint] = Landmark(placed[joint], BY_HAND, True, anatomy.joints[joint].radius)


def _placed_arm(half: Volume, places: list[Floats]) -> Limb:
    radius = max(float(half.depth[half.cells(places[1])]), 0.015)
    limb = {joint: Landmark(place, BY_HAND, True, radius) for joint, place in zip(ARM, places, strict=True)}
    hand = lengths_along(np.array(places))[-1] * (1 / WRIST_SHARE - 1)
    return limb | {"tip": Landmark(places[2] + hand * unit(places[2] - places[1]), BY_HAND)}


def _paired(arms: dict[str, Limb | None], halves: dict[str, Volume]) -> dict[str, Limb]:
    """An arm that is hidden, or that runs on into what it holds, takes after the other."""
    found = {side: arm for side, arm in arms.items() if arm}
    if not found:
        raise NotHumanoidError("no arms stand out from its sides")
    paths = {side: np.array([arm[joint].place for joint in (*ARM, "tip")]) for side, arm in found.items()}
    lengths = {side: lengths_along(path)[-1] for side, path in paths.items()}
    for side, other in (("left", "right"), ("right", "left")):
        if other not in paths or (side in paths and found[side]["wrist"].source == BY_HAND):
            continue
        fits = halves[side].filled[halves[side].cells(paths[other][:3])].all()
        if side not in paths and not fits:
            raise NotHumanoidError(f"it has no {side} arm")
        if side not in paths or (fits and lengths[side] > 1.12 * lengths[other]):
            source = f"the mirror image of the {other} arm"
            found[side] = {joint: Landmark(at.place, source, False, at.radius) for joint, at in found[other].items()}
    return found


def _check_humanoid(anatomy: Anatomy, volume: Volume, crotch: float | None, leg: Column) -> None:
    place = anatomy.place
    hips, shoulders, ankles = ((place(f"{j}_left") + place(f"{j}_right")) / 2 for j in ("hip", "shoulder", "ankle"))
    hem = leg.radii[leg.centres[:, 1] < 0.03].max(initial=0)
    post = not anatomy.joints["neck"].measured and hem < 1.1 * leg.radius(hips[1])
    if crotch is None and (post or hem < max(0.6 * leg.radius(hips[1]), 0.028)):
        raise NotHumanoidError("it stands on neither two legs nor a hem")
    skull = volume.depth[volume.index(0, 0.0), volume.index(1, place("neck")[1]) :].max()
    if not 0.3 < shoulders[1] < anatomy.tips["head"][1] - 0.06 or skull < 0.015:
        raise NotHumanoidError("it has no head above its shoulders")
    if max(abs(shoulders[2] - hips[2]), abs(hips[2] - ankles[2])) > 0.17:
        raise NotHumanoidError("its shoulders and hips are not above its feet")
    if abs(place("knee_left")[2] - (hips[2] + ankles[2]) / 2) > 0.1 or abs(place("ankle_left")[0]) > 0.26:
        raise NotHumanoidError("its legs are too bent or splayed to stand on")
    if lengths_along(anatomy.path([f"{joint}_left" for joint in ARM]))[-1] > 1.15 * shoulders[1]:
        raise NotHumanoidError("its arms are longer than its trunk and legs together")
    by_hand = {name.partition("_")[0] for name, joint in anatomy.joints.items() if joint.source == BY_HAND}
    pairs = {"shoulder", "knee"} - by_hand
    if any(abs(place(f"{joint}_left")[1] - place(f"{joint}_right")[1]) > 0.1 for joint in pairs):
        raise NotHumanoidError("its left and right are not alike")
    trunk = np.linspace(place("spine"), shoulders, 12)
    if volume.filled[volume.cells(trunk)].mean() < 0.6:
        raise NotHumanoidError("it has no trunk between its hips and shoulders")
    solid = volume.places(np.argwhere(volume.inside)[::7])
    paths = [["pelvis", "chest", "head"], *([f"{j}_{side}" for j in limb] for limb in (ARM, LEG) for side in SIGNS)]
    apart = np.min([np.linalg.norm(offsets_from(anatomy.path(path), solid), axis=1) for path in paths], axis=0)
    if (apart > 0.33).mean() > 0.1:
        raise NotHumanoidError("much of it lies far from any trunk, arm or leg")
