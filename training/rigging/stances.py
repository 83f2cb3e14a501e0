"""Putting a body in a T-pose, an A-pose, or a relaxed or uneven stance. The ranges are assumptions."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.spatial.transform import Rotation

from posewright.core.arrays import Floats
from training.rigging.shapes import BONES, SIGNS, Figure, Y, Z

_CARRIERS = {"fingertip": "wrist", "toe_tip": "ankle", "throat": "chest", "crown": "head"}
Motion = tuple[Floats, Floats]  # A rotation (3, 3), and then a shift (3,)


def stand(random: Generator, figure: Figure) -> None:
    kind = str(random.choice(["even", "relaxed", "stride"], p=(0.6, 0.25, 0.15)))
    figure.traits.add(f"{kind} stance")
    at, hips, loose = figure.joints, figure.middle("hip"), float(kind != "even")
    seeds = random.integers(2**32, size=2).tolist()
    seeds = seeds if loose else seeds[:1] * 2  # The same draws make both sides alike.
    leg = at["hip_left"][1] - at["ankle_left"][1]
    feet = {
        side: _foot(np.random.default_rng(seed), figure, side, kind, leg * step)
        for side, seed, step in zip(SIGNS, seeds, random.choice([-1, 1]) * np.array([1, -1]), strict=True)
    }
    turn = _turn(random.normal(0, 2), *random.normal(0, 3, 2) * loose)
    sway = np.array([random.normal(0, 0.025) * loose, 0, random.normal(0, 0.025)]) * leg
    pelvis = _about(hips, turn, hips + sway)
    sink = max(_shortfall(figure, side, pelvis, feet[side]) for side in SIGNS) + leg * random.exponential(0.003)
    motions = {"pelvis": (pelvis[0], pelvis[1] - sink * Y)}
    waist = 0.6 * hips + 0.4 * figure.middle("shoulder")
    turn = _turn(random.normal(0, 3.5), *random.normal(0, (4, 2.5)) * loose)
    motions["chest"] = _about(waist, turn, _moved(motions["pelvis"], waist))
    turn = _turn(random.normal(0, 4), *random.normal(0, (10, 3)) * loose)
    motions["head"] = _about(at["throat"], turn, _moved(motions["chest"], at["throat"]))
    shared = random.integers(2**32)
    for side, seed in zip(SIGNS, seeds, strict=True):
        motions |= _leg(figure, side, motions["pelvis"], feet[side])
        motions |= _arm(np.random.default_rng(shared), np.random.default_rng(seed + 1), figure, side, motions, loose)
    matrices = np.array([np.c_[motions[bone]].ravel() for bone in BONES])
    for index, mesh in enumerate(figure.meshes):
        blended = (mesh.weights @ matrices).reshape(-1, 3, 4)
        points = np.einsum("vij,vj->vi", blended[:, :, :3], mesh.points) + blended[:, :, 3]
        figure.meshes[index] = replace(mesh, points=points)
    for joint, place in at.items():
        stem = joint.removesuffix("_left").removesuffix("_right")
        at[joint] = _moved(motions[joint.replace(stem, _CARRIERS.get(stem, stem))], place)


def _turn(pitch: float, yaw: float, roll: float) -> Floats:
    """In degrees."""
    return Rotation.from_euler("xzy", [pitch, roll, yaw], degrees=True).as_matrix()


def _about(pivot: Floats, turn: Floats, to: Floats) -> Motion:
    return turn, to - turn @ pivot


def _moved(motion: Motion, point: Floats) -> Floats:
    return motion[0] @ point + motion[1]


def _swing(start: Floats, end: Floats) -> Floats:
    axis = np.cross(start, end)
    sine = np.linalg.norm(axis)
    return Rotation.from_rotvec(axis / (sine + 1e-12) * np.arctan2(sine, start @ end)).as_matrix()


def _foot(random: Generator, figure: Figure, side: str, kind: str, step: float) -> Motion:
    """step: a leg's length, negative for the foot that is behind."""
    u, sign, tip = random.uniform, SIGNS[side], figure.joints[f"toe_tip_{side}"] * [1, 0, 1]
    apart = abs(step) * (u(-0.025, 0.05) if random.random() < 0.6 else u(0.03, 0.25))
    ahead = step * {"even": 0, "relaxed": u(0, 0.15), "stride": u(0.1, 0.42)}[kind]
    heel = u(5, 30) * (random.random() < (0.4 if ahead < 0 else 0.06 * (kind == "even")))
    yaw = u(-3, 8) if random.random() < 0.6 else u(5, 30)
    ankle = figure.joints[f"ankle_{side}"] * [1, 0, 1]
    tip_at = ankle + _turn(0, sign * yaw, 0) @ (tip - ankle) + [sign * apart, 0, ahead]
    return _about(tip, _turn(heel, sign * yaw, 0), tip_at)


