import numpy as np
import pytest

import posewright as pw
from posewright.authoring.overlays import balance_of, contact_spans
from posewright.solve.body.body_model import body_model_of


def balance(source):
    motion = pw.animate(source)
    return motion, balance_of(motion.character, motion.clip)


def test_the_centre_of_mass_is_the_solvers_own():
    motion, found = balance("example:squat")
    clip, body, frame = motion.clip, body_model_of(motion.character), 45
    pelvis = clip.skeleton.world(clip.offsets[frame], clip.rotations[frame])[0][motion.character.bones["pelvis"]]
    placed = body.place(np.r_[pelvis, motion.subject.solution.angles[frame].ravel()])
    np.testing.assert_allclose(found.centres[frame], body.centre_of_mass(placed), atol=0.003)


def test_a_squat_leaves_two_foot_sized_prints_inside_its_supports():
    _, found = balance("example:squat")
    assert [each.side for each in found.footprints] == ["left", "right"]
    left, right = (each.outline for each in found.footprints)
    assert right[:, 0].max() < 0 < left[:, 0].min()
    assert 0.2 < np.ptp(left[:, 2]) < 0.32
    assert np.ptp(found.supports[45, :, 0]) == pytest.approx(left[:, 0].max() - right[:, 0].min(), abs=0.01)


def test_a_body_in_the_air_has_no_supports_and_one_on_a_box_rests_on_its_top():
    assert np.isnan(balance("example:chin-up")[1].supports).all(axis=(1, 2)).any()
    motion, found = balance("example:box-knee-drive")
    top = max(block.high[1] for block in motion.clip.props[0].blocks)
    assert any(np.allclose(each.outline[:, 1], top, atol=0.025) for each in found.footprints)


def test_lanes_hold_the_declared_contacts_or_else_the_footfalls():
    spans = contact_spans(pw.animate("example:squat").subject)
    assert [(each.start, each.end, each.line) for each in spans if each.effector == "foot_left"] == [
        (0, 1.5, 12),
        (1.5, 2.7, 22),
    ]
    walk = pw.animate("gait:walk")
    borne = sum(each.end - each.start for each in contact_spans(walk.subject) if each.effector == "foot_right")
    assert 0.5 < borne / walk.clip.seconds < 0.7
