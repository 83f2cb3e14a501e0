"""The Unitree G1's CSV forms. Each row is a frame, with X forward and Z up. No form stores its rate.

`motionbricks` (also BONES-SEED's) has a header, a frame number, centimetres, and degrees; the root turns about the
fixed X, Y and Z in that order. `unitree` has no header: metres, a quaternion x, y, z, w, and radians. `kimodo`
is the same with w first, which is MuJoCo's `qpos`.
"""

import io
import os
from pathlib import Path

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.character import Character, Robot
from posewright.core.clip import Clip
from posewright.core.errors import PosewrightError
from posewright.core.euler import euler_track, from_euler
from posewright.core.hinges import FROM_ROBOT_AXES, TO_ROBOT_AXES, hinge_angles, hinge_rotations, retimed
from posewright.core.limits import MAX_CAPTURE_BYTES, MAX_CAPTURE_FPS, MAX_CAPTURE_FRAMES
from posewright.core.text import read_text
from posewright.formats.g1_forms import DEFAULT_FORM, USUAL_RATES, Form
from posewright.formats.g1_rows import ROOT_COLUMNS, read_rows

_DECIMALS = 6
_LOWEST_JOINT = 0.04  # Metres over the floor, about, whatever the robot rests on


def encode_g1_csv(character: Character, clip: Clip, form: Form = DEFAULT_FORM, fps: float | None = None) -> bytes:
    """fps: rows a second. By default the form's usual rate, since that is what its readers will take it for."""
    robot = robot_of(character)
    if form not in USUAL_RATES:
        raise PosewrightError(f'there is no CSV form "{form}"; choose from {", ".join(USUAL_RATES)}')
    if clip.seconds * (rate := _rate(form, fps)) >= MAX_CAPTURE_FRAMES:
        raise PosewrightError(f"the CSV would be over the limit of {MAX_CAPTURE_FRAMES:,} rows; use a lower rate")
    clip = retimed(clip, robot, rate)
    places, roots = clip.offsets[:, 0, TO_ROBOT_AXES], clip.rotations[:, 0, [*TO_ROBOT_AXES, 3]]
    angles = hinge_angles(clip.skeleton, robot, clip.rotations)
    # Rounding must not take an angle at its limit beyond it.
    angles = np.clip(angles, *(robot.limits + np.array([1, -1]) * 10.0**-_DECIMALS).T)
    text = io.StringIO()
    if bare := form != "motionbricks":
        table = np.c_[places, np.roll(roots, int(form == "kimodo"), axis=1), angles]
    else:
        text.write(",".join(["Frame", *ROOT_COLUMNS, *(f"{name}_dof" for name in robot.names)]) + "\n")
        table = np.c_[np.arange(len(places)), 100 * places, np.degrees(np.c_[euler_track(roots, "ZYX"), angles])]
    formats = ["%d"] * (not bare) + [f"%.{_DECIMALS}f"] * (table.shape[1] - (not bare))
    np.savetxt(text, table.round(_DECIMALS) + 0.0, formats, ",")  # Adding zero turns -0 into 0.
    return text.getvalue().encode()


def read_g1_csv(path: str | os.PathLike[str], character: Character, fps: float | None = None) -> Clip:
    """A clip on the robot's own skeleton, with the angles as they are written. fps: by default, the form's usual."""
    robot, skeleton = robot_of(character), character.skeleton
    rows = read_rows(read_text(Path(path), MAX_CAPTURE_BYTES, "a Unitree G1 CSV"), os.fspath(path), robot.names)
    if rows.shape[1] == len(ROOT_COLUMNS) + len(robot.names):
        places, roots, angles = rows[:, :3] / 100, from_euler(np.radians(rows[:, 3:6]), "ZYX"), np.radians(rows[:, 6:])
        readings, rate = [roots], _rate("motionbricks", fps)
    else:
        places, roots, angles = np.split(rows, [3, 7], axis=1)
        roots, rate = roots / np.linalg.norm(roots, axis=1, keepdims=True), _rate("unitree", fps)
        readings = [roots, np.roll(roots, -1, axis=1)]
    _require_plausible(os.fspath(path), robot, angles)
    offsets = np.tile(skeleton.offsets, (len(rows), 1, 1))
    offsets[:, 0] = places[:, FROM_ROBOT_AXES]
    turns = (hinge_rotations(skeleton, robot, each[:, [*FROM_ROBOT_AXES, 3]], angles) for each in readings)
    clip, *w_first = (Clip(Path(path).stem, skeleton, rate, offsets, each) for each in turns)
    return next((other for other in w_first if _unlikeliness(other) < 0.8 * _unlikeliness(clip) - 0.005), clip)


def robot_of(character: Character) -> Robot:
    if character.robot is None:
        raise PosewrightError(
            f"a .csv holds a Unitree G1's hinge angles, and {character.name} has no hinges; "
            "use --character unitree_g1, or write a .bvh or a .glb"
        )
    if not character.robot.true_size:
        raise PosewrightError("a .csv is for the Unitree G1 at its true size; leave out the height, or write a .glb")
    return character.robot


def _rate(form: Form, fps: float | None) -> float:
    if fps is not None and not 1 <= fps <= MAX_CAPTURE_FPS:
        raise PosewrightError(f"a CSV's rate must be from 1 to {MAX_CAPTURE_FPS:g} rows a second, not {fps:g}")
    return float(fps or USUAL_RATES[form])


def _unlikeliness(clip: Clip) -> float:
    """Metres by which its lowest joint is off the floor, and slides in a tenth of a second.

    Nothing in a file says where its w is. Read the wrong way, a robot is upside down, or walks facing backwards.
    """
    frames = np.unique(np.linspace(0, max(clip.frame_count - 2, 0), 200).astype(int))
    pairs = np.minimum([frames, frames + 1], clip.frame_count - 1)
    places = clip.skeleton.world(clip.offsets[pairs], clip.rotations[pairs])[0]
    now, later = places[:, np.arange(len(frames)), places[0, :, :, 1].argmin(axis=1)]
    slide = np.median(np.linalg.norm(later - now, axis=1)) * 0.1 * clip.fps
    return float(np.abs(now[:, 1] - _LOWEST_JOINT).mean() + slide)


def _require_plausible(name: str, robot: Robot, angles: Floats) -> None:
    """Generated clips stray a little past the limits. Far past them, the unit is wrong."""
    beyond = np.maximum(robot.limits[:, 0] - angles, angles - robot.limits[:, 1])
    frame, hinge = np.unravel_index(beyond.argmax(), beyond.shape)
    if beyond[frame, hinge] > np.pi / 2:
        raise PosewrightError(
            f"{name}: in frame {frame}, {robot.names[hinge]} is {np.degrees(angles[frame, hinge]):.0f}°, far past its "
            "limit; angles are degrees under a header, and radians without one"
        )
