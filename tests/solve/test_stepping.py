"""A planted foot that is needed elsewhere steps or hops there."""

import numpy as np
import pytest

import posewright as pw
from posewright.bodies.mannequin import Proportions, build_mannequin
from posewright.gates.motion.sliding import sliding
from tests.solve.solving import FEET, document, play

MOVES = {
    "wide stance": f"1.5s settle; hips: abduct 20; {FEET}",
    "hop": f"0.45s settle; hips: abduct 20; {FEET}",
    "walk": f"3s flow; travel: 0 2; {FEET}",
    "sidestep": f"2s flow; travel: -0.9 0; {FEET}",
    "half turn": f"1.5s settle; turn: 180; {FEET}",
    "pivot": "1.5s flow; turn: 360; knee_right: flex 90; ankle_left: plantarflex 30; pin: foot_left floor",
    "lunge": f"1.5s settle; hip_left: flex 60; knee_left: flex 60; hip_right: extend 20; {FEET}",
}


def lifts(played, side):
    heights = played.at(f"toe_{side}")[: played.keys[1] + 1, 1]
    return heights > heights[0] + 0.008


@pytest.mark.parametrize("move", MOVES)
def test_nothing_slides_or_sinks(move):
    verdicts = {verdict.gate: verdict for verdict in pw.animate(document(MOVES[move])).report.verdicts}
    assert verdicts["sliding"].worst <= 1 and verdicts["floor"].worst <= 0.5


@pytest.mark.parametrize("move", ["wide stance", "walk", "sidestep", "half turn"])
def test_with_time_enough_the_feet_take_turns(move):
    played = play(document(MOVES[move]))
    left, right = lifts(played, "left"), lifts(played, "right")
    assert left.any() and right.any() and not (left & right).any()


def test_with_little_time_both_feet_hop():
    played = play(document(MOVES["hop"]))
    assert (lifts(played, "left") & lifts(played, "right")).any()
    assert played.at("toe_left")[played.keys[1], 0] > 0.3


def test_a_long_way_takes_several_strides_and_arrives():
    played = play(document(MOVES["walk"]))
    assert np.count_nonzero(np.diff(lifts(played, "left").astype(int)) > 0) >= 2
    assert played.at("pelvis")[90, ::2] == pytest.approx([0, 2], abs=0.03)


def test_feet_never_cross_in_a_sidestep():
    played = play(document(MOVES["sidestep"]))
    assert (played.at("ankle_left")[:, 0] - played.at("ankle_right")[:, 0]).min() > 0.1


def test_a_single_foot_pivots_on_its_ball():
    played = play(document(MOVES["pivot"]))
    assert np.ptp(played.at("toe_left")[:46], axis=0).max() < 0.03
    assert played.at("shoulder_left")[22, 0] < played.at("shoulder_right")[22, 0]


def test_one_foot_makes_a_lunge():
    played = play(document(MOVES["lunge"]))
    assert lifts(played, "left").any() != lifts(played, "right").any()


@pytest.mark.parametrize(("true_scale", "metres"), [(False, 0.5), (True, 1.0)])
def test_travel_scales_with_the_body_unless_told_not_to(true_scale, metres):
    small = build_mannequin(Proportions(height=0.875))
    played = play(document(f"2s flow; travel: 0 1; {FEET}"), small, true_scale=true_scale)
    assert played.at("pelvis")[60, 2] == pytest.approx(metres, abs=0.03)


@pytest.mark.parametrize("move", ["wide stance", "walk", "sidestep"])
def test_a_foot_is_lifted_by_its_own_knee_and_not_by_rising_on_the_other_toes(move):
    played = play(document(MOVES[move]))
    frames = played.keys[1] + 1
    for side in ("left", "right"):
        assert played.degrees(f"knee_{side}")[:frames][lifts(played, side)].max() > 20
    assert played.at("pelvis")[:frames, 1].max() < played.at("pelvis")[0, 1] + 0.025


@pytest.mark.parametrize("fps", [24, 30, 60, 120])
def test_steps_keep_their_places_at_any_rate(fps):
    played = play(document(MOVES["walk"], MOVES["half turn"]), fps=fps)
    assert sliding(played.subject).worst < 0.5


def test_feet_that_step_sideways_never_cross():
    played = play(document(MOVES["sidestep"]))
    assert (played.at("ankle_left")[:, 0] - played.at("ankle_right")[:, 0]).min() > 0.1
