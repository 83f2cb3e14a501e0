"""Made-up requests: the motion is a person's, whatever the approach."""

import numpy as np
import pytest

import posewright as pw
from benchmarks.requests import LIMITS, STANDING, faults, requests
from posewright.api.end_poses import End, Sampling
from posewright.core.humanoid import INDEX
from posewright.core.signals import runs
from posewright.motion.inbetween.duration import frames_of
from posewright.motion.inbetween.pipeline import Bridger
from posewright.solve.body.kinematic_tree import HEADING, X, Y, Z
from posewright.solve.body.placing import place_of, set_down

LENGTHS = [frames_of(tokens) for tokens in range(6, 17)]


@pytest.fixture(scope="module")
def body():
    return pw.load_character("mannequin")


@pytest.fixture(scope="module")
def bridger(body):
    return Bridger(body)


def between(bridger, context, target, lengths=LENGTHS, **options):
    return bridger.bridge(bridger.moment(context, -1), bridger.moment(target, 0), lengths, **options)


def leaving(body, source, seconds):
    poses = End(source, Sampling(True, seconds)).solved(body)
    return set_down(poses, 0, poses[-1, HEADING], -1)


def arriving(body, source, seconds, place, degrees=0):
    poses = End(source, Sampling(False, seconds)).solved(body)
    return set_down(poses, place, poses[0, HEADING] + np.radians(degrees))


def steps_in(bridge):
    return sum(len(runs(~down)) for down in bridge.bearing.T)


def test_a_sample_of_the_grid_is_sound_and_arrives(body, bridger):
    clean = []
    for request in list(requests(body, 1.0, 1))[::7]:
        bridge = between(bridger, request.context, request.target)
        found = faults(body, bridger, request, bridge)
        assert found["arrival"] < 1 and found["angle"] < 2, request.name
        if not bridge.impossible:
            clean.append(all(found[name] <= limit for name, limit in LIMITS.items()))
    assert len(clean) > 40
    assert np.mean(clean) > 0.9  # `python -m benchmarks inbetweening` holds the whole grid to 95%.


def test_target_two_metres_off_and_turned_round_is_reached_by_steps(body, bridger):
    bridge = between(bridger, leaving(body, STANDING, 1), arriving(body, STANDING, 0.9, 1.7 + 1j, 180))
    assert not bridge.impossible
    assert steps_in(bridge) >= 4
    path = bridge.poses[:, Z] + 1j * bridge.poses[:, X]
    aside = ((path - path[0]) / (path[-1] - path[0]) * abs(path[-1] - path[0])).imag
    assert np.abs(aside).max() > 0.05


def test_far_target_is_run_to_and_a_near_one_walked_to(body, bridger):
    context = leaving(body, "gait:walk", 0.1)
    far, near = (between(bridger, context, arriving(body, "gait:walk", 0.1, metres), [44]) for metres in (4.5, 2))
    assert (~far.bearing.any(axis=1)).sum() >= 4
    assert near.bearing.any(axis=1).all()


def test_length_grows_with_the_distance_and_the_turn(body, bridger):
    context = leaving(body, STANDING, 1)
    near, far, turned = (
        len(between(bridger, context, arriving(body, STANDING, 0.9, *where)).poses)
        for where in ((0.2,), (2.0,), (0.2, 170))
    )
    assert near < min(far, turned)
    assert {near - 2, far - 2, turned - 2} <= set(LENGTHS)


def test_airborne_target_is_reached_by_a_take_off_and_a_ballistic_arc(body, bridger):
    target = arriving(body, "gait:run", 0.25, 3.2)[:1]
    target[:, Y] += 0.45
    bridge = between(bridger, leaving(body, "gait:run", 0.05), target, [26])
    first, last = runs(~bridge.bearing.any(axis=1))[-1]
    assert last == len(bridge.poses) - 1 and last - first >= 6
    placed = bridger.build.tree.place(bridge.poses[first + 1 : last])
    hips = placed[:, [INDEX["hip_left"], INDEX["hip_right"]], Y].mean(axis=1)
    assert -2 * np.polyfit(np.arange(len(hips)) / 30, hips, 2)[0] == pytest.approx(9.81, rel=0.15)


