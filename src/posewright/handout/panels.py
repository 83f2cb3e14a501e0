"""An exercise's key pictures, each with its arrows and the instructions that go under it."""

import io
from dataclasses import dataclass

import numpy as np
from PIL import Image

from posewright.core.arrays import Floats, Pixels
from posewright.core.character import Character
from posewright.handout.content import Entry, Instruction
from posewright.render.arrows import arrows
from posewright.render.camera import plan_shot
from posewright.render.stage import Stage

DOTS_A_MILLIMETRE = 10
GAP = 3.0  # Millimetres between pictures
_TALL, _LOW = 45.0, 36.0  # Millimetres: the height of a picture of a body that is upright, and of one that lies


@dataclass(frozen=True, eq=False)
class Panel:
    jpeg: bytes
    arrows: list[Floats]  # (points, 2), millimetres from the picture's top left
    instructions: list[tuple[int, Instruction]]  # With their numbers


@dataclass(frozen=True, eq=False)
class Panels:
    columns: int
    width: float  # Millimetres, of each picture
    height: float
    panels: list[Panel]


def panels_of(character: Character, entry: Entry, room: float) -> Panels:
    """room: the millimetres across the page."""
    clip, shot = entry.clip, plan_shot(character, entry.clip, view=entry.view)
    spans = [each.frames for each in entry.instructions if each.frames]
    lies = shot.aspect > 1.25
    columns = 3 if lies or len(spans) <= 3 else 4
    columns += len(spans) == columns + 1  # Rather than a row for one picture
    width, height = (room + GAP) / columns - GAP, _LOW if lies else _TALL
    size = round(width * DOTS_A_MILLIMETRE), round(height * DOTS_A_MILLIMETRE)
    camera = shot.camera(size)
    jpegs = Stage(character, clip, size, camera).pictures([last for _, last in spans], lambda _, drawn: jpeg(drawn))
    panels: list[Panel] = []
    for number, instruction in enumerate(entry.instructions, 1):
        if instruction.frames:
            first, last = instruction.frames
            paths = arrows(character, clip, first, last, camera.view(last, size)) if last > first else []
            paths = [np.clip(path / DOTS_A_MILLIMETRE, 1, (width - 1, height - 1)) for path in paths]
            panels.append(Panel(next(jpegs), paths, []))
        panels[-1].instructions.append((number, instruction))
    return Panels(columns, width, height, panels)


def jpeg(picture: Pixels) -> bytes:
    Image.fromarray(picture).save(file := io.BytesIO(), "JPEG", quality=88, subsampling=0)
    return file.getvalue()
