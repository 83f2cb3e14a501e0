"""A clip's pictures in order, with their captions: what every movie is made from."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from threading import Lock

import numpy as np

from posewright.core.arrays import Pixels
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_MOVIE_SECONDS
from posewright.core.look import Look
from posewright.render import captions
from posewright.render.camera import plan_shot
from posewright.render.stage import Stage

Progress = Callable[[int, int], None]  # Frames done, and frames in all

_BAR_HEIGHT = 3  # pixels
_STRIPS_KEPT = 6


def require_length(seconds: float) -> None:
    if seconds > MAX_MOVIE_SECONDS:
        raise PosewrightError(
            f"a movie may last {MAX_MOVIE_SECONDS:g} s, and this motion lasts {seconds:.0f} s; "
            "shorten it, or write a .glb or a .png"
        )


class Film:
    """Each picture is above its caption and a bar that shows the time."""

    def __init__(self, character: Character, clip: Clip, look: Look, area: int) -> None:
        """area: the pixels of the picture without its caption, unless the look gives a size."""
        require_length(clip.seconds)
        shot = plan_shot(character, clip, view=look.direction)
        aspect = 1.5 if shot.aspect > 1.25 else 1.0
        width, height = look.pixels or (2 * round((area * shape) ** 0.5 / 2) for shape in (aspect, 1 / aspect))
        self._zoom, cues = captions.zoom_for((width, height)), (marker.cue for marker in clip.markers)
        self._strip_height = captions.strip_height(cues, width, self._zoom) if look.captions else 0
        size = width, height - self._strip_height * bool(look.pixels)
        self._stage = Stage(character, clip, size, shot.camera(size), look.colour)
        self._clip = clip
        self._ends = [marker.end for marker in clip.markers]
        self._strips: dict[int, Pixels] = {}
        self._lettering = Lock()  # A font may be used by only one thread at a time.
        self.width, self.height, self.see_through = width, size[1] + self._strip_height, look.see_through
        self.frames = range(max(1, clip.frame_count - clip.loops))  # A loop's last frame is its first again.

    def pictures(
        self, frames: Sequence[int], progress: Progress | None = None, finish: Callable[[Pixels], Pixels] = np.asarray
    ) -> Iterator[Pixels]:
        drawn = self._stage.pictures(frames, lambda frame, picture: finish(self._captioned(frame, picture)))
        for done, picture in enumerate(drawn, 1):
            if progress is not None:
                progress(done, len(frames))
            yield picture

    def _captioned(self, frame: int, picture: Pixels) -> Pixels:
        if not self._strip_height:
            return picture
        whole = captions.above(picture, self._strip(frame / self._clip.fps))
        bar = whole[len(picture) : len(picture) + max(1, round(_BAR_HEIGHT * self._zoom)), :, :3]
        bar[:] = captions.RULE
        bar[:, : round(self.width * (frame + 1) / len(self.frames))] = captions.ACCENT
        return whole

    def _strip(self, seconds: float) -> Pixels:
        markers = self._clip.markers
        index = bisect_left(self._ends, seconds - 1e-6)
        if index == len(markers) or markers[index].start > seconds + 1e-6:
            index = -1
        with self._lettering:
            if index not in self._strips:
                if len(self._strips) > _STRIPS_KEPT:
                    self._strips.clear()
                words = (self._clip.name, "", "")
                if index >= 0:
                    words = (markers[index].name, markers[index].cue, f"{index + 1} / {len(markers)}")
                self._strips[index] = captions.draw_strip(*words, self.width, self._strip_height, self._zoom)
            return self._strips[index]