def test_seat_is_turned_to_and_then_sat_on(body, bridger):
    target = arriving(body, "example:seated-knee-extension", 0, 1.5, 180)
    bridge = between(bridger, leaving(body, "gait:walk", 0.1), target, [58])
    heights = bridge.poses[:, Y]
    halfway_down = np.flatnonzero(heights > (heights[0] + heights[-1]) / 2)[-1]
    assert abs(bridge.poses[halfway_down, HEADING] - bridge.poses[-1, HEADING]) < np.radians(25)
    assert bridge.bearing[-6:].all()


def test_crouch_stays_as_low_between_two_crouched_ends(body, bridger):
    context, target = leaving(body, "gait:crouch", 0.1), arriving(body, "gait:crouch", 0.1, 1.0)
    heads = bridger.build.tree.place(between(bridger, context, target, [30], by_rule=True).poses)[:, INDEX["head"], Y]
    assert heads.max() < max(heads[0], heads[-1]) + 0.08


@pytest.mark.parametrize("seconds", [0.05, 0.25, 0.45, 0.6])
def test_runner_who_must_stop_short_steps_on_and_back_and_does_not_topple(body, bridger, seconds):
    bridge = between(bridger, leaving(body, "gait:run", seconds), arriving(body, STANDING, 0.9, 0.3))
    placed = bridger.build.tree.place(bridge.poses)[..., Z]
    lean = placed[:, INDEX["pelvis"]] - placed[:, [INDEX["ankle_left"], INDEX["ankle_right"]]].mean(axis=1)
    assert np.abs(np.convolve(lean, np.ones(15) / 15, "valid")).max() < 0.42


def test_request_that_nobody_could_meet_says_why_and_still_arrives(body, bridger):
    target = arriving(body, STANDING, 0.9, -4)
    bridge = between(bridger, leaving(body, "gait:run", 0.05), target, [18])
    assert "a person manages" in bridge.impossible
    assert abs(place_of(bridge.poses[-1]) - place_of(target[0])) < 0.01


def test_same_request_gives_the_same_motion(body, bridger):
    context, target = leaving(body, "gait:walk", 0.4), arriving(body, "gait:run", 0.25, 2 - 2j, -90)
    first = between(bridger, context, target)
    between(bridger, target, context)
    assert np.array_equal(first.poses, between(bridger, context, target).poses)
    assert np.array_equal(first.poses, between(Bridger(body), context, target).poses)


def test_motion_does_not_depend_on_where_or_which_way_it_happens(body, bridger):
    context, target = leaving(body, "gait:walk", 0.4), arriving(body, STANDING, 0.9, 1.5 + 0.5j, 45)
    both = set_down(np.concatenate([context, target]), 30 - 70j, 2.0)
    here, there = between(bridger, context, target), between(bridger, both[:4], both[4:])
    assert np.abs(here.poses[:, 6:] - there.poses[:, 6:]).max() < 0.02


@pytest.mark.parametrize("name", ["kenney", "knight"])
def test_one_generator_serves_bodies_of_other_proportions(shared, name):
    body = pw.load_character(shared / "characters" / "rigged" / f"{name}.glb")
    motion = pw.inbetween("gait:walk", STANDING, body, ahead=1.5 * Bridger(body).build.leg, turn=90, to_time=0.9)
    verdicts = {verdict.gate: verdict for verdict in motion.report.verdicts}
    assert max((reading.amount for reading in verdicts["sliding"].readings), default=0) < 2
    assert max((reading.amount for reading in verdicts["floor"].readings), default=0) < 1
