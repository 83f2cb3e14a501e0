"""A clip's key poses side by side, as a PNG."""

import io
import math
from collections.abc import Iterable

import numpy as np
from PIL import Image

from posewright.core.arrays import Pixels
from posewright.core.character import Character
from posewright.core.clip import Clip, Marker
from posewright.render import captions
from posewright.render.camera import Shot, plan_shot
from posewright.render.stage import Stage

MOST_POSES = 24
_POSES_WITHOUT_MARKERS = 8
_GAP = 8  # pixels


def encode_sheet(character: Character, clip: Clip) -> bytes:
    """The start and each marker's key pose, all from one camera. Of many markers, an even spread is shown."""
    keys = key_poses(clip)
    shot = plan_shot(character, clip)
    width, height = (440, 300) if shot.aspect > 1.25 else (320, 400)
    strip = captions.strip_height((key.cue for key in keys), width)
    rows = math.ceil(len(keys) / (4 if width > height else 5))
    columns = math.ceil(len(keys) / rows)
    across, down = width + _GAP, height + strip + _GAP
    sheet = Image.new("RGB", (columns * across + _GAP, rows * down + _GAP), captions.PAPER)
    pictures = key_pictures(character, clip, keys, shot, (width, height))
    for index, (key, picture) in enumerate(zip(keys, pictures, strict=True)):
        label = captions.draw_strip(key.name, key.cue, f"{key.end:.2f} s", width, strip)
        corner = (_GAP + index % columns * across, _GAP + index // columns * down)
        sheet.paste(Image.fromarray(np.vstack([picture, label])), corner)
    encoded = io.BytesIO()
    sheet.save(encoded, "PNG")
    return encoded.getvalue()


def key_poses(clip: Clip) -> list[Marker]:
    """What the sheet shows: each at its `end`."""
    if not clip.markers:
        frames = _spread(clip.frame_count, _POSES_WITHOUT_MARKERS)
        return [Marker(f"Frame {frame}", frame / clip.fps, frame / clip.fps) for frame in frames]
    keys = [Marker("Start", 0.0, 0.0, clip.name), *clip.markers]
    return [keys[index] for index in _spread(len(keys), MOST_POSES)]


def key_pictures(
    character: Character, clip: Clip, keys: list[Marker], shot: Shot, size: tuple[int, int]
) -> Iterable[Pixels]:
    frames = [min(max(round(key.end * clip.fps), 0), clip.frame_count - 1) for key in keys]
    return Stage(character, clip, size, shot.camera(size)).pictures(frames, lambda _, drawn: drawn)


def _spread(count: int, most: int) -> list[int]:
    return [round(place) for place in np.linspace(0, count - 1, min(count, most))]
