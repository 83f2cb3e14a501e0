"""Gaits played on characters."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import find_peaks

import posewright as pw
from posewright.bodies.mannequin import Proportions, build_mannequin
from posewright.core.humanoid import INDEX
from posewright.core.part import Part
from posewright.formats.gait_file import encode_gait
from posewright.motion.gait.library import builtin_gait
from posewright.motion.gait.playing import gait_motion

WAYS = {
    **dict.fromkeys(("walk", "jog", "run", "crouch"), (0, 1)),
    **{"backward": (0, -1), "sideways-left": (1, 0), "sideways-right": (-1, 0)},
}


@pytest.fixture(scope="module")
def mannequin():
    return pw.load_character()


def track(motion, joint):
    clip = motion.clip
    return clip.skeleton.world(clip.offsets, clip.rotations)[0][:, motion.character.bones[joint]]


def travel(motion):
    hips = track(motion, "pelvis")
    return (hips[-1] - hips[0])[::2]


def resized(character, factor):
    skeleton = replace(character.skeleton, offsets=factor * character.skeleton.offsets)
    parts = tuple(replace(part, positions=factor * part.positions) for part in character.parts)
    return replace(character, skeleton=skeleton, parts=parts)


def armed(character, tip):
    """With a blade in the right hand. tip: (3,), from the wrist in the stance."""
    skeleton, wrist = character.skeleton, character.bones["wrist_right"]
    points = skeleton.world(turns=character.stance)[0][wrist] + np.array([[0.02, -0.08, 0], [-0.02, -0.08, 0], tip])
    to_stance = skeleton.skinning_matrices(skeleton.offsets, character.stance)[wrist]
    points = (points - to_stance[:, 3]) @ to_stance[:, :3]
    skin = np.full((3, 4), wrist), np.full((3, 4), 0.25)
    blade = Part("blade", points, np.eye(3), np.array([[0, 1, 2]]), *skin, held=True)
    return replace(character, parts=(*character.parts, blade))


@pytest.mark.parametrize("name", WAYS)
def test_a_gait_goes_its_way_with_the_feet_lifting_half_a_cycle_apart(mannequin, name):
    motion = pw.animate(f"gait:{name}", mannequin)
    gone, period = travel(motion), motion.frame_count - 1
    assert gone / np.linalg.norm(gone) == pytest.approx(WAYS[name], abs=1e-6)
    assert np.linalg.norm(gone) > 0.3
    left, right = (track(motion, f"ankle_{side}") for side in ("left", "right"))
    steps = [np.diff(ankle[:, ::2] @ WAYS[name]) for ankle in (left, right)]
    assert min(step.min() for step in steps) > -0.01  # No foot goes against the way, as in a moonwalk.
    lag = np.argmax([steps[1] @ np.roll(steps[0], frames) for frames in range(period)])
    assert lag / period == pytest.approx(0.5, abs=0.06)
    if name.startswith("sideways"):
        assert (left[:, 0] - right[:, 0]).min() > 0.12  # The feet neither cross nor meet.
    else:
        assert np.roll(left[:-1, 1], period // 2) == pytest.approx(right[:-1, 1], abs=0.003)  # No limp


def test_the_exported_walk_is_winters(shared, mannequin, tmp_path):
    from glbread import Glb

    pw.animate("gait:walk", mannequin).save(tmp_path / "walk.glb")
    glb = Glb(str(tmp_path / "walk.glb"))
    phases = np.arange(round(30 * (seconds := max(keys[-1] for keys, _ in glb.tracks().values())))) / 30 / seconds
    world, rest = glb.world(glb.tracks(), phases * seconds), glb.world()

    def place(poses, joint):
        return poses[:, glb.names.index(joint), :3, 3]

    def slope(poses, top, end):
        _, y, z = (place(poses, end) - place(poses, top)).T
        return np.degrees(np.arctan2(z, -y))

    thigh, shin = slope(world, "hip_left", "knee_left"), slope(world, "knee_left", "ankle_left")
    foot = slope(world, "ankle_left", "toe_left") - slope(rest, "ankle_left", "toe_left")
    hip, knee = thigh - slope(world, "neck", "pelvis"), thigh - shin
    table = np.loadtxt(shared / "motion" / "winter-walk.csv", delimiter=",", skiprows=1)
    for ours, theirs in zip((hip, knee, foot - shin), table.T[1:], strict=True):
        assert np.sqrt(np.mean((ours - np.interp(100 * phases, table[:, 0], theirs)) ** 2)) <= 5
    first, second = knee[find_peaks(knee, prominence=1)[0]]
    assert 12 <= first <= 26 and 55 <= second <= 70

    left = np.concatenate([part.posed(rest[0]) for part in glb.parts()])[:, 0] > 0
    parts = glb.parts()
    down = np.array([np.concatenate([part.posed(pose) for part in parts])[left, 1].min() < 0.005 for pose in world])
    assert 0.57 <= down.mean() <= 0.65
    assert (np.diff(place(world, "ankle_left")[~down, 2]) > 0).all()


@pytest.mark.parametrize(
    ("file", "names"),
    [(None, list(WAYS)), ("rigged/kenney.glb", ["walk", "run"]), ("rigged/knight.glb", ["walk"])],
)
def test_feet_neither_slide_nor_sink_and_a_cycle_in_place_closes(shared, mannequin, tmp_path, file, names):
    from measure_motion import measure

    character = pw.load_character(shared / "characters" / file) if file else mannequin
    for name in names:
        pw.animate(f"gait:{name}", character).save(tmp_path / "a.glb")
        figures = measure(str(tmp_path / "a.glb"))
        assert max(figures["slide_cm"], figures["sink_cm"]) <= 1, (name, figures)
    pw.animate(f"gait:{name}", character, in_place=True).save(tmp_path / "a.glb")
    assert measure(str(tmp_path / "a.glb"))["seam_cm"] <= 0.1


def test_a_run_flies_and_a_walk_does_not(mannequin):
    def highest(name):
        motion = pw.animate(name, mannequin)
        poses = motion.clip.skeleton.skinning_matrices(motion.clip.offsets, motion.clip.rotations)
        return max(min(part.posed(pose)[:, 1].min() for part in mannequin.parts) for pose in poses)

    assert highest("gait:walk") < 0.002 < 0.02 < highest("gait:run")


def test_the_idle_breathes_on_still_feet(mannequin):
    motion = pw.animate("gait:idle", mannequin, fps=15)
    assert motion.clip.loops
    assert np.ptp(track(motion, "ankle_left"), axis=0).max() < 0.001
    assert 0.004 < np.ptp(track(motion, "shoulder_left")[:, 1] + track(motion, "shoulder_right")[:, 1]) < 0.04


def test_a_child_takes_shorter_and_quicker_strides(mannequin):
    adult, child = (pw.animate("gait:walk", body) for body in (mannequin, resized(mannequin, 0.64)))
    assert travel(child)[1] / travel(adult)[1] == pytest.approx(0.64, abs=0.01)
    assert child.clip.seconds / adult.clip.seconds == pytest.approx(0.8, abs=0.04)


def test_speed_is_met_by_stride_and_cadence_together(mannequin):
    slow, brisk = (pw.animate("gait:walk", mannequin, speed=speed) for speed in (0.6, 1.4))
    assert [travel(each)[1] / each.clip.seconds for each in (slow, brisk)] == pytest.approx([0.6, 1.4], rel=0.005)
    assert travel(brisk)[1] > 1.3 * travel(slow)[1] and slow.clip.seconds > 1.3 * brisk.clip.seconds


def test_one_scale_trims_every_joint_and_the_stride_with_them(mannequin):
    full, gentle = (gait_motion(builtin_gait("walk"), mannequin, scale=scale) for scale in (1, 0.6))
    assert np.ptp(gentle.angles, axis=0) == pytest.approx(0.6 * np.ptp(full.angles, axis=0))
    assert gentle.path[-1, 2] / full.path[-1, 2] == pytest.approx(0.6, abs=0.04)
    assert gentle.path[:, 1].mean() > full.path[:, 1].mean()


@pytest.mark.parametrize(("name", "radius"), [("walk", 2), ("run", -4)])
def test_loops_carry_on_round_the_circle_leaning_into_it(mannequin, name, radius):
    motion = pw.animate(f"gait:{name}", mannequin, radius=radius, loops=6)
    hips, head = (track(motion, joint)[:, ::2] - [radius, 0] for joint in ("pelvis", "head"))
    assert np.linalg.norm(hips, axis=1) == pytest.approx(abs(radius), abs=0.06)
    assert np.linalg.norm(head, axis=1).mean() < np.linalg.norm(hips, axis=1).mean() - 0.02
    steps = np.diff(np.unwrap(np.arctan2(hips[:, 1], hips[:, 0]))) * -np.sign(radius)
    assert steps.min() > 0.5 * steps.mean() and steps.sum() > 3
    assert motion.report["sliding"].worst <= 1


def test_a_hand_that_holds_something_swings_less(mannequin):
    free, laden = (gait_motion(builtin_gait("walk"), body) for body in (mannequin, armed(mannequin, [0, -0.1, 0.2])))
    shoulders = [INDEX["shoulder_left"], INDEX["shoulder_right"]]
    left, right = np.ptp(laden.angles[:, shoulders, 0], axis=0) / np.ptp(free.angles[:, shoulders, 0], axis=0)
    assert left == 1 and right < 0.5
    assert laden.angles[0, INDEX["middle2_right"], 0] < free.angles[0, INDEX["middle2_right"], 0] < 0


def test_a_long_blade_is_carried_clear_of_the_floor(mannequin):
    body = armed(mannequin, [0, -1.2, 0])
    clip = pw.animate("gait:walk", body).clip
    poses = clip.skeleton.skinning_matrices(clip.offsets, clip.rotations)
    assert min(body.parts[-1].posed(pose)[:, 1].min() for pose in poses) > 0.02


def test_a_hand_passes_a_wide_hip_and_the_arm_keeps_its_swing(mannequin):
    body = build_mannequin(Proportions(hip_width=1.2, shoulder_width=0.9))
    assert pw.animate("gait:sideways-left", body).report["body"].worst < 1
    slim, wide = (
        gait_motion(builtin_gait("walk"), each).angles[:, INDEX["shoulder_left"]] for each in (mannequin, body)
    )
    assert np.ptp(wide - slim, axis=0) == pytest.approx(0, abs=1e-9)
    assert 2 < np.degrees(wide - slim)[0, 2] <= 12


def test_a_shield_is_carried_clear_of_a_large_head(shared):
    report = pw.gate(shared / "characters" / "rigged" / "knight.glb", "gait:run", phases=[0.33, 0.83])
    pairs = report["penetration"].coverage["pairs_over_limit"]
    assert not [pair for pair in pairs if "Shield" in pair and ("Head" in pair or "Helmet" in pair)]


def test_a_gait_with_reversed_signs_is_refused(mannequin, tmp_path):
    walk = builtin_gait("walk")
    curves = {**walk.curves, ("hip_left", "flex"): -walk.curves["hip_left", "flex"]}
    (tmp_path / "moon.gait.json").write_bytes(encode_gait(replace(walk, curves=curves)))
    with pytest.raises(pw.PosewrightError, match="against its direction"):
        pw.animate(tmp_path / "moon.gait.json", mannequin)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("gait:wlak", {}, 'did you mean "walk"'),
        ("gait:walk", {"speed": 9}, "goes at .* m/s, not 9"),
        ("gait:walk", {"speed": float("nan")}, "not nan"),
        ("gait:walk", {"scale": 0}, "scale must be from"),
        ("gait:walk", {"radius": 0}, "radius of at least"),
        ("gait:run", {"fps": 4}, "frames a second"),
        ("gait:idle", {"speed": 1}, "does not travel"),
    ],
)
def test_an_impossible_request_is_refused_with_the_way_out(mannequin, source, options, message):
    with pytest.raises(pw.PosewrightError, match=message):
        pw.animate(source, mannequin, **options)
