"""Characters and clips as a page draws them, ready for `packet.pack`. web/src/view/data.ts has the same fields."""

import io
from typing import Any

import numpy as np
from PIL import Image

from posewright.core.arrays import Pixels
from posewright.core.character import Character, Part
from posewright.core.clip import Clip
from posewright.core.prop_mesh import prop_part

TEXTURE_SIDE = 2048  # Pixels: more than a view shows of any one texture
_STILL = 1e-6  # Metres: a bone that stays this near its rest offset is not sent frame by frame.


def body_data(character: Character) -> dict[str, Any]:
    skeleton = character.skeleton
    textures = {id(part.texture): part.texture for part in character.parts if part.texture is not None}
    indices = {key: index for index, key in enumerate(textures)}
    skins = [
        {"bones": part.bones, "weights": part.weights, "uvs": part.uvs, "texture": indices.get(id(part.texture))}
        for part in character.parts
    ]
    return {
        "name": character.name,
        "height": max(float(part.positions[:, 1].max()) for part in character.parts),
        "names": skeleton.names,
        "parents": skeleton.parents,
        "offsets": skeleton.offsets,
        "rotations": skeleton.rotations,
        "joints": dict(character.bones),
        "parts": [_surface(part) | skin for part, skin in zip(character.parts, skins, strict=True)],
        "textures": [_image(pixels) for pixels in textures.values()],
    }


def clip_data(clip: Clip) -> dict[str, Any]:
    moving = np.flatnonzero(np.abs(clip.offsets - clip.skeleton.offsets).max(axis=(0, 2), initial=0) > _STILL)
    return {
        "name": clip.name,
        "fps": clip.fps,
        "frames": clip.frame_count,
        "loops": clip.loops,
        "rotations": clip.rotations,
        "moving": moving,
        "offsets": clip.offsets[:, moving],
        "markers": clip.markers,
        "props": [_surface(prop_part(prop)) for prop in clip.props],
    }


def _surface(part: Part) -> dict[str, Any]:
    return {
        "name": part.name,
        "positions": part.positions,
        "normals": part.normals,
        "faces": part.faces,
        "colour": part.colour,
        "colours": part.vertex_colours,
    }


def _image(pixels: Pixels) -> Pixels:
    """The bytes of a WebP file. A small texture is often a palette, whose cells must not bleed."""
    image, file = Image.fromarray(pixels), io.BytesIO()
    image.thumbnail((TEXTURE_SIDE, TEXTURE_SIDE))
    image.save(file, "WEBP", lossless=max(image.size) <= 256, quality=90, method=1, exact=True)
    return np.frombuffer(file.getvalue(), np.uint8)
