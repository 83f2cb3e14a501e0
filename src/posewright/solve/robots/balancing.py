"""A robot's clip, balanced with its own masses, ranges and motors."""

from dataclasses import replace
from functools import lru_cache
from itertools import product

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.euler import euler_track, from_euler, from_vector, to_vector
from posewright.core.hinges import SOLVING_RATE, hinge_angles, hinge_rotations, lap_turn, lapped, refined, resampled
from posewright.core.humanoid import SIDES
from posewright.core.jumps import GRAVITY
from posewright.core.ranges import kind_of
from posewright.core.robot_limits import hinges_about
from posewright.core.signals import ease, nearness, runs
from posewright.solve.balance import Plant, balanced
from posewright.solve.balance.contacts import contacts_of
from posewright.solve.balance.footfalls import replanted, with_feet_apart
from posewright.solve.balance.forces import TOLERANCE
from posewright.solve.balance.resampling import with_still_feet
from posewright.solve.balance.stage import REACH_SECONDS, cleared, held, overlaps
from posewright.solve.environment import Environment
from posewright.solve.robots.robot_model import FIRST_HINGE, ends_of, robot_model_of
from posewright.solve.robots.solids import solids_of_robot

# Assumptions: the cost of a squared leg or radian of change. The pelvis shifts first, and the legs follow it.
_ROOT = 2, 6, 2, np.inf, np.inf, np.inf, 8, 8, 8
_STIFFNESS = {"chest": 6, "head": np.inf, "shoulder": 8, "elbow": 8, "wrist": 2, "hip": 0.7, "knee": 0.5, "ankle": 0.3}
_NOTICED = 0.005  # Legs of overlap. Hulls are no more exact than that.
_CARRYING = 100.0  # Two arms that hold one thing are this many times as stiff.
_FRICTION, _INSET = 0.55, 0.6  # Each leaves a controller some room.


def balanced_clip(character: Character, clip: Clip, cycle: bool) -> Clip:
    """cycle: its last frame is its first again, perhaps further on."""
    robot, last = character.robot, clip.frame_count - 1
    assert robot is not None
    if (knots := max(round(clip.seconds * SOLVING_RATE), 3)) == last:
        return refined(_changed(character, clip, cycle, True), robot, np.arange(last + 1.0), clip.fps)
    coarse = replace(resampled(clip, robot, np.linspace(0, last, knots + 1)), fps=knots / clip.seconds)
    coarse, spare = _changed(character, coarse, cycle, True), 3 * cycle
    coarse = lapped(coarse, -spare, knots + spare) if cycle else coarse
    fine = _refined_on_its_feet(character, coarse, spare + np.linspace(0, knots, last + 1), clip.fps)
    return cleared_clip(character, fine, cycle)  # Two links may have met between the knots.


def _refined_on_its_feet(character: Character, clip: Clip, frames: Floats, fps: float) -> Clip:
    """As `refined`, with feet that are as still between a clip's frames as they are on them."""
    assert character.robot is not None
    fine = refined(clip, character.robot, frames, fps)
    poses = with_still_feet(
        _plant_of(character), _poses_of(character, clip), clip.fps, _poses_of(character, fine), frames
    )
    return refined(_clip_of(character, fine, poses), character.robot, np.arange(len(frames) + 0.0), fps)


def cleared_clip(character: Character, clip: Clip, cycle: bool) -> Clip:
    """Unbalanced, but out of itself and of the props. The frame solver knows its shapes only roughly."""
    assert character.robot is not None
    found, faulty = (
        overlaps(plant := _plant_in(character, clip), _poses_of(character, clip)),
        np.zeros(clip.frame_count, bool),
    )
    faulty[found["frame"][found["gap"] < -_NOTICED * plant.leg]] = True
    if not faulty.any():
        return clip
    frames = np.arange(float(clip.frame_count))
    if cycle:
        return refined(_changed(character, clip, True, False), character.robot, frames, clip.fps)
    offsets, turns = clip.offsets.copy(), clip.rotations.copy()
    shares = np.minimum(4 * nearness(faulty, REACH_SECONDS * clip.fps), 1)  # A long footfall's shift fades out.
    for first, last in runs(shares > 0):
        part = replace(clip, offsets=offsets[span := slice(first, last + 1)], rotations=turns[span])
        changed, own = _changed(character, part, False, False), shares[span, None, None]
        change = rotations.multiply(changed.rotations, rotations.inverse(part.rotations))
        offsets[span] += own * (changed.offsets - part.offsets)
        turns[span] = rotations.multiply(from_vector(own * to_vector(change)), part.rotations)
    return refined(replace(clip, offsets=offsets, rotations=turns), character.robot, frames, clip.fps)


def _poses_of(character: Character, clip: Clip) -> Floats:
    assert character.robot is not None
    angles = hinge_angles(clip.skeleton, character.robot, clip.rotations)
    return np.hstack([clip.offsets[:, 0], euler_track(clip.rotations[:, 0], "YZX"), np.zeros((len(angles), 3)), angles])


