"""What a course asks of the steps in each frame. Lengths are in legs, rates a second, and places z + ix."""

import math
from typing import Annotated

import numpy as np

from posewright.core.arrays import Complexes1, Floats, Floats1
from posewright.core.jit import kernel, subroutine
from posewright.motion.inbetween.kernels.schedules import BODY
from posewright.motion.inbetween.kernels.tracks import FOOT
from posewright.solve.kernels.easing import eased
from posewright.solve.kernels.records import Records

# The medians of CMU's training walks and runs, at these speeds
SPEEDS = np.array([0.0, 0.55, 0.95, 1.35, 1.8, 2.4, 2.9, 3.6, 4.4])
STRIDE_FRAMES = np.array([40.0, 38, 35, 32, 27, 22, 20.5, 19.5, 18.5])
_SWING_STEPS = np.array([0.6, 0.62, 0.7, 0.76, 0.84, 1.1, 1.2, 1.27, 1.3])
_AHEAD = np.array([0.1, 0.08, 0.07, 0.06, 0.05, 0.0, -0.01, -0.01, -0.02])  # Of the hips, the middle of a stance
_NARROWER = np.array([-0.01, 0.0, 0.03, 0.035, 0.04, 0.035, 0.04, 0.05, 0.05])  # Than the hip joints
# Assumptions.
TOE_OUT = 0.09  # Radians
BRACING = 0.045  # Seconds squared: a foot is put this far against the body's acceleration.


@subroutine
def _at(speed: float, values: Floats) -> float:
    for index in range(1, len(SPEEDS)):
        if speed < SPEEDS[index]:
            share = max(speed - SPEEDS[index - 1], 0) / (SPEEDS[index] - SPEEDS[index - 1])
            return float(values[index - 1] + share * (values[index] - values[index - 1]))
    return float(values[-1])


@kernel
def pace(
    velocities: Complexes1,
    accelerations: Complexes1,
    turnings: Floats1,
    heights: Floats1,
    half_width: float,
    body: Annotated[Records, BODY, 1],
    feet: Annotated[Records, FOOT, 2],
) -> None:
    """Fill the rest of `body` (frames,), which has its hips and heading, and the homes of `feet` (sides, frames)."""
    steps = 0.0
    for frame in range(len(body)):
        now, acceleration, turning = body[frame], accelerations[frame], abs(turnings[frame])
        now.ahead, now.speed = complex(math.cos(now.heading), math.sin(now.heading)), abs(velocities[frame])
        own, low = velocities[frame] * now.ahead.conjugate(), max(1 - heights[frame], 0)
        # Speeding up, turning and going sideways all take quicker steps than their speed alone would.
        hurry = now.speed + 0.13 * abs(acceleration) + 0.2 * turning + 0.6 * abs(own.imag)
        burden, effort = eased((0.72 - heights[frame]) / 0.2) * (1 - eased(now.speed)), 0.6 * hurry + 0.4 * now.speed
        steps += 2 / _at(hurry, STRIDE_FRAMES) * (0.4 + 0.6 * eased(hurry / 0.4) - 0.3 * burden)
        now.running, now.burden, now.reach = eased((effort - 1.8) / 0.8), 0.4 * burden, 0.44 + 0.5 * min(low, 0.2)
        now.steps, now.swing = steps, _at(effort, _SWING_STEPS)
        across = half_width - _at(own.real, _NARROWER) + 0.07 * min(abs(own.imag), 1)
        across += 0.1 * min(low, 0.4) + 0.02 * min(turning, 2)
        under = now.hips - acceleration * (BRACING / max(abs(acceleration) / 5, 1))
        for side in range(2):
            foot, outwards = feet[side, frame], 1 - 2 * side
            foot.home = under + now.ahead * complex(_at(now.speed, _AHEAD), outwards * across)
            foot.home_yaw = now.heading + outwards * TOE_OUT
