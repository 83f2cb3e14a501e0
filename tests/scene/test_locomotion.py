import numpy as np
import pytest

import posewright as pw
from benchmarks.wandering import joints_of
from posewright.scene.documents import MODES
from tests.scene.playing import AHEAD, BACK, LEFT, cube, drive, path_of, scene_of


def speed_of(frames):
    path = path_of(frames)
    return abs(path[-1] - path[0]) * 30 / (len(path) - 1)


def facing_of(runtime, frames):
    """The mean direction that the hips face, in the scene."""
    body = runtime.character
    places = body.skeleton.world(
        np.array([each.offsets for each in frames]), np.array([each.rotations for each in frames])
    )
    left = (places[0][:, body.bones["hip_left"]] - places[0][:, body.bones["hip_right"]]).mean(axis=0)
    return complex(left[0], -left[2]) * -1j / np.hypot(left[0], left[2])


@pytest.mark.parametrize("speed", [0.6, 1.3, 2.0, 3.0, 4.2])
def test_steady_speed_is_that_asked_for(speed):
    frames = drive(pw.Runtime(scene_of()), 7, AHEAD, speed=speed)
    assert speed_of(frames[90:]) == pytest.approx(speed, rel=0.1)


@pytest.mark.parametrize("mode", MODES)
def test_every_mode_goes_where_it_is_told_and_comes_to_rest(mode):
    runtime = pw.Runtime(scene_of())
    going, resting = drive(runtime, 7, (0.6, -0.8), mode=mode), drive(runtime, 3, mode=mode)
    way = np.diff(path_of(going)[[90, -1]])[0]
    assert abs(np.angle(way / (0.6 - 0.8j))) < 0.1 and abs(way) > 1.2
    crouched = "crouch_" * (mode == "crouching")
    assert (going[-1].state, resting[-1].state) == (f"{crouched}locomotion", f"{crouched}idle")
    assert speed_of(resting[-20:]) < 0.03
    faces = facing_of(runtime, going[90:])
    assert abs(np.angle(faces / (-1j if mode in ("strafing", "crouching") else way))) < 0.3


@pytest.mark.parametrize("run", [False, True])
@pytest.mark.parametrize("move", [LEFT, BACK])
@pytest.mark.parametrize("seconds", [3.0, 3.3])
def test_change_of_direction_shows_within_a_third_of_a_second(run, move, seconds):
    turned, straight = pw.Runtime(scene_of()), pw.Runtime(scene_of())
    for runtime in (turned, straight):
        drive(runtime, seconds, AHEAD, run=run)
    apart = path_of(drive(turned, 0.3, move, run=run)) - path_of(drive(straight, 0.3, AHEAD, run=run))
    wanted = complex(*move) - complex(*AHEAD)
    assert (30 * (apart[-1] - apart[-2]) / wanted * abs(wanted)).real > 0.3  # Metres a second, the new way


@pytest.mark.parametrize("run", [False, True])
def test_solid_cube_stops_the_character_with_no_joint_in_it(run):
    runtime = pw.Runtime(scene_of(cube((0, -6, 1), (6, 0.1, 2))))
    frames = drive(runtime, 9, AHEAD, run=run)
    assert 550 < joints_of(runtime, frames)[..., 2].max() < 590
    assert frames[-1].state == "idle"
    assert path_of(drive(runtime, 3, BACK))[-1].imag > -4


def test_wall_that_is_met_at_a_slant_is_walked_along():
    path = path_of(drive(pw.Runtime(scene_of(cube((0, -2, 1), (40, 0.2, 2)))), 8, (0.9, -0.44)))
    assert path.imag.min() > -1.7 and path[-1].real > 6


def test_only_a_crouching_character_passes_under_a_bar_and_it_stays_down_there():
    runtime = pw.Runtime(scene_of(cube((0, -3, 1.6), (6, 1.0, 0.12))))
    assert path_of(drive(runtime, 5, AHEAD))[-1].imag > -2.5
    while runtime.step(AHEAD, mode="crouching").position[1] > -2.9:
        pass
    under = drive(runtime, 0.5) + drive(runtime, 4, AHEAD)
    assert under[14].state.startswith("crouch") and under[-1].state == "locomotion"
    heads = joints_of(runtime, under)[:, 4]
    assert heads[np.abs(heads[:, 2] - 300) < 60, 1].max() < 140


@pytest.mark.parametrize(
    ("pressed", "cause"),
    [({"mode": "flying"}, "flying"), ({"move": (np.nan, 0)}, "finite"), ({"speed": -1}, "not negative")],
)
def test_bad_input_is_refused_and_the_runtime_goes_on(pressed, cause):
    runtime = pw.Runtime(scene_of())
    with pytest.raises(pw.PosewrightError, match=cause):
        runtime.step(**pressed)
    assert path_of(drive(runtime, 2, AHEAD))[-1].imag < -1
