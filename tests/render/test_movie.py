import io
import subprocess
from itertools import pairwise

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image, ImageSequence

from posewright.bodies.mannequin import mannequin
from posewright.core.clip import Marker
from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_MOVIE_SECONDS
from posewright.render import captions
from posewright.render.movie import encode_gif, encode_video
from posewright.render.sheet import MOST_POSES, encode_sheet, key_poses
from posewright.render.still import render_still
from tests.formats.samples import box
from tests.render.scenes import RED, figure, gliding, mostly

POST = figure(box("post", (-0.2, 0, -0.2), (0.2, 1.7, 0.2), colour=RED))
STEPS = (Marker("Out", 0, 0.1, "Plié, Привет, 你好 🙂\0\ud800 " * 30), Marker("", 0.1, 0.2, "x" * 500))


def frames_of(gif):
    frames = ImageSequence.Iterator(Image.open(io.BytesIO(gif)))
    return zip(
        *((np.asarray(frame.convert("RGB")).astype(int), frame.info["duration"]) for frame in frames), strict=True
    )


@pytest.mark.parametrize("fps", [12, 30, 60, 240])
def test_gif_loop_lasts_as_long_as_the_clip_with_no_delay_that_browsers_slow(fps):
    _, delays = frames_of(encode_gif(POST, gliding(POST, fps // 2 + 1, fps=fps, loops=True)))
    assert (sum(delays), min(delays) >= 20) == (500, True)
    assert fps > 50 or len(delays) == fps // 2


def test_gif_is_close_to_the_true_picture_and_its_backdrop_does_not_flicker():
    body, calls = mannequin(), []
    clip = gliding(body, 9, (0.3, 0, 0))
    pictures, _ = frames_of(encode_gif(body, clip, lambda *call: calls.append(call)))
    true = render_still(body, clip, 7, (480, 480))
    error = np.abs(pictures[7][:480] - true).max(axis=-1)
    assert error.mean() < 0.7
    assert np.percentile(error[true.min(axis=-1) < 150], 75) <= 5
    assert all((picture[:480, :30] == pictures[0][:480, :30]).all() for picture in pictures)
    assert calls == [(done, 9) for done in range(1, 10)]


def test_caption_changes_when_its_step_ends():
    pictures, _ = frames_of(encode_gif(POST, gliding(POST, 7, markers=STEPS)))
    changes = [(a[485:] != b[485:]).any() for a, b in pairwise(pictures)]
    assert changes == [False, False, False, True, False, False]


def test_mp4_has_every_frame_in_true_colour(tmp_path):
    (tmp_path / "a.mp4").write_bytes(encode_video(POST, gliding(POST, 7, (0.5, 0, 0), markers=STEPS)))
    facts, *frames = imageio_ffmpeg.read_frames(str(tmp_path / "a.mp4"))
    last = np.frombuffer(frames[-1], np.uint8).reshape(*facts["size"][::-1], 3)
    assert (len(frames), facts["fps"], facts["pix_fmt"][:7]) == (7, 30, "yuv420p")
    true = render_still(POST, gliding(POST, 7, (0.5, 0, 0)), 6, (720, 720))
    assert np.abs(last[:720].astype(int) - true)[mostly(true, 0)].mean() < 4


def test_mp4_states_its_colours_and_can_be_streamed(tmp_path):
    (tmp_path / "a.mp4").write_bytes(data := encode_video(POST, gliding(POST, 3)))
    told = subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-i", tmp_path / "a.mp4"], capture_output=True, text=True)
    assert "yuv420p(tv, bt709/bt709/iec61966-2-1" in told.stderr
    assert data.index(b"moov") < data.index(b"colrnclx\0\x01\0\x0d\0\x01") < data.index(b"mdat")


def test_missing_ffmpeg_and_overlong_movie_are_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(tmp_path / "ffmpeg"))
    with pytest.raises(PosewrightError, match="cannot start FFmpeg"):
        encode_video(POST, gliding(POST))
    with pytest.raises(PosewrightError, match="a movie may last"):
        encode_gif(POST, gliding(POST, int(MAX_MOVIE_SECONDS) + 2, fps=1))


def test_sheet_shows_the_start_and_each_key_pose():
    sheet = Image.open(io.BytesIO(encode_sheet(POST, gliding(POST, 7, (0.5, 0, 0), markers=STEPS))))
    places = [np.nonzero(mostly(cell, 0))[1].mean() for cell in np.array_split(np.asarray(sheet), 3, axis=1)]
    assert places[0] + 20 < places[1] < places[2] - 20


def test_sheet_is_bounded_and_reaches_the_end():
    many = key_poses(gliding(POST, markers=tuple(Marker("step", n, n + 1) for n in range(500))))
    assert (len(many), many[-1].end) == (MOST_POSES, 500)
    assert [key.end for key in key_poses(gliding(POST, 8, fps=1))] == list(range(8))


@pytest.mark.parametrize("cue", ["keep the chest tall " * 4, "x" * 500, "你好" * 200])
def test_caption_stays_inside_its_strip(cue):
    strip = captions.draw_strip(cue, cue, "1 / 2", 300, captions.strip_height([cue], 300))
    assert (strip[40:] < 150).any()
    assert (strip[:, -10:] == 255).all()
    assert (strip[-3:] == 255).all()


def test_wrapping_keeps_every_word():
    cue = "Sit the hips back and keep the chest tall over the knees"
    lines = captions.wrap(cue, 15, 200, 3)
    assert (len(lines), " ".join(lines)) == (2, cue)
