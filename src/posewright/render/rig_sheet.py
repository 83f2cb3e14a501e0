"""A rig as a PNG: the skin in its bones' colours, with the skeleton drawn over it, from three sides."""

import colorsys
import io
from collections.abc import Collection
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw

from posewright.core.arrays import Floats, Pixels
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.humanoid import FIRST_FINGER, INDEX
from posewright.render import captions
from posewright.render.camera import plan_shot
from posewright.render.stage import Stage

_VIEWS = {"Front": 0.0, "Left side": 90.0, "Back": 180.0}  # Azimuths, in degrees
_SIZE = (600, 720)
_FINE = 3  # Lines are drawn this much larger and reduced, to smooth them.
_DOUBT = (220, 30, 30)
_HUE_STEP = 0.382  # The golden angle, so that neighbouring bones differ


def encode_rig_sheet(character: Character, doubtful: Collection[str] = ()) -> bytes:
    """doubtful: the joints to mark in red."""
    skeleton = character.skeleton
    hues = np.arange(len(skeleton.names)) * _HUE_STEP % 1
    colours = np.array([colorsys.hsv_to_rgb(hue, 0.85, 0.8) for hue in hues])
    parts = tuple(
        replace(
            part,
            colour=(1.0, 1.0, 1.0),
            texture=None,
            vertex_colours=np.einsum("vk,vkc->vc", part.weights, colours[part.bones]),
        )
        for part in character.parts
    )
    painted = replace(character, parts=parts)
    rest = Clip("rest", skeleton, 1.0, skeleton.offsets[None], skeleton.rotations[None])
    camera = replace(plan_shot(painted, rest, 0.0), elevation=3.0).camera(_SIZE)
    strip, panels = captions.strip_height([""], _SIZE[0]), []
    legend = "A colour for each bone" + "; red joints are unsure" * bool(doubtful)
    for title, azimuth in _VIEWS.items():
        turned = replace(camera, azimuth=azimuth)
        picture = _with_bones(
            Stage(painted, rest, _SIZE, turned).picture(0), character, turned.view(0, _SIZE), doubtful
        )
        panels.append(np.vstack([picture, captions.draw_strip(title, "", legend, _SIZE[0], strip)]))
    encoded = io.BytesIO()
    Image.fromarray(np.hstack(panels)).save(encoded, "PNG")
    return encoded.getvalue()


def _with_bones(picture: Pixels, character: Character, view: Floats, doubtful: Collection[str]) -> Pixels:
    """view: (3, 4), as `Camera.view` gives it."""
    seen = character.skeleton.world()[0] @ view[:, :3].T + view[:, 3]
    points = (_FINE * seen[:, :2] / seen[:, 2:]).tolist()
    layer = Image.new("RGBA", (_FINE * _SIZE[0], _FINE * _SIZE[1]))
    draw = ImageDraw.Draw(layer)
    marked = {character.bones[joint] for joint in doubtful}
    radii = {bone: _FINE * (4 if INDEX[joint] < FIRST_FINGER else 2) for joint, bone in character.bones.items()}
    for bone, radius in radii.items():
        if (parent := character.skeleton.parents[bone]) >= 0:
            draw.line([*points[parent], *points[bone]], captions.INK, radius // 2)
    for bone, radius in radii.items():
        x, y = points[bone]
        fill, radius = (_DOUBT, 3 * radius // 2) if bone in marked else (captions.PAPER, radius)
        draw.ellipse([x - radius, y - radius, x + radius, y + radius], fill, captions.INK, _FINE)
    whole = Image.alpha_composite(Image.fromarray(picture).convert("RGBA"), layer.reduce(_FINE))
    return np.asarray(whole.convert("RGB"))
