"""Parts to add to the mannequin, ways to spoil it, and motions to play on it."""

from dataclasses import replace
from functools import cache

import numpy as np

from posewright.bodies.mannequin import mannequin
from posewright.core.humanoid import INDEX, JOINTS
from posewright.core.part import Part
from posewright.gates.expectations import Expectations
from posewright.gates.subject import Subject
from posewright.solve.posing import pose_clip

X, Y, Z = range(3)
FRAMES = 9  # So that phase 0.25 is frame 2


def bone(joint):
    return mannequin().bones[joint]


def place(joint):
    return mannequin().skeleton.world()[0][bone(joint)]


def tube(name, centres, radii, first, second=None, shares=0.0, sides=12):
    """A capped tube through centres (rings, 3). Each ring has `shares` of its weight on the joint `second`."""
    centres = np.array(centres, float)
    rings = len(centres)
    along = np.gradient(centres, axis=0)
    along /= np.linalg.norm(along, axis=1, keepdims=True)
    across = np.linalg.svd(along)[2][2]
    turns = np.linspace(0, 2 * np.pi, sides, endpoint=False)[None, :, None]
    normals = np.cos(turns) * across + np.sin(turns) * np.cross(along, across)[:, None]
    points = centres[:, None] + np.broadcast_to(radii, rings)[:, None, None] * normals
    a = np.arange(rings * sides).reshape(rings, sides)
    b = np.roll(a, -1, axis=1)
    walls = np.stack([a[:-1], b[:-1], b[1:], a[:-1], b[1:], a[1:]], axis=-1).reshape(-1, 3)
    caps = np.r_[
        np.c_[a[0, 2:], a[0, 1:-1], [0] * (sides - 2)], np.c_[a[-1, 1:-1], a[-1, 2:], [a[-1, 0]] * (sides - 2)]
    ]
    share = np.repeat(np.broadcast_to(shares, rings), sides).astype(float)
    bones = np.tile([bone(first), bone(second or first), 0, 0], (len(share), 1))
    weights = np.c_[1 - share, share, 0 * share, 0 * share]
    return Part(
        name, points.reshape(-1, 3), normals.reshape(-1, 3), np.r_[walls, caps], bones, weights, (0.8, 0.5, 0.1)
    )


def rod(name, start, end, radius, *binding):
    return tube(name, np.linspace(start, end, 8), radius, *binding)


def horn(name, side=1, *binding, bend=0.12, span=120):
    """Curved and tapering, from the side of the head."""
    turns = np.radians(np.linspace(0, span, 16))
    centres = np.c_[side * bend * np.sin(turns), bend * (1 - np.cos(turns)), 0 * turns]
    return tube(
        name,
        place("head") + np.array([0.09 * side, 0.1, 0]) + centres,
        np.linspace(0.02, 0.01, 16),
        *binding or ["head"],
    )


def wearing(*parts, body=None):
    body = body or mannequin()
    return replace(body, parts=(*body.parts, *parts))


def kept(part, vertices):
    """The part's faces whose corners are all among the vertices (a mask), and nothing else."""
    used, faces = np.unique(part.faces[vertices[part.faces].all(axis=1)], return_inverse=True)
    columns = {name: getattr(part, name)[used] for name in ("positions", "normals", "bones", "weights")}
    return replace(part, faces=faces.reshape(-1, 3), **columns)


def below(part, joint):
    """(vertices,): those that a joint and all that it carries move most."""
    carried = np.zeros(len(mannequin().skeleton.names), bool)
    for index, parent in enumerate(mannequin().skeleton.parents):
        carried[index] = index == bone(joint) or (parent >= 0 and carried[parent])
    return (carried[part.bones] * part.weights).sum(axis=1) > 0.5


def without(*joints):
    parts = [kept(part, ~np.any([below(part, joint) for joint in joints], axis=0)) for part in mannequin().parts]
    return replace(mannequin(), parts=tuple(part for part in parts if len(part.faces)))


def copied(joint, to, signs, rewind):
    """The skin below one joint, put at another, with its coordinates about the joint multiplied by `signs`."""
    names = mannequin().skeleton.names
    sides = joint.rpartition("_")[2], to.rpartition("_")[2]
    twins = np.array([names.index(name.replace(*sides)) for name in names])
    for part in mannequin().parts:
        if len((own := kept(part, below(part, joint))).faces):
            faces = own.faces[:, ::-1] if rewind else own.faces
            positions = place(to) + (own.positions - place(joint)) * signs
            yield replace(own, positions=positions, normals=own.normals * signs, faces=faces, bones=twins[own.bones])


def moving(character=None, turns=(), *, expected=None, root=0.0, frames=FRAMES, loops=False):
    """turns: (joint, axis, degrees on each frame). The arms hang a little way out, clear of the hips."""
    character, angles = character or mannequin(), np.zeros((frames, len(JOINTS), 3))
    angles[:, INDEX["shoulder_left"], Z], angles[:, INDEX["shoulder_right"], Z] = 0.3, -0.3
    for joint, axis, degrees in turns:
        angles[:, INDEX[joint], axis] += np.radians(degrees)
    clip = pose_clip(character, angles, place("pelvis") + np.zeros((frames, 3)) + root)
    return replace(Subject.playing(character, replace(clip, loops=loops)), expected=expected or Expectations())


def resting(character, **expected):
    return replace(Subject.playing(character), expected=Expectations(**expected))


@cache
def rise(frames=FRAMES):
    """From 0 to 1 and back."""
    return np.sin(np.linspace(0, np.pi, frames)) ** 2


def failures(verdict):
    return [fault for fault in verdict.faults if verdict.severity(fault) == "fail"]
