"""A robot's CSV files: writing one in a chosen form, and playing one on the robot as it was recorded."""

import os
from dataclasses import replace

from posewright.api.motion import Motion, plan_for
from posewright.api.requests import Request
from posewright.core.character import Character
from posewright.core.hinges import retimed
from posewright.core.looping import require_room
from posewright.formats.atomic import write_atomically
from posewright.formats.g1_csv import encode_g1_csv
from posewright.formats.g1_forms import DEFAULT_FORM, Form
from posewright.gates.subject import Subject


def save_g1_csv(
    motion: Motion, path: str | os.PathLike[str], form: Form = DEFAULT_FORM, fps: float | None = None
) -> None:
    """Write a motion on `unitree_g1` as a CSV. It is a kinematic reference, and cannot drive the robot by itself.

    form: `motionbricks` (a header, centimetres, degrees) or `unitree` (no header, metres, a quaternion, radians).
    fps: rows a second. By default 120 and 30, which is what readers of each form assume.
    """
    plan_for([motion]).claim(path, [".csv"])
    write_atomically(path, encode_g1_csv(motion.character, motion.clip, form, fps))


def replayed(request: Request, character: Character, loops: int = 1) -> Motion | None:
    """A robot's own clip on that robot, with nothing solved. None for any other request, which `animate` solves."""
    recording, options, robot = request.recording, request.options, character.robot
    if recording is None or robot is None or not robot.true_size or loops != 1 or options.in_place:
        return None
    seconds = min(recording.seconds, options.end or recording.seconds) - options.start
    require_room(seconds * options.fps, 1)
    clip = retimed(replace(recording, skeleton=character.skeleton), robot, options.fps, options.start, seconds)
    return Motion(Subject.playing(character, clip), request, clip)
