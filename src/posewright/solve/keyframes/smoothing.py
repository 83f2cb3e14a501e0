"""Solve a span so that its corrections ease in, and do not begin abruptly on the frame that needs them."""

import math

import numpy as np

from posewright.core.arrays import Floats
from posewright.solve.body.joints import within_ranges
from posewright.solve.body.kinematic_tree import X, Z
from posewright.solve.ik.solver import IKSolver
from posewright.solve.kernels.records import Records
from posewright.solve.kernels.series import roughness_of
from posewright.solve.keyframes.timing import smoothstep
from posewright.solve.plan import FIRM

SMOOTHING = 2.0  # At 30 frames a second, a correction that is no longer needed fades in about a tenth of a second.
ABRUPT = np.radians(6) * 30**2  # A correction's acceleration, per second squared, above which it is eased
EASING_SECONDS = 0.055
EASING_PASSES = 5
BRUSH = 0.015  # Metres
CLOSED = 1e-3  # Radians or metres
CLOSING_SECONDS = 0.35
FIRM_GUIDE = 1.0


def solve_smoothly(
    ik: IKSolver, wanted: Floats, stiffness: Floats, goals: Records, margins: Floats, history: Floats, fps: float
) -> Floats:
    """As `IKSolver.frames`. One pass cannot see what is coming, so a rough result is blurred and solved again."""
    start = history.copy()
    poses = ik.frames(wanted, stiffness, goals, margins, history, SMOOTHING * (fps / 30) ** 2)
    corrections = np.concatenate([start[:0:-1], poses - wanted])
    roughness = roughness_of(corrections)
    if roughness * fps**2 < ABRUPT:
        return poses

    eased = corrections
    goals, margins = goals.copy(), margins.copy()
    mid_way = np.sin(np.linspace(0, np.pi, len(wanted) + 1)[1:, None]) ** 2
    aloft = (goals["across"] > 0) & (goals["across"] < FIRM / 4)
    for done in range(EASING_PASSES):
        for weight in ("along", "across", "flat", "aim") if done else ():  # A path through the air may give a little.
            goals[weight][aloft] *= 0.5
        if done > 1 and roughness * fps**2 > 2 * ABRUPT:  # A limb that is caught on another brushes past, not pops.
            margins[1] += BRUSH * ik.body.scale * np.minimum(3 * mid_way, 1)
        trial = np.zeros_like(start)
        trial[0] = start[0]
        guide = within_ranges(wanted + _blur(eased, EASING_SECONDS * fps)[2:])
        again = ik.frames(guide, stiffness, goals, margins, trial, SMOOTHING / 2 * (fps / 30) ** 2)
        eased = np.concatenate([corrections[:2], again - wanted])
        gain = 1 - roughness_of(eased) / roughness
        if gain > 0:
            poses, roughness = again, roughness_of(eased)
            history[:] = poses[-1], eased[-1], eased[-2]
        if roughness * fps**2 < ABRUPT * (1 if gain > 0.1 else 1.6):  # What is left is in the goals themselves.
            break
    return poses


def close_loop(
    ik: IKSolver, poses: Floats, end: Floats, stiffness: Floats, goals: Records, margins: Floats, fps: float
) -> Floats:
    """Take up what still lags at the end of a span, so that its last pose is `end`."""
    lag = end - poses[-1]
    if np.abs(lag).max() > CLOSED:
        count = min(len(poses), math.ceil(CLOSING_SECONDS * fps))
        shares = smoothstep(np.arange(1, count + 1) / count)[:, None]
        guide = within_ranges(poses[-count:] + shares * lag)
        loosened = goals[-count:].copy()
        history = np.zeros((3, len(end)))
        firm = np.maximum(stiffness, FIRM_GUIDE)
        if loosened["friction"].any():
            firm[[X, Z]] = FIRM**2  # What friction held against would otherwise pull the body away at once.
            _steer_rolling(loosened, np.array([ik.body.place(pose) for pose in (*poses[-count:], end)]), shares)
        poses[-count:] = ik.frames(guide, firm, loosened, np.ascontiguousarray(margins[:, -count:]), history, 0.0)
    poses[-1] = end
    return poses


def _steer_rolling(goals: Records, placed: Floats, shares: Floats) -> None:
    """Friction would keep a part where it has rolled astray. So it follows its solved path, bent to end in its place.

    goals: (frames, parts). placed: (frames + 1, links, PLACEMENT), the frames and then the end. shares: (frames, 1).
    """
    frames, _ = rolling = np.nonzero(goals["friction"])
    links = goals["link"][rolling]
    goals["target"][rolling] = placed[frames, links, :3] + shares[frames] * (placed[-1] - placed[-2])[links, :3]
    goals["site"][rolling], goals["along"][rolling], goals["across"][rolling] = 0, FIRM, 0
    goals["friction"] = 0


def _blur(corrections: Floats, frames: float) -> Floats:
    """A Gaussian blur along time. The end is drawn to zero, since there the wanted pose is a solved key."""
    reach = int(np.ceil(2.5 * frames))
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / frames) ** 2)
    padded = np.concatenate([corrections[:1].repeat(reach, 0), corrections, np.zeros((reach, corrections.shape[1]))])
    windows = np.lib.stride_tricks.sliding_window_view(padded, len(weights), axis=0)
    return np.asarray(windows @ (weights / weights.sum()))
