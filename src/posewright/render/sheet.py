"""A clip's key poses side by side, as a PNG."""

import io
import math

import numpy as np
from PIL import Image

from posewright.core.character import Character
from posewright.core.clip import Clip, Marker
from posewright.core.errors import PosewrightError
from posewright.core.limits import MIN_PICTURE_SIDE
from posewright.core.look import USUAL_LOOK, Look
from posewright.render import captions
from posewright.render.camera import Size, plan_shot
from posewright.render.stage import Stage

MOST_POSES = 24
_POSES_WITHOUT_MARKERS = 8
_GAP = 8  # pixels


def encode_sheet(character: Character, clip: Clip, look: Look = USUAL_LOOK) -> bytes:
    """The start and each marker's key pose, all from one camera. Of many markers, an even spread is shown."""
    keys, shot = key_poses(clip), plan_shot(character, clip, view=look.direction)
    if look.pixels:
        columns, (width, height) = _best_grid(len(keys), look.pixels, shot.aspect)
    else:
        width, height = (440, 300) if shot.aspect > 1.25 else (320, 400)
        columns = math.ceil(len(keys) / math.ceil(len(keys) / (4 if width > height else 5)))
    zoom = captions.zoom_for((width, height))
    strip = captions.strip_height((key.cue for key in keys), width, zoom) if look.captions else 0
    size = width, height - strip * bool(look.pixels)
    across, down = width + _GAP, size[1] + strip + _GAP
    whole = look.pixels or (columns * across + _GAP, math.ceil(len(keys) / columns) * down + _GAP)
    sheet = Image.new("RGBA" if look.see_through else "RGB", whole, look.colour or captions.PAPER)
    frames = [frame_at(clip, key.end) for key in keys]
    pictures = Stage(character, clip, size, shot.camera(size), look.colour).pictures(frames, lambda _, drawn: drawn)
    for index, (key, picture) in enumerate(zip(keys, pictures, strict=True)):
        if strip:
            label = captions.draw_strip(key.name, key.cue, f"{key.end:.2f} s", width, strip, zoom)
            picture = captions.above(picture, label)
        sheet.paste(Image.fromarray(picture), (_GAP + index % columns * across, _GAP + index // columns * down))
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


def frame_at(clip: Clip, seconds: float) -> int:
    return min(max(round(seconds * clip.fps), 0), clip.frame_count - 1)


def _best_grid(count: int, size: Size, aspect: float) -> tuple[int, Size]:
    """The number of columns that leaves the figure largest in a sheet of this size, and a cell's size."""
    cells = {
        columns: ((size[0] - _GAP) // columns - _GAP, (size[1] - _GAP) // math.ceil(count / columns) - _GAP)
        for columns in range(1, count + 1)
    }
    columns = max(cells, key=lambda each: min(cells[each][0] / max(aspect, 0.7), cells[each][1]))
    if min(cells[columns]) < MIN_PICTURE_SIDE:
        raise PosewrightError(f"{count} key poses do not fit in {size[0]} by {size[1]} pixels; give a larger size")
    return columns, cells[columns]


def _spread(count: int, most: int) -> list[int]:
    return [round(place) for place in np.linspace(0, count - 1, min(count, most))]