def _shortfall(figure: Figure, side: str, pelvis: Motion, foot: Motion) -> float:
    """How far the pelvis must sink for a leg, no straighter than at rest, to reach its foot."""
    hip, ankle = figure.joints[f"hip_{side}"], figure.joints[f"ankle_{side}"]
    x, y, z = _moved(pelvis, hip) - _moved(foot, ankle)
    return float(y - np.sqrt(np.sum((hip - ankle) ** 2) - x * x - z * z))


def _leg(figure: Figure, side: str, pelvis: Motion, foot: Motion) -> dict[str, Motion]:
    hip, knee, ankle = (figure.joints[f"{joint}_{side}"] for joint in ("hip", "knee", "ankle"))
    top, end = _moved(pelvis, hip), _moved(foot, ankle)
    thigh, shin, reach = (np.linalg.norm(each) for each in (knee - hip, ankle - knee, end - top))
    along, line = (thigh**2 - shin**2 + reach**2) / (2 * reach), (end - top) / reach
    forward = foot[0] @ Z + Z
    forward -= (forward @ line) * line
    bend = top + along * line + np.sqrt(max(thigh**2 - along**2, 0)) * forward / np.linalg.norm(forward)
    return {
        f"hip_{side}": _about(hip, _swing(knee - hip, bend - top), top),
        f"knee_{side}": _about(knee, _swing(ankle - knee, end - bend), bend),
        f"ankle_{side}": foot,
    }


def _arm(both: Generator, own: Generator, figure: Figure, side: str, motions, loose: float) -> dict[str, Motion]:
    """both: draws what the two arms share."""
    sign, chest = SIGNS[side], motions["chest"]
    shoulder, elbow, wrist = (figure.joints[f"{joint}_{side}"] for joint in ("shoulder", "elbow", "wrist"))
    chosen = both.choice(4, p=(0.2, 0.3, 0.47, 0.03) if not loose else (0.05, 0.2, 0.72, 0.03))
    out = [both.normal(90, 3), both.uniform(30, 80), both.uniform(2, 30), both.uniform(95, 135)][chosen]
    out += loose * (own.normal(0, 6) + own.uniform(0, 60) * (own.random() < 0.1))
    # An arm may sink a little into the flank, but no more.
    flank = (figure.points_on("pelvis", "chest", "hip") - shoulder) * [sign, -1, 1]
    flank = flank[(flank[:, 1] > 0.08) & (flank[:, 1] < np.linalg.norm(wrist - shoulder) + 0.08)]
    clear = np.arctan2(flank[:, 0] + both.uniform(0.004, 0.03), flank[:, 1]).max(initial=0)
    out = max(np.radians(out), clear)
    ahead = np.radians(own.normal(1, 4 + 5 * loose) + both.uniform(10, 60) * (both.random() < 0.04))
    aim = np.array([sign * np.sin(out) * np.cos(ahead), -np.cos(out) * np.cos(ahead), np.sin(ahead)])
    upper = chest[0] @ _swing(wrist - shoulder, aim)
    bend = own.uniform(15, 85) if own.random() < 0.1 + 0.25 * loose else own.uniform(0, 8 + 14 * loose)
    hinge = np.cross(upper @ (wrist - shoulder), Z - [sign * own.uniform(-0.2, 0.3), 0, 0])
    lower = Rotation.from_rotvec(hinge / np.linalg.norm(hinge) * np.radians(bend)).as_matrix() @ upper
    hand = lower @ _turn(*own.normal(0, 5 + 3 * loose, 3) * [1, sign, sign])
    found = {f"shoulder_{side}": _about(shoulder, upper, _moved(chest, shoulder))}
    found[f"elbow_{side}"] = _about(elbow, lower, _moved(found[f"shoulder_{side}"], elbow))
    found[f"wrist_{side}"] = _about(wrist, hand, _moved(found[f"elbow_{side}"], wrist))
    return found
