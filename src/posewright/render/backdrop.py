"""A picture on a plain or a transparent background, in place of the studio."""

import numpy as np
from PIL import Image

from posewright.core import srgb
from posewright.core.arrays import Pixels
from posewright.core.look import Rgba
from posewright.render.raster import SAMPLES, Singles
from posewright.render.shading import BACKDROP

_LINEAR = srgb.to_linear(np.arange(256) / 255)
_SHADE = [max(0, round(255 * (1 - level / BACKDROP[0]))) for level in range(256)]  # By the red left of the backdrop


def on_background(background: Rgba, floor: Pixels, body: Pixels, nearness: Singles, corner: tuple[int, int]) -> Pixels:
    """(height, width, 3), or 4 with straight alpha if the background is not opaque.

    floor: (height, width, 3), the shadow on the bare backdrop. body: likewise, the surfaces on black.
    nearness: the samples that those were drawn from, whose top left is at the pixel `corner`.
    """
    image = Image.new("RGBA", (floor.shape[1], floor.shape[0]), background)
    shadow = Image.new("RGBA", image.size)
    shadow.putalpha(Image.fromarray(floor[..., 0]).point(_SHADE))
    image.alpha_composite(shadow)
    if nearness.size:
        cover = np.asarray(Image.fromarray((nearness > 0) * np.uint8(255)).reduce(SAMPLES))
        layer = np.dstack([body[corner[1] :, corner[0] :][: cover.shape[0], : cover.shape[1]], cover])
        edge = (cover > 0) & (cover < 255)  # These were mixed with the black, which would show as a dark fringe.
        layer[edge, :3] = np.interp(_LINEAR[layer[edge, :3]] * 255 / cover[edge, None], _LINEAR, np.arange(256))
        image.alpha_composite(Image.fromarray(layer), corner)
    return np.asarray(image if background[3] < 255 else image.convert("RGB"))
