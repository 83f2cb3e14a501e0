"""Bare bodies made by code, each with the joints that it was built round."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from posewright.bodies.mannequin import Proportions, build_mannequin
from posewright.core import rotations
from posewright.core.part import Part

SIDES = {"left": 1, "right": -1}
LIMB_JOINTS = [f"{joint}_{side}" for joint in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle") for side in SIDES]


@dataclass(frozen=True)
class Figure:
    parts: list[Part]
    joints: dict[str, np.ndarray]
    height: float

    def wearing(self, *parts):
        return replace(self, parts=[*self.parts, *parts])

    def merged(self):
        starts = np.cumsum([0] + [len(part.positions) for part in self.parts])
        faces = np.concatenate([part.faces + start for part, start in zip(self.parts, starts, strict=False)])
        return replace(self, parts=[bare_part("mesh", np.concatenate([part.positions for part in self.parts]), faces)])

    def moved(self, turn: Rotation, scale=1.0, shift=(0, 0, 0)):
        parts = [replace(part, positions=scale * turn.apply(part.positions) + shift) for part in self.parts]
        joints = {joint: scale * turn.apply(place) + shift for joint, place in self.joints.items()}
        return Figure(parts, joints, scale * self.height)


def misses(figure, rigging, joints=LIMB_JOINTS):
    """In percent of the height."""
    places = rigging.similarity.undo(rigging.character.skeleton.world()[0])
    bones = rigging.character.bones
    return np.array([100 * np.linalg.norm(places[bones[j]] - figure.joints[j]) / figure.height for j in joints])


def bare_part(name, positions, faces):
    count = len(positions)
    weights = np.tile([1.0, 0, 0, 0], (count, 1))
    normals = np.tile([0.0, 1, 0], (count, 1))
    return Part(name, np.array(positions, float), normals, np.array(faces), np.zeros((count, 4), int), weights)


def tube(name, start, end, radii, sides=12, rings=9, depth=1.0, capped=True):
    """From `start` to `end`, through `radii` evenly spaced. Four sides make a box; `depth` stretches it along z."""
    start, end = np.array(start, float), np.array(end, float)
    axis = (end - start) / np.linalg.norm(end - start)
    first = np.cross(axis, [0, 0, 1] if abs(axis[2]) < 0.9 else [0, 1, 0])
    first /= np.linalg.norm(first)
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    ring = np.outer(np.cos(angles), first) + depth * np.outer(np.sin(angles), np.cross(axis, first))
    along = np.linspace(0, 1, rings)
    widths = np.interp(along, np.linspace(0, 1, len(radii)), radii) / np.cos(np.pi / sides)
    points = (start + np.outer(along, end - start))[:, None] + widths[:, None, None] * ring
    a = np.arange(rings * sides).reshape(rings, sides)
    b, ends = np.roll(a, -1, axis=1), np.full(sides, rings * sides)
    faces = [np.stack([a[:-1], b[:-1], b[1:]], -1), np.stack([a[:-1], b[1:], a[1:]], -1)]
    faces += [np.stack([ends, b[0], a[0]], -1), np.stack([ends + 1, a[-1], b[-1]], -1)] if capped else []
    points = np.vstack([points.reshape(-1, 3), *([start, end] if capped else [])])
    return bare_part(name, points, np.concatenate([face.reshape(-1, 3) for face in faces]))


def sculpted(**proportions):
    """The mannequin in some build, without its rig."""
    character = build_mannequin(Proportions(**proportions))
    places = character.skeleton.world()[0]
    parts = [bare_part(f"skin{index}", part.positions, part.faces) for index, part in enumerate(character.parts)]
    height = np.ptp(np.concatenate([part.positions for part in parts])[:, 1])
    return Figure(parts, {joint: places[bone] for joint, bone in character.bones.items()}, height)


def blocky(arm_angle=0.0, gap=0.001):
    """Six boxes and a nose, 2 m tall, with no neck or feet. At 0° the arms lie flat on the trunk's sides."""
    parts = [
        tube("a", (0, 0.75, 0), (0, 1.5, 0), [0.25], 4, depth=0.5),
        tube("b", (0, 1.5, 0), (0, 2, 0), [0.24], 4),
        tube("c", (0, 1.7, 0.2), (0, 1.7, 0.28), [0.03], 8),
    ]
    joints = {}
    for side, sign in SIDES.items():
        down = np.array([sign * np.sin(np.radians(arm_angle)), -np.cos(np.radians(arm_angle)), 0])
        shoulder = np.array([sign * (0.36 + gap - 0.1 * abs(down[0])), 1.39, 0])
        x = sign * (0.12 + gap)
        parts += [tube(f"d{sign}", shoulder - 0.11 * down, shoulder + 0.66 * down, [0.11], 4)]
        parts += [tube(f"e{sign}", (x, 0, 0), (x, 0.76, 0), [0.12], 4)]
        places = [shoulder, shoulder + 0.24 * down, shoulder + 0.48 * down, (x, 0.78, 0), (x, 0.44, 0), (x, 0.1, 0)]
        joints |= dict(zip([joint for joint in LIMB_JOINTS if side in joint], np.array(places), strict=True))
    return Figure(parts, joints, 2.0)


