"""The mannequin standing still, for defects to be planted in."""

from functools import cache

import numpy as np

from posewright.bodies.mannequin import mannequin
from posewright.core.clip import Clip, Marker
from posewright.core.humanoid import JOINTS
from posewright.core.keyframes import KeyframeMotion, Phase
from posewright.core.solution import Solution
from posewright.gates.subject import Subject

FIRST_LINE, SECOND_LINE = 5, 9


@cache
def rest_surface():
    return np.concatenate([part.positions for part in mannequin().parts])


def standing(step_frames=10, *, props=()):
    """Two steps and a way home. A test changes the arrays in place before it measures."""
    body, frames, seconds = mannequin(), 3 * step_frames + 1, step_frames / 30
    markers = (
        Marker("First", 0, seconds, line=FIRST_LINE),
        Marker("Second", seconds, 2 * seconds, line=SECOND_LINE),
        Marker("Home", 2 * seconds, 3 * seconds),
    )
    offsets, turns = (np.tile(rest, (frames, 1, 1)) for rest in (body.skeleton.offsets, body.skeleton.rotations))
    clip = Clip("Standing", body.skeleton, 30.0, offsets, turns, markers, props, loops=True)
    phases = (Phase(step_frames, "linear"),) * 3
    intent = KeyframeMotion("Standing", 30.0, np.zeros((4, len(JOINTS), 3)), np.zeros((4, 2)), phases, loops=True)
    keys = np.arange(4) * step_frames
    solution = Solution(clip, np.zeros((frames, len(JOINTS), 3)), keys, ())
    return Subject(body, intent, solution)
