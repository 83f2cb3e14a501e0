"""A table of angles to test with, made from the built-in walk."""

import numpy as np

from posewright.core import fourier
from posewright.motion.gait.library import builtin_gait
from posewright.motion.gait.tables import LEG

PERCENT = np.arange(0, 101, 5)


def degrees(gait="walk", percent=PERCENT):
    curves = builtin_gait(gait).curves
    return np.stack([fourier.evaluate(curves[channel], percent / 100) for channel in LEG], axis=1).round(2)


def text(values=None, header="percent,hip,knee,ankle", first=PERCENT, delimiter=",", cell="{:g}".format):
    rows = np.c_[first, degrees() if values is None else values]
    return "\n".join([header, *(delimiter.join(map(cell, row)) for row in rows)]) + "\n"
