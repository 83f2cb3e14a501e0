import numpy as np
import pytest

from posewright.core import rotations
from posewright.core.props import Block, Prop, Rod
from posewright.gates.motion.floor_penetration import floor_penetration
from posewright.gates.motion.prop_penetration import prop_penetration
from posewright.gates.motion.sliding import sliding
from tests.gates.planted import FIRST_LINE, SECOND_LINE, rest_surface, standing

ROOT = 0


def test_standing_still_neither_slides_nor_sinks():
    subject = standing()
    assert sliding(subject).readings == ()
    assert floor_penetration(subject).status == "pass"


@pytest.mark.parametrize("step_frames", [10, 600])  # The longer one spans two batches of frames.
def test_feet_dragged_five_centimetres_are_caught_on_their_step(step_frames):
    subject = standing(step_frames)
    subject.clip.offsets[:, ROOT, 2] += 0.05 * np.clip(np.arange(subject.clip.frame_count) / step_frames - 1, 0, 1)
    faults = sliding(subject).faults
    assert {(fault.subject, fault.line) for fault in faults} == {
        ("foot_left", SECOND_LINE),
        ("foot_right", SECOND_LINE),
    }
    assert [fault.amount for fault in faults] == pytest.approx([0.05 * subject.skin.to_cm] * 2)


def test_the_same_move_made_in_the_air_is_no_slide():
    subject = standing()
    subject.clip.offsets[:, ROOT, 2] += 0.05 * np.clip(np.arange(31) / 10 - 1, 0, 1)
    subject.clip.offsets[10:21, ROOT, 1] += 0.02
    assert sliding(subject).status == "pass"


def test_a_pivot_on_one_foot_drags_only_the_other():
    subject = standing()
    surface = rest_surface()
    pivot = surface[(surface[:, 1] < 0.004) & (surface[:, 0] > 0)].mean(axis=0)
    turns = rotations.about((0, 1, 0), np.linspace(0, 1, 31))
    subject.clip.rotations[:, ROOT] = rotations.multiply(turns, subject.clip.rotations[:, ROOT])
    subject.clip.offsets[:, ROOT] = pivot + rotations.rotate(turns, subject.clip.offsets[:, ROOT] - pivot)
    assert [fault.subject for fault in sliding(subject).faults] == ["foot_right"]


@pytest.mark.parametrize(("frame", "line", "words"), [(10, FIRST_LINE, '"First"'), (25, SECOND_LINE, "way back")])
def test_one_frame_two_centimetres_down_is_caught(frame, line, words):
    subject = standing()
    subject.clip.offsets[frame, ROOT, 1] -= 0.02 + rest_surface()[:, 1].min()
    (fault,) = floor_penetration(subject).faults
    assert (fault.frame, fault.line) == (frame, line)
    assert fault.amount == pytest.approx(0.02 * subject.skin.to_cm)
    assert words in fault.message


def test_skipping_far_patches_misses_no_vertex_in_any_pose():
    subject = standing(3)
    clip, random = subject.clip, np.random.default_rng(1)
    clip.rotations[:] += random.normal(0, 0.4, clip.rotations.shape)
    clip.rotations[:] /= np.linalg.norm(clip.rotations, axis=-1, keepdims=True)
    clip.offsets[:, ROOT, 1] = 0
    matrices = clip.skeleton.skinning_matrices(clip.offsets, clip.rotations)
    lowest = np.array([min(part.posed(frame)[:, 1].min() for part in subject.character.parts) for frame in matrices])
    np.testing.assert_allclose(
        subject.support.depths.max(axis=1), np.maximum(0, -lowest) * subject.skin.to_cm, atol=1e-6
    )


@pytest.mark.parametrize(("overlap", "status"), [(0.03, "fail"), (-0.001, "pass")])
def test_a_back_in_a_wall_is_caught(overlap, status):
    wall = Prop("wall", (Block((-2, -1, -1), (2, 3, rest_surface()[:, 2].min() + overlap)),))
    subject = standing(props=(wall,))
    verdict = prop_penetration(subject)
    assert verdict.status == status
    assert verdict.worst == pytest.approx(max(overlap, 0) * subject.skin.to_cm)


@pytest.mark.parametrize(("overlap", "status"), [(0.02, "fail"), (-0.001, "pass")])
def test_a_head_in_a_bar_is_caught(overlap, status):
    _, top, z = rest_surface()[rest_surface()[:, 1].argmax()]
    height = top + 0.025 - overlap
    verdict = prop_penetration(standing(props=(Prop("bar", rods=(Rod((-1, height, z), (1, height, z), 0.025),)),)))
    assert verdict.status == status
    assert verdict.worst == pytest.approx(100 * max(overlap, 0), rel=0.05)
    assert all(fault.subject == "head" for fault in verdict.faults)
