"""Write a robot's motion as a CSV, in a chosen form."""

import os

from posewright.api.motion import Motion, plan_for
from posewright.formats.atomic import write_atomically
from posewright.formats.g1_csv import encode_g1_csv
from posewright.formats.g1_forms import DEFAULT_FORM, Form


def save_g1_csv(
    motion: Motion, path: str | os.PathLike[str], form: Form = DEFAULT_FORM, fps: float | None = None
) -> None:
    """Write a motion on `unitree_g1` as a CSV. It is a kinematic reference, and cannot drive the robot by itself.

    form: `motionbricks` (a header, centimetres, degrees), `unitree` (no header, metres, a quaternion x, y, z, w,
        radians) or `kimodo` (the same with w first).
    fps: rows a second. By default 120 for the first and 30 for the others, which is what their readers assume.
    """
    plan_for([motion]).claim(path, [".csv"])
    write_atomically(path, encode_g1_csv(motion.character, motion.clip, form, fps))
