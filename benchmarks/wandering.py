"""Seeded random input in a scene, and what is measured on the frames that it gives."""

import math
from collections.abc import Iterator

import numpy as np

import posewright as pw
from posewright.core.humanoid import FIRST_FINGER, JOINTS
from posewright.scene.documents import MODES

POP_CM = 30.0  # A squared frame, of any joint. An assumption: two and a half times the most in CMU's leaps.


def wander(runtime: pw.Runtime, seconds: float, seed: int = 0) -> Iterator[pw.Frame]:
    """A restless player, who often heads for an instance so that all of them get used."""
    random, places = np.random.default_rng(seed), runtime.scene.world_transforms()
    goals = [complex(*places[each.id].translation[:2]) for each in runtime.scene.smart_primitives]
    here, left = 0j, round(30 * seconds)
    while left > 0:
        way = np.exp(2j * np.pi * random.random())
        if goals and random.random() < 0.55:
            ahead = goals[random.integers(len(goals))] - here
            way = ahead / max(abs(ahead), 1e-9)
        way *= random.choice([0, random.random(), 1], p=[0.15, 0.15, 0.7])
        mode = "forward" if random.random() < 0.55 else MODES[random.integers(len(MODES))]
        run, press = random.random() < 0.4, random.random() < 0.25
        frames = min(math.ceil(random.exponential(random.choice([5, 60]))), left)
        for index in range(frames):
            frame = runtime.step((way.real, way.imag), run, mode, press and index < 3)
            here = complex(*frame.position[:2])
            yield frame
        left -= frames


def joints_of(runtime: pw.Runtime, frames: list[pw.Frame]) -> np.ndarray:
    """(frames, joints, 3), in the scene's centimetres, Y up."""
    body = runtime.character
    bones = [body.bones[joint] for joint in JOINTS[:FIRST_FINGER] if joint in body.bones]
    offsets, turns = np.array([each.offsets for each in frames]), np.array([each.rotations for each in frames])
    return 100 * body.skeleton.world(offsets, turns)[0][:, bones] / runtime.scale


def pushes(joints: np.ndarray) -> np.ndarray:
    """(frames - 2,): the greatest acceleration of a joint, in centimetres a squared frame."""
    return np.linalg.norm(np.diff(joints, 2, axis=0), axis=2).max(axis=1)
