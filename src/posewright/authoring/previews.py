"""One small picture that stands for a motion."""

import io

import numpy as np
from PIL import Image

from posewright.api.motion import Motion
from posewright.render.still import render_still

_SAMPLES = 60


def preview_jpeg(motion: Motion, size: tuple[int, int]) -> bytes:
    """Of the pose that is least like the first."""
    clip = motion.clip
    frames = np.linspace(0, clip.frame_count - 1, _SAMPLES).astype(int)
    places = clip.skeleton.world(clip.offsets[frames], clip.rotations[frames])[0]
    places -= places[:, [motion.character.bones["pelvis"]]] * [1, 0, 1]
    frame = int(frames[np.square(places - places[0]).sum(axis=(1, 2)).argmax()])
    encoded = io.BytesIO()
    Image.fromarray(render_still(motion.character, clip, frame, size)).save(encoded, "JPEG", quality=85)
    return encoded.getvalue()
