"""A clip as a captioned GIF or MP4."""

import os
import subprocess
import tempfile
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from threading import Lock
from typing import IO

import numpy as np

from posewright.core.arrays import Pixels
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_MOVIE_SECONDS
from posewright.render import captions
from posewright.render.camera import plan_shot
from posewright.render.gif import Palette, write_gif
from posewright.render.shading import FLOOR_TONES
from posewright.render.stage import Stage

Progress = Callable[[int, int], None]  # Frames done, and frames in all

_FASTEST_GIF = 50.0  # Frames a second: browsers slow down any delay under two centiseconds.
_PALETTE_FRAMES = 6
_INDEX_BYTES, _INDEX_BYTES_A_FRAME = 2048, 32  # The most that an MP4's index takes
_BAR_HEIGHT = 3  # pixels
# The floor's light tones cover wide areas, where any step would show as a band.
_FLOOR_STEPS = np.r_[0:36:2, 36:90:4, 90:230:9]
_EXACT_COLOURS = np.array([*FLOOR_TONES[_FLOOR_STEPS], captions.PAPER, captions.INK, captions.ACCENT], np.uint8)


def require_length(seconds: float) -> None:
    if seconds > MAX_MOVIE_SECONDS:
        raise PosewrightError(
            f"a movie may last {MAX_MOVIE_SECONDS:g} s, and this motion lasts {seconds:.0f} s; "
            "shorten it, or write a .glb or a .png"
        )


def encode_gif(character: Character, clip: Clip, progress: Progress | None = None) -> bytes:
    """Each delay is rounded so that the running time stays true."""
    film = _Film(character, clip, area=480 * 480)
    frames = film.frames[:: int(np.ceil(clip.fps / _FASTEST_GIF))]
    ticks = np.floor(100 * np.array([*frames, len(film.frames)]) / clip.fps + 0.5).astype(int)
    if len(frames) > 1 and ticks[-1] - ticks[-2] < 2:
        frames, ticks = frames[:-1], np.delete(ticks, -2)
    spread = sorted({frames[round(place)] for place in np.linspace(0, len(frames) - 1, _PALETTE_FRAMES)})
    palette = Palette(film.pictures(spread), _EXACT_COLOURS)
    indexed = film.pictures(frames, progress, palette.indices)
    return write_gif(palette, zip(indexed, np.diff(ticks).clip(2, 0xFFFF).tolist(), strict=True))


def encode_mp4(character: Character, clip: Clip, progress: Progress | None = None) -> bytes:
    """H.264 in the form that browsers and phones play."""
    film = _Film(character, clip, area=720 * 720)
    try:
        # These files have no names, so not even a kill leaves them behind.
        with tempfile.TemporaryFile() as movie, tempfile.TemporaryFile() as log:
            return _through_ffmpeg(film, clip.fps, movie, log, progress)
    except OSError as error:
        way_out = "free some space there, set TMPDIR to another folder, or write a .gif"
        raise PosewrightError(f"cannot make the MP4 in the temporary folder ({error.strerror}); {way_out}") from error


def _through_ffmpeg(film: "_Film", fps: float, movie: IO[bytes], log: IO[bytes], progress: Progress | None) -> bytes:
    source = f"-f rawvideo -pix_fmt rgb24 -s {film.width}x{film.height} -r {fps} -i -"
    # From FFmpeg 7.1 on, the encoder takes its colour tags from the frames, and not from options of its own.
    tags = "color_primaries=bt709:color_trc=iec61966-2-1:colorspace=bt709:range=tv"
    colour = f"-vf scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,setparams={tags}"
    # The index comes first, for streaming. Room is left for it, since moving it there would open the file by name.
    container = f"-f mp4 -movflags +write_colr -moov_size {_INDEX_BYTES + _INDEX_BYTES_A_FRAME * len(film.frames)}"
    options = f"-v error -xerror {source} {colour} -c:v libx264 -preset veryfast -crf 19 {container}"
    try:
        # Without -xerror, some releases end well though a write has failed.
        command = [_ffmpeg(), *options.split(), "-y", "fd:" if os.name == "nt" else "/dev/stdout"]
        encoder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=movie, stderr=log)
    except (OSError, RuntimeError) as error:
        raise PosewrightError(f"cannot start FFmpeg ({error}); write a .gif, or set IMAGEIO_FFMPEG_EXE") from error
    with suppress(BrokenPipeError), encoder:  # If FFmpeg stops early, its log says why.
        assert encoder.stdin is not None
        for picture in film.pictures(film.frames, progress):
            encoder.stdin.write(picture.tobytes())
    movie.seek(0)
    if encoder.wait() != 0 or not (data := movie.read()):
        log.seek(0)
        reason = log.read(300).decode(errors="replace").strip() or f"is the disk of {tempfile.gettempdir()} full?"
        raise PosewrightError(f"FFmpeg could not write the MP4 ({reason}); write a .gif instead")
    return data


def _ffmpeg() -> str:
    import imageio_ffmpeg

    return str(imageio_ffmpeg.get_ffmpeg_exe())


class _Film:
    """A clip's pictures, each above its caption and a bar that shows the time."""

    def __init__(self, character: Character, clip: Clip, area: int) -> None:
        require_length(clip.seconds)
        shot = plan_shot(character, clip)
        aspect = 1.5 if shot.aspect > 1.25 else 1.0
        self.width, height = (2 * round((area * shape) ** 0.5 / 2) for shape in (aspect, 1 / aspect))
        self._stage = Stage(character, clip, (self.width, height), shot.camera((self.width, height)))
        self._clip = clip
        self._ends = [marker.end for marker in clip.markers]
        self._strip_height = captions.strip_height((marker.cue for marker in clip.markers), self.width)
        self._strips: dict[int, Pixels] = {}
        self._lettering = Lock()  # A font may be used by only one thread at a time.
        self.height = height + self._strip_height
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
        whole = np.vstack([picture, self._strip(frame / self._clip.fps)])
        bar = whole[len(picture) : len(picture) + _BAR_HEIGHT]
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
                if len(self._strips) > _PALETTE_FRAMES:
                    self._strips.clear()
                words = (self._clip.name, "", "")
                if index >= 0:
                    words = (markers[index].name, markers[index].cue, f"{index + 1} / {len(markers)}")
                self._strips[index] = captions.draw_strip(*words, self.width, self._strip_height)
            return self._strips[index]
