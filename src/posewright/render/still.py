"""One frame as a picture."""

from posewright.core.arrays import Pixels
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_PICTURE_SIDE
from posewright.render.camera import Camera, Size, plan_shot
from posewright.render.stage import Stage


def render_still(
    character: Character,
    clip: Clip,
    frame: int = 0,
    size: Size = (512, 512),
    azimuth: float | None = None,
    camera: Camera | None = None,
) -> Pixels:
    """A picture (height, width, 3) in sRGB. Every frame of a clip is seen from the same place.

    azimuth: degrees; 0 looks from the front and 90 from the figure's left. By default, the view that suits the motion.
    camera: replaces the framing altogether, as for a close-up.
    """
    if not all(1 <= side <= MAX_PICTURE_SIDE for side in size):
        raise PosewrightError(f"a picture's sides must be 1 to {MAX_PICTURE_SIDE} pixels, not {size[0]} by {size[1]}")
    if not -clip.frame_count <= frame < clip.frame_count:
        raise PosewrightError(f"there is no frame {frame}; the clip has frames 0 to {clip.frame_count - 1}")
    return Stage(character, clip, size, camera or plan_shot(character, clip, azimuth).camera(size)).picture(frame)
