"""Beside mink and MuJoCo: the Unitree G1's root and 29 hinges, fitted within their limits to moving feet and hands."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import mink
import mujoco
import numpy as np

import posewright as pw
from benchmarks.clocks import seconds_of
from benchmarks.inputs import SHARED, take
from posewright.core import rotations
from posewright.core.character import Character
from posewright.core.hinges import TO_ROBOT_AXES, hinge_angles
from posewright.formats.bvh_reader import read_bvh
from posewright.solve.body.kinematic_tree import kinematic_tree_of
from posewright.solve.builders.dense import solve_poses
from posewright.solve.ik.frames import CONVERGED
from posewright.solve.ik.solver import FRAME_ROUNDS
from posewright.solve.posing import bone_tracks, tracks_on
from posewright.solve.robots.robot_model import ends_of

TOLERANCE = 0.001  # Metres, at the middle of each sole
FEET = ("ankle_left", "ankle_right")
# mink's costs of a metre and of a radian. They are the roots of ours, since it squares them.
COSTS = {"pelvis": (10, 2.5), "chest": (0, 3), "wrist_left": (5, 0.5), "wrist_right": (5, 0.5)}
COSTS |= dict.fromkeys(FEET, (300, 2))
_WXYZ = [3, *TO_ROBOT_AXES]


def rows() -> Iterator[tuple[str, str]]:
    g1, model = pw.load_character("unitree_g1"), _model()
    sources = ["gait:walk", "gait:run", *sorted((SHARED / "motion/soma").glob("*.bvh"))]
    poses = [solve_poses(pw.animate(source, g1, kinematic=True).subject.intent, g1) for source in sources]
    goals, frames = [_goals(g1, model, each) for each in poses], sum(map(len, poses))
    ours, fitted = _timed(lambda: [bone_tracks(g1, each, 30) for each in poses])
    fitted = [_configurations(g1, *each) for each in fitted]
    # mink starts each clip from our first frame, and may miss by as much as we did in each frame.
    problems = [
        (each, own[0], np.maximum(_misses(model, each, own)[0], TOLERANCE))
        for each, own in zip(goals, fitted, strict=True)
    ]
    theirs, found = _timed(lambda: [_follow(model, *problem) for problem in problems])
    for name, seconds, results in (("Posewright", ours, fitted), ("mink", theirs, found)):
        feet, hands = 1000 * np.hstack([_misses(model, *each) for each in zip(goals, results, strict=True)])
        misses = f"soles {np.median(feet):.2f} mm, 95% {np.percentile(feet, 95):.2f}; wrists {np.median(hands):.1f} mm"
        yield f"G1 contacts, {frames} frames: {name}", f"{frames / seconds:,.0f} frames/s; {misses}"
    yield "G1 contacts: our rate over mink's", f"{theirs / ours:.0f} times"
    with tempfile.TemporaryDirectory() as folder:
        (minute := Path(folder, "dance.bvh")).write_text(take(1800))
        for label, files in (("four short BVH files", sources[2:]), ("a minute of dance", [minute])):
            yield f"BVH to G1 hinges, {label}", _whole_way(g1, model, files)


def _whole_way(g1: Character, model: mujoco.MjModel, files: list[Path]) -> str:
    """mink's side reads and poses each file with our reader, and is then given our planned goals for nothing."""
    ours, motions = _timed(lambda: [pw.animate(file, g1, kinematic=True) for file in files])
    problems = []
    for motion in motions:
        goals = _goals(g1, model, solve_poses(motion.subject.intent, g1))
        own = _configurations(g1, motion.clip.offsets, motion.clip.rotations)
        problems.append((goals, own[0], np.maximum(_misses(model, goals, own)[0], TOLERANCE)))
    reading, _ = _timed(lambda: [clip.skeleton.world(clip.offsets, clip.rotations) for clip in map(read_bvh, files)])
    theirs = reading + seconds_of(lambda: [_follow(model, *problem) for problem in problems], 2)
    frames = sum(motion.frame_count for motion in motions)
    return f"{frames / ours:,.0f} frames/s; mink {frames / theirs:,.0f}; {theirs / ours:.1f} times"


def _timed(work: Callable[[], list]) -> tuple[float, list]:
    result = work()
    return seconds_of(work), result


def _model() -> mujoco.MjModel:
    """Unitree's, with a site for each joint in `COSTS`. A foot's is in the middle of its four contact spheres."""
    spec, g1 = mujoco.MjSpec.from_file(str(SHARED / "motion/g1/g1_29dof.xml")), pw.load_character("unitree_g1")
    for joint in COSTS:
        body = spec.body(g1.skeleton.names[ends_of(g1)[joint]])
        balls = [geom.pos for geom in body.geoms if geom.type == mujoco.mjtGeom.mjGEOM_SPHERE]
        body.add_site(name=joint, pos=np.mean(balls, axis=0) if joint in FEET else np.zeros(3))
    return spec.compile()


def _goals(g1: Character, model: mujoco.MjModel, poses: np.ndarray) -> np.ndarray:
    """(frames, sites, 7): each site's quaternion and place, if the robot had a person's ball joints."""
    bones = [ends_of(g1)[joint] for joint in COSTS]
    places, facings = (each[:, bones] for each in g1.skeleton.world(*tracks_on(kinematic_tree_of(g1), poses)))
    sites = rotations.rotate(facings[..., [*TO_ROBOT_AXES, 3]], np.array([model.site(name).pos for name in COSTS]))
    return np.concatenate([facings[..., _WXYZ], places[..., TO_ROBOT_AXES] + sites], axis=-1)


def _configurations(g1: Character, offsets: np.ndarray, turns: np.ndarray) -> np.ndarray:
    return np.c_[offsets[:, 0, TO_ROBOT_AXES], turns[:, 0, _WXYZ], hinge_angles(g1.skeleton, g1.robot, turns)]


def _follow(model: mujoco.MjModel, goals: np.ndarray, start: np.ndarray, tolerances: np.ndarray) -> np.ndarray:
    """Each frame starts from the last. It stops once both soles are within the tolerance, or else when ours would."""
    state, limits = mink.Configuration(model, start), [mink.ConfigurationLimit(model)]
    frames = [mink.FrameTask(name, "site", *costs) for name, costs in COSTS.items()]
    soles, found = [model.site(name).id for name in FEET], []
    for goal, tolerance in zip(goals, tolerances, strict=True):
        for task, place in zip(frames, goal, strict=True):
            task.set_target(mink.SE3(place))
        for _ in range(FRAME_ROUNDS):
            step = mink.solve_ik(state, frames, 1.0, "daqp", damping=0.05, limits=limits)
            state.integrate_inplace(step, 1.0)
            miss = np.linalg.norm(state.data.site_xpos[soles] - goal[-2:, 4:], axis=1).max()
            if miss < tolerance or np.abs(step).max() < CONVERGED:
                break
        found.append(state.q)
    return np.array(found)


def _misses(model: mujoco.MjModel, goals: np.ndarray, configurations: np.ndarray) -> np.ndarray:
    """(2, frames): the further sole's and the further wrist's distance from its goal, as MuJoCo finds them."""
    data, sites, places = mujoco.MjData(model), [model.site(name).id for name in COSTS], []
    for configuration in configurations:
        data.qpos[:] = configuration
        mujoco.mj_kinematics(model, data)
        places.append(data.site_xpos[sites])
    misses = np.linalg.norm(np.array(places) - goals[..., 4:], axis=-1)
    return np.array([misses[:, -2:].max(axis=1), misses[:, 2:4].max(axis=1)])
