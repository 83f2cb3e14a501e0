import numpy as np
import pytest

import posewright as pw
from posewright.bodies.soma import soma
from posewright.core import rotations
from posewright.core.clip import Clip
from posewright.core.euler import wrapped
from posewright.core.humanoid import INDEX
from posewright.core.skeleton import Skeleton
from posewright.formats.bvh import encode_bvh
from posewright.formats.bvh_reader import parse_bvh, read_bvh, read_bvh_table
from posewright.motion.retarget import dense_motion_of
from posewright.outputs.encoders import bvh_in_form
from posewright.sources.clips import read_clip


@pytest.fixture(scope="module")
def leap(shared):
    path = shared / "motion/soma/run-and-leap.bvh"
    return read_bvh(path), parse_bvh(encode_bvh(pw.animate(path, "soma").clip).decode())


def joints(clip):
    return [bone for bone, name in enumerate(clip.skeleton.names) if not name.endswith("_end")]


def test_written_bvh_has_somas_joints_order_and_rest_pose(leap):
    theirs, ours = leap
    names, parents = np.array(ours.skeleton.names), ours.skeleton.parents[joints(ours)]
    assert tuple(names[joints(ours)]) == theirs.skeleton.names
    assert list(names[parents[1:]]) == [theirs.skeleton.names[parent] for parent in theirs.skeleton.parents[1:]]
    assert ours.skeleton.offsets[joints(ours)] == pytest.approx(theirs.skeleton.offsets, abs=1e-4)


def test_soma_plays_its_own_clip_where_the_file_has_it(leap):
    theirs, ours = (clip.skeleton.world(clip.offsets, clip.rotations)[0][:, joints(clip)] for clip in leap)
    apart = np.linalg.norm((ours - ours[0, 0] * (1, 0, 1)) - (theirs - theirs[0, 0] * (1, 0, 1)), axis=2)
    assert apart.mean() < 3  # Centimetres, over a run of 9 m


def test_skin_stands_on_the_floor_with_whole_weights():
    heights = np.concatenate([part.positions[:, 1] for part in soma().parts])
    assert (heights.min(), heights.max()) == pytest.approx((0, 1.78), abs=0.005)
    for part in soma().parts:
        assert part.weights.sum(axis=1) == pytest.approx(1)
    assert pw.animate("example:squat", soma()).report.passed


def long_form(clip):
    """As the 77-joint files are: a Root, fingers, bones along X at zero angles, and six channels on every joint."""
    kept = joints(clip)
    names = ["Root", *(clip.skeleton.names[bone] for bone in kept)]
    parents = [-1, 0, *(1 + kept.index(clip.skeleton.parents[bone]) for bone in kept[1:])]
    rest = [np.zeros(3), *clip.skeleton.offsets[kept]]
    for side, sign in (("Left", 1), ("Right", -1)):
        for row, finger in enumerate(("Thumb", "Index", "Middle", "Ring", "Pinky")):
            above = names.index(f"{side}Hand")
            for number in range(1, 4 if finger == "Thumb" else 5):
                names.append(f"{side}Hand{finger}{number}")
                rest.append(np.array([3.0 * sign, 0, 3 - 1.5 * row if number == 1 else 0]))
                parents.append(above)
                above = len(names) - 1
            if (end := f"{side}Hand{finger}End") in names:
                names[names.index(end)] += "Marker"
            names.append(end)
            rest.append(np.array([2.0 * sign, 0, 0]))
            parents.append(above)
    parents, rest = np.array(parents), np.array(rest)
    offsets, turns = (
        np.tile(rest, (clip.frame_count, 1, 1)),
        np.tile(rotations.IDENTITY, (clip.frame_count, len(rest), 1)),
    )
    offsets[:, 1 : 1 + len(kept)], turns[:, 1 : 1 + len(kept)] = clip.offsets[:, kept], clip.rotations[:, kept]
    axes = np.tile(rotations.IDENTITY, (len(rest), 1))  # Each bone's own, whose X points to its first child
    for bone in range(1, len(rest)):
        if bone in parents:
            x, y, z = (way := rest[list(parents).index(bone)]) / np.linalg.norm(way)
            axes[bone] = np.array([0, -z, y, 1.0001 + x]) / np.linalg.norm([0, -z, y, 1.0001 + x])
    back = rotations.inverse(axes[np.maximum(parents, 0)])
    skeleton = Skeleton(
        tuple(names), parents, rotations.rotate(back, rest), np.tile(rotations.IDENTITY, (len(rest), 1))
    )
    turns = rotations.multiply(back, rotations.multiply(turns, axes))
    return Clip("long", skeleton, clip.fps, rotations.rotate(back, offsets), turns)


