"""Make a plan go on from frames that have been shown already, as a scene's must. Whatever differs at the join fades."""

from dataclasses import replace

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.euler import from_vector, to_vector, wrapped
from posewright.core.filters import fading
from posewright.solve.body.kinematic_tree import X, Z
from posewright.solve.tracing.sketch import Sketch
from posewright.solve.tracing.soles import Foot, from_ball

JOINING_FRAMES = 12


def join(sketch: Sketch, feet: list[Foot]) -> None:
    """Change a sketch's poses and its feet's plans. A foot that is down stays where it was shown."""
    if sketch.shown is None or len(sketch.shown) < 2:
        return
    last, shown = len(sketch.shown) - 1, replace(sketch, poses=sketch.shown)
    off = sketch.shown[-2:] - sketch.poses[last - 1 : last + 1]
    off[:, 3:] = wrapped(off[:, 3:])
    sketch.poses[last - 1 :] += _faded(off, len(sketch.poses) - last + 1, JOINING_FRAMES)
    sketch.poses[: last + 1] = sketch.shown
    for foot in feet:
        (ankles,), (turns,) = shown.placed(f"ankle_{foot.side}")
        lever, on, held = from_ball(sketch, foot.side), slice(last - 1, None), foot.held[last:]
        balls = foot.ankles[on] - rotations.rotate(foot.turns[on], lever)
        off = ankles[-2:] - rotations.rotate(turns[-2:], lever) - balls[:2]
        twist = to_vector(rotations.multiply(turns[-2:], rotations.inverse(foot.turns[on][:2])))
        lasts = int(np.r_[held != held[0], True].argmax())  # Frames until it lifts or lands
        frames = JOINING_FRAMES if held[0] else min(max(lasts - 1, 2), JOINING_FRAMES)
        if held[0]:
            off[0], twist[0] = off[1], twist[1]
        moves = _faded(off, len(balls), frames)
        if held[0]:
            weights = np.r_[np.ones(lasts + 1), fading(len(balls) + JOINING_FRAMES, JOINING_FRAMES // 2)[0]]
            moves[:, [X, Z]] = np.outer(weights[: len(balls)], off[1, [X, Z]])
        foot.turns[on] = rotations.multiply(from_vector(_faded(twist, len(balls), frames)), foot.turns[on])
        foot.ankles[on] = balls + moves + rotations.rotate(foot.turns[on], lever)
        foot.ankles[: last + 1], foot.turns[: last + 1] = ankles, turns


def _faded(off: Floats, count: int, frames: int) -> Floats:
    """(count, n): two differences (2, n), carried on at their rate and gone `frames` after the second."""
    curves = fading(count + frames, frames)[:, : count - 1]
    return np.asarray(np.r_[off[:1], curves.T @ np.array([off[1], off[1] - off[0]])])