def doll():
    """In anatomically named parts of even thickness, with long shins and short forearms that only the names show."""
    parts = [
        tube("Torso", (0, 0.86, 0), (0, 1.48, 0), [0.16], depth=0.7),
        tube("Head", (0, 1.46, 0), (0, 1.78, 0), [0.05, 0.05, 0.1, 0.11, 0.07]),
    ]
    joints = {}
    for side, sign in SIDES.items():
        arm = np.array([[0.16, 1.42, 0], [0.49, 1.42, 0], [0.68, 1.42, 0], [0.85, 1.42, 0]]) * [sign, 1, 1]
        leg = np.array([[0.09, 0.93, 0], [0.09, 0.57, 0], [0.09, 0.09, 0]]) * [sign, 1, 1]
        for names, path, radius in ((("UpperArm", "Forearm", "Hand"), arm, 0.045), (("Thigh", "Shin"), leg, 0.06)):
            parts += [tube(f"{n}_{side}", *path[i : i + 2], [radius]) for i, n in enumerate(names)]
        parts.append(tube(f"Foot_{side}", (leg[0, 0], 0.045, -0.07), (leg[0, 0], 0.045, 0.19), [0.045], 4))
        joints |= dict(zip([joint for joint in LIMB_JOINTS if side in joint], [*arm[:3], *leg], strict=True))
    return Figure(parts, joints, 1.78)


def sword(figure, side, name="thing"):
    """A blade and a guard, pointing forward from the palm."""
    grip = 0.3 * figure.joints[f"wrist_{side}"] + 0.7 * figure.joints[f"middle1_{side}"]
    blade = tube(
        name, grip - [0, 0, 0.12], grip + np.array([0, 0, 0.85]), [0.012, 0.03, 0.03, 0.03, 0.004], 4, depth=0.4
    )
    guard = tube(name, grip + np.array([-0.09, 0, 0.09]), grip + np.array([0.09, 0, 0.09]), [0.012], 6)
    return replace(Figure([blade, guard], {}, 0).merged().parts[0], name=name)


def robe(figure, hem):
    """An open cone from the waist down to `hem` metres."""
    waist = figure.joints["spine"]
    return tube("cloth", waist, (0, hem, waist[2]), [0.16, 0.23, 0.27, 0.31], 32, 20, depth=0.85, capped=False)


def pouch(figure, name="thing"):
    at = figure.joints["hip_left"] + [0.1, 0, 0.08]
    return tube(name, at + np.array([0, 0.06, 0]), at - [0, 0.1, 0], [0.045], 4)


# Where the left arm points, and the hip's flexion, the hip's abduction and the knee's flexion of each leg, in degrees
POSES = {
    "deep squat": ((0.1, 0, 1), (115, 12, 130), (115, 12, 130)),
    "arms overhead": ((0.15, 1, 0), (0, 0, 0), (0, 0, 0)),
    "lunge": ((0.2, -1, 0), (85, 0, 90), (-20, 0, 85)),
    "wide stance": ((1, 0, 0), (0, 40, 0), (0, 40, 0)),
}


def posed(character, pose):
    """Every vertex of a character that Posewright rigged, in one of `POSES`."""
    skeleton, bones = character.skeleton, character.bones
    places, turns = skeleton.world()[0], np.tile(rotations.IDENTITY, (len(skeleton.names), 1))
    aim, *legs = POSES[pose]
    for (side, sign), (flexion, abduction, knee) in zip(SIDES.items(), legs, strict=True):
        arm = places[bones[f"elbow_{side}"]] - places[bones[f"shoulder_{side}"]]
        turns[bones[f"shoulder_{side}"]] = Rotation.align_vectors([np.multiply(aim, [sign, 1, 1])], [arm])[0].as_quat()
        turns[bones[f"hip_{side}"]] = Rotation.from_euler("XZ", [-flexion, sign * abduction], degrees=True).as_quat()
        turns[bones[f"knee_{side}"]] = Rotation.from_rotvec([knee, 0, 0], degrees=True).as_quat()
    facings = skeleton.world()[1]  # The turns are about the world's axes, and not the bones' own.
    own = rotations.multiply(rotations.inverse(facings), rotations.multiply(turns, facings))
    matrices = skeleton.skinning_matrices(skeleton.offsets, rotations.multiply(skeleton.rotations, own))
    return np.concatenate([part.posed(matrices) for part in character.parts])


def torn_percent(character, pose):
    """The share of edges at over twice their rest length and 1 cm more, on a body 1.75 m tall."""
    (mesh,) = Figure(list(character.parts), {}, 0).merged().parts
    edges = np.unique(np.sort(np.r_[mesh.faces[:, :2], mesh.faces[:, 1:], mesh.faces[:, ::2]], axis=1), axis=0)
    rest, now = (
        np.linalg.norm(p[edges[:, 0]] - p[edges[:, 1]], axis=1) for p in (mesh.positions, posed(character, pose))
    )
    return 100 * np.mean(now > 2 * rest + 0.01 * np.ptp(mesh.positions[:, 1]) / 1.75)