def test_long_form_gives_the_same_motion(shared):
    clip = read_bvh(shared / "motion/soma/walk-and-pick-up.bvh")
    short, long = dense_motion_of(clip), dense_motion_of(parse_bvh(encode_bvh(long_form(clip)).decode()))
    apart = np.degrees(np.abs(wrapped(long.angles - short.angles))).mean(axis=0).max(axis=1)
    assert long.path == pytest.approx(short.path, abs=1e-3)
    assert long.footfalls == short.footfalls
    assert apart[[INDEX[joint] for joint in ("pelvis", "hip_left", "knee_right", "ankle_left", "elbow_left")]].max() < 5
    assert apart[: INDEX["thumb1_left"]].max() < 20  # Such a file does not show how far its neck leans at rest.


@pytest.mark.parametrize("form", ["kimodo", "kimodo-t-pose"])
def test_kimodos_77_joints_are_written_as_it_reads_them_and_read_back_exactly(shared, tmp_path, form):
    motion = pw.animate(shared / "motion/soma/walk-and-pick-up.bvh", "soma", start=2, end=3)
    motion.save_bvh(tmp_path / "long.bvh", form)
    motion.save(tmp_path / "short.bvh")
    table, clip = read_bvh_table(tmp_path / "long.bvh"), read_bvh(tmp_path / "long.bvh")
    assert [joint.name for joint in table.joints[:3]] == ["Root", "Hips", "Spine1"] and len(table.joints) == 78
    assert {tuple(axis for _, axis in joint.channels[-3:]) for joint in table.joints} == {(2, 1, 0)}
    assert table.values.shape[1] == 6 + 3 + 3 * 77 and not table.values[:, :6].any()
    shin = table.joints[clip.skeleton.names.index("RightShin")].offset
    assert shin == pytest.approx((-43.37, 0, 0) if form == "kimodo" else (0, -43.362, -0.806), abs=0.01)
    bones = [clip.skeleton.names.index(name) for name in motion.clip.skeleton.names]
    written, solved = (each.skeleton.world(each.offsets, each.rotations)[0] for each in (clip, motion.clip))
    assert np.abs(written[:, bones] - 100 * solved).max() < 0.05
    long, short = (dense_motion_of(read_clip(str(tmp_path / f"{name}.bvh"))) for name in ("long", "short"))
    assert np.degrees(np.abs(wrapped(long.angles - short.angles)))[:, : INDEX["clavicle_left"]].max() < 0.1
    np.testing.assert_allclose(long.path, short.path, atol=1e-3)


def test_only_soma_is_written_as_kimodos_bvh(tmp_path):
    with pytest.raises(pw.PosewrightError, match="--character soma"):
        pw.animate("gait:walk").save_bvh(tmp_path / "walk.bvh", "kimodo")


def test_hips_that_lie_near_the_origin_under_a_root_stay_on_the_floor():
    clip = pw.animate("gait:walk", "soma", in_place=True).clip
    clip.offsets[:, 0] = 0, 0.12, 0
    assert parse_bvh(bvh_in_form(soma(), clip, "kimodo").decode()).offsets[:, 1, 1] == pytest.approx(12)
