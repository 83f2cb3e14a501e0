from pathlib import Path

import numpy as np
import pytest

import posewright as pw
from posewright.bodies.mannequin import Proportions, build_mannequin
from posewright.core.humanoid import FIRST_FINGER, INDEX, JOINTS
from posewright.core.ranges import RANGES, axis_of, kind_of
from posewright.gates.motion.sliding import sliding
from tests.solve.documents import random_document
from tests.solve.solving import play

EXAMPLES = Path(pw.__file__).parent / "examples"


def out_of_range(played):
    return [
        (joint, action)
        for joint in JOINTS[1:FIRST_FINGER]
        for action, most in RANGES.get(kind_of(joint), {}).items()
        for axis, sign in [axis_of(joint, action)]
        if np.degrees(sign * played.solution.angles[:, INDEX[joint], axis]).max() > most + 1e-6
    ]


def assert_sound(played):
    clip = played.solution.clip
    assert np.isfinite(clip.rotations).all() and np.isfinite(clip.offsets).all()
    assert played.lowest().min() > -0.005
    assert out_of_range(played) == []
    assert np.allclose(played.skin(0), played.skin(-1), atol=1e-6)


def test_any_valid_document_stays_finite_above_the_floor_and_in_range_and_few_slide():
    slides = {}
    for seed in range(100):
        played = play(random_document(seed))
        assert_sound(played)
        slides[seed] = sliding(played.subject).worst
    assert len(over := {seed: cm for seed, cm in slides.items() if cm > 1}) <= 3, over


@pytest.mark.parametrize(
    "proportions",
    [Proportions(height=1.1, head_size=1.4, leg_length=0.85), Proportions(height=2.1, girth=1.3, arm_angle=90)],
    ids=["child", "giant"],
)
def test_the_same_holds_on_other_bodies(proportions):
    body = build_mannequin(proportions)
    for seed in range(200, 212):
        assert_sound(play(random_document(seed), body))


def test_a_document_always_gives_the_same_motion():
    first, second = (play(random_document(3)).solution.clip for _ in range(2))
    assert np.array_equal(first.rotations, second.rotations)


@pytest.mark.parametrize("name", sorted(path.stem for path in EXAMPLES.glob("*.posecode")))
def test_each_built_in_example_passes_its_report(name):
    checked = pw.check(f"example:{name}")
    assert not (checked.warnings or checked.hints)
    report = pw.animate(checked).measured
    assert report.passed, [fault.message for verdict in report.verdicts for fault in verdict.faults]
