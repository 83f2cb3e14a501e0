"""Tint parts of a body. It is laid over the finished picture, so that it shows on dark clothes and textures too."""

import numpy as np
from PIL import Image

from posewright.core.arrays import Floats, Pixels
from posewright.core.character import Character
from posewright.core.highlights import SEGMENTS
from posewright.core.humanoid import FIRST_FINGER, INDEX, PARENTS
from posewright.render.raster import SAMPLES, FaceIds, Singles
from posewright.render.surfaces import Surfaces

TINT = np.array([255, 196, 30])  # sRGB
_STRENGTH = 0.72
_JOINT_RADIUS = 0.075  # Of the body's height, at which the tint round a joint has faded out


def face_shares(character: Character, surfaces: Surfaces, parts: tuple[str, ...]) -> Pixels:
    """(triangles,), from 0 to 255: how far each belongs to one of the parts."""
    positions, shares = surfaces.rest[:, :3], np.zeros(len(surfaces.rest))
    radius = _JOINT_RADIUS * max(float(part.positions[:, 1].max()) for part in character.parts)
    for part in parts:
        if part in SEGMENTS:
            shares += _moved_by(character, surfaces, [SEGMENTS[part]])
        elif part in character.bones:
            away = np.linalg.norm(positions - character.skeleton.world()[0][character.bones[part]], axis=1) / radius
            meeting = [part, str(PARENTS[part]), *(["chest"] if part.startswith("shoulder") else [])]
            shares += np.clip(3 * (1 - away), 0, 1) * _moved_by(character, surfaces, meeting)
    return np.asarray(255 * shares.clip(0, 1)[surfaces.faces[:, :3]].mean(axis=1), np.uint8)


def tint(image: Pixels, shares: Pixels, nearness: Singles, seen: FaceIds, corner: tuple[int, int]) -> None:
    """nearness, seen: the samples that the body was drawn from, whose top left is at the pixel `corner`."""
    cover = np.asarray(Image.fromarray(shares.take(seen, mode="clip") * (nearness > 0)).reduce(SAMPLES))
    window, tinted = image[corner[1] :, corner[0] :][: cover.shape[0], : cover.shape[1]], cover > 0
    under = window[tinted].astype(float)
    shaded = TINT * (0.8 + 0.2 * under.max(axis=1, keepdims=True) / 255)
    window[tinted] = under + (shaded - under) * (_STRENGTH / 255) * cover[tinted, None]


def _moved_by(character: Character, surfaces: Surfaces, joints: list[str]) -> Floats:
    """(vertices,): the weight of these joints' bones, with the twist bones, fingers and toes that hang from them."""
    main = {bone for joint, bone in character.bones.items() if INDEX[joint] < FIRST_FINGER and joint[:3] != "toe"}
    wanted = {character.bones[joint] for joint in joints if joint in character.bones}
    own = np.zeros(len(character.skeleton.parents) + 1, bool)  # The last is the scenery's, and a root's parent.
    for bone, parent in enumerate(character.skeleton.parents.tolist()):
        own[bone] = bone in wanted if bone in main else own[parent]
    return np.asarray((surfaces.weights * own[surfaces.bones]).sum(axis=1))
