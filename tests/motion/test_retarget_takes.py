"""Real capture, on the mannequin and an artist's rig."""

from functools import cache

import numpy as np
import pytest

import posewright as pw
from benchmarks.retargeting import limb_error
from posewright.core.humanoid import INDEX
from posewright.formats.bvh_reader import read_bvh
from posewright.motion.retarget import dense_motion_of
from posewright.motion.retarget.foot_adaptation import tailored
from posewright.solve.builders.dense import solve_dense
from tests.solve.walking import slide_and_sink

KENNEY = "characters/rigged/kenney.glb"
load = cache(pw.load_character)


@pytest.mark.parametrize("body", [None, KENNEY])
@pytest.mark.parametrize(
    "take",
    [
        "cmu/test/16_18.bvh.gz",
        "cmu/test/16_30.bvh.gz",
        "cmu/test/16_54.bvh.gz",
        "cmu/test/127_30.bvh.gz",
        "soma/run-and-leap.bvh",
        "other/bandai-walk.bvh",
    ],
)
def test_walks_and_runs_neither_slide_nor_sink_and_keep_their_pose(shared, take, body):
    path, character = shared / "motion" / take, load(shared / body if body else "mannequin")
    clip = pw.animate(path, character).clip
    slide, sink = slide_and_sink(clip, character)
    assert slide <= clip.seconds and sink <= 1
    assert limb_error(read_bvh(path), clip, character) <= 8


@pytest.mark.parametrize("take", ["cmu/test/49_06.bvh.gz", "cmu/test/127_24.bvh.gz", "other/cgspeed-salsa.bvh"])
def test_a_big_headed_body_tumbles_and_dances_above_the_floor(shared, take):
    path, character = shared / "motion" / take, load(shared / KENNEY)
    clip = pw.animate(path, character).clip
    assert slide_and_sink(clip, character)[1] <= 1
    assert limb_error(read_bvh(path), clip, character) <= 8


@pytest.mark.parametrize("take", ["16_30", "16_36", "16_54"])
def test_exported_turns_and_runs_pass_the_independent_measure(shared, tmp_path, take):
    from measure_motion import measure

    pw.animate(shared / f"motion/cmu/test/{take}.bvh.gz", load(shared / KENNEY)).save(tmp_path / "run.glb")
    figures = measure(str(tmp_path / "run.glb"))
    assert figures["slide_cm"] <= figures["seconds"] and figures["sink_cm"] <= 1 and figures["jolt_deg"] < 30
    assert take == "16_30" or figures["hover_cm"] > 1  # A run has its flight.


def test_an_artists_looping_clip_still_loops_on_another_body(shared):
    clip = pw.animate(f"{shared}/characters/rigged/knight.glb#Running_A", loops=2).clip
    places = clip.skeleton.world(clip.offsets[[0, -1]], clip.rotations[[0, -1]])[0]
    assert clip.loops and clip.seconds == pytest.approx(1.6)
    np.testing.assert_allclose(places[0], places[1], atol=1e-6)


def test_long_feet_on_short_legs_walk_with_calmer_knees_when_tailored(shared):
    knight, dense = (
        load(shared / "characters/rigged/knight.glb"),
        dense_motion_of(read_bvh(shared / "motion/soma/slow-walk.bvh")),
    )
    knees = [INDEX["knee_left"], INDEX["knee_right"]]
    plain, suited = (solve_dense(each, knight).angles[:, knees, 0] for each in (dense, tailored(dense, knight)))
    assert np.std(np.diff(suited, 2, axis=0)) < 0.85 * np.std(np.diff(plain, 2, axis=0))