def _changed(character: Character, clip: Clip, cycle: bool, balance: bool) -> Clip:
    robot, plant, lap, fps = character.robot, _plant_in(character, clip), clip.frame_count - 1, clip.fps
    assert robot is not None
    spare, environment = cycle * round(REACH_SECONDS * fps), Environment(clip.props, bounded=False)
    # A footfall may last for most of a lap, and is planned as a whole.
    poses = _poses_of(character, lapped(clip, -spare - lap, 2 * lap + spare) if cycle else clip)
    contacts = (replanted if balance else with_feet_apart)(
        plant, contacts_of(plant, poses, fps, environment), fps, environment
    )
    arms = np.concatenate(plant.body.arms)
    if balance and any(item.holders.all(axis=1).any() for item in clip.items):  # Both keep their hold.
        carrying = np.isin(np.arange(len(plant.stiffness)) - FIRST_HINGE + 1, arms)
        plant = replace(plant, stiffness=plant.stiffness * np.where(carrying, _CARRYING, 1))
    if any(item.held.all() for item in clip.items):  # Full hands that brush the floor do not bear on it.
        contacts = contacts.without(np.isin(contacts.links, arms))
    given, contacts = poses[own := slice(lap, -lap) if cycle else slice(None)], contacts.at(own)
    poses = (balanced if balance else cleared)(plant, given, fps, contacts)
    if cycle:  # The lap's end fades to the change that leads into its start.
        changes, count, fading = poses - given, min(lap, spare // 2), np.zeros(len(poses), bool)
        before, end = changes[spare - count : spare + 1].copy(), slice(spare + lap - count, spare + lap + 1)
        before[:, :3] = rotations.rotate(lap_turn(clip), before[:, :3])
        poses[end] += ease(np.linspace(0, 1, count + 1))[:, None] * (before - changes[end])
        fading[end.start + 1 : end.stop - 1] = np.abs(before - changes[end]).max() > 0.02
        poses = held(plant, given, poses, fading, fps, contacts)[spare : spare + lap + 1]
    return _clip_of(character, clip, poses)


def _clip_of(character: Character, clip: Clip, poses: Floats) -> Clip:
    robot = character.robot
    assert robot is not None
    roots = rotations.multiply(from_euler(poses[:, 3:6], "YZX"), from_euler(poses[:, 6:FIRST_HINGE], "XYZ"))
    offsets, angles = clip.offsets.copy(), np.clip(poses[:, FIRST_HINGE:], *robot.limits.T)
    offsets[:, 0] = poses[:, :3]
    return replace(clip, offsets=offsets, rotations=hinge_rotations(clip.skeleton, robot, roots, angles))


def _plant_in(character: Character, clip: Clip) -> Plant:
    plant = _plant_of(character)
    return replace(plant, solids=plant.solids.among(clip.props, clip.offsets[:, 0], 2 * plant.leg))


@lru_cache(maxsize=4)
def _plant_of(character: Character) -> Plant:
    robot, body, ends = character.robot, robot_model_of(character).body, ends_of(character)
    assert robot is not None
    turns, mass = rotations.to_matrix(body.tree.bones["rotation"][: len(robot.masses)]), robot.masses.sum()
    stiffness = np.r_[_ROOT, np.full(len(robot.names), np.inf)]
    for joint, bones in robot.joints.items():
        stiffness[np.array(bones, int) - 1 + FIRST_HINGE] = _STIFFNESS[kind_of(joint)]
    leg = float(body.tree.stance[character.bones["hip_left"], 1])
    feet, facings = tuple(ends[f"ankle_{side}"] for side in SIDES), character.skeleton.world(turns=character.stance)[1]
    stood = rotations.multiply(facings, rotations.inverse(body.tree.bones["rotation"]))
    crouches = np.zeros((len(SIDES), len(stiffness)))
    for (kind, share), side in product({"hip": -0.5, "knee": 1.0, "ankle": -0.5}.items(), SIDES):
        for hinge, way, _ in hinges_about(character, f"{kind}_{side}", 0)[:1]:
            crouches[SIDES.index(side), FIRST_HINGE + hinge] = share * way
    return Plant(
        body,
        solids_of_robot(character, body),
        leg,
        GRAVITY,
        turns @ robot.inertias @ turns.swapaxes(1, 2) / mass,
        np.r_[np.full(FIRST_HINGE, np.inf), robot.torques / (mass * GRAVITY)],
        np.r_[np.zeros((FIRST_HINGE, 2)), robot.drives / (mass * GRAVITY)],
        stiffness,
        body.lower,
        body.upper,
        feet,
        crouches,
        _FRICTION,
        _INSET,
        TOLERANCE,
        leeway=leg,  # Only a solve that has gone astray moves a link so far.
        thighs=tuple(robot.joints[f"hip_{side}"] for side in SIDES),
        soles=rotations.rotate(rotations.inverse(stood[list(feet)]), np.array([0, 1.0, 0])),
        ankles=tuple((_channel(character, side, 2), _channel(character, side, 0)) for side in SIDES),
        shins=tuple(robot.joints[f"knee_{side}"] + robot.joints[f"ankle_{side}"] for side in SIDES),
        hands=tuple(ends[f"wrist_{side}"] for side in SIDES),
        motorised=True,
    )


def _channel(character: Character, side: str, axis: int) -> int:
    return next((FIRST_HINGE + hinge for hinge, _, _ in hinges_about(character, f"ankle_{side}", axis)), -1)
