"""Move a plan from the level floor of its source on to the ground: the feet, and then the body."""

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.errors import PosewrightError
from posewright.core.euler import euler_near, from_euler, from_vector, swing
from posewright.core.humanoid import INDEX, PARENTS, SIDES, euler_order
from posewright.core.signals import blur, distances, ease
from posewright.solve.body.body_model import UP
from posewright.solve.body.joints import LIMBS
from posewright.solve.body.kinematic_tree import X, Y, channel
from posewright.solve.body.skin import points_of
from posewright.solve.kernels.records import Records
from posewright.solve.plan import ACROSS, MotionPlan
from posewright.solve.stages.banded import smooth_envelope
from posewright.solve.stages.edges import EDGE_CLEARANCE, STRAIGHTEST_KNEE, knee_angles
from posewright.solve.stages.feet import KNEE, legs_of, place_legs
from posewright.solve.stages.foot_lock import lock_feet
from posewright.solve.stages.footholds import find_footholds
from posewright.solve.stages.footsteps import HIGHEST_RISE, too_high, whereabouts
from posewright.solve.stages.full_body import EASING_SECONDS, FRAMES_AT_ONCE
from posewright.solve.stages.leg_ik import reach_feet
from posewright.solve.stages.pelvis import fit_pelvis
from posewright.solve.stages.swing import swing_feet

# Assumptions. The lean and the lead are set on CMU's takes of stairs and uneven ground.
CLIMBING_LEAN = 0.4  # As a share of the ground's angle: a climber leans over the foot that is to lift the body.
DESCENDING_LEAD = 0.03  # Legs by which the hips go ahead on the way down, and do not sit back on the upper foot
PUSH_OFF = 0.55  # The share of a foot's pitch that is left on the way up stairs
TOES_FIRST = np.radians(20)  # The pitch at which a foot lands on the way down
STAIR_ANKLE = np.radians(25)  # Past this, or its source's, a planted foot lifts its heel.


def adapt_to_ground(plan: MotionPlan, feet: Records) -> None:
    """The feet get paths over the ground, and the reference becomes one that suits them."""
    poses, leg, easing = plan.reference, plan.leg, EASING_SECONDS * plan.fps
    if not feet["in_contact"].any() or len(poses) < 3:
        raise PosewrightError("it has no footfalls to put on the ground; give a motion that steps on a level floor")
    fit_pelvis(plan, feet, [])
    reach_feet(plan, feet)
    feet["most_dorsiflexion"][feet["in_contact"]] = np.maximum(feet["dorsiflexion"], STAIR_ANKLE)[feet["in_contact"]]
    to_ball = legs_of(plan.body).bones[:, 3:]
    balls = feet["place"] + rotations.rotate(feet["turn"], to_ball)
    shifts, stairs, stretches = find_footholds(plan, feet, balls)
    knees = knee_angles(feet)
    longest = feet["mean"] + feet["swing"] * np.cos(np.minimum(poses[:, KNEE].T - feet["straight"], STRAIGHTEST_KNEE))

    shift = blur(shifts.mean(axis=0), easing, keep_slope=True)  # The body's mass smooths away the single steps.
    velocity = blur(np.gradient(poses[:, :3] * (1, 0, 1) + shift, axis=0), 2 * easing) * plan.fps
    speed = np.hypot(np.linalg.norm(velocity[:, ::2], axis=1), 0.15 * leg)  # A slow body stands upright.
    way, grade = velocity * (1, 0, 1) / speed[:, None], np.arctan2(velocity[:, Y], speed)[:, None]
    poses[:, :3] += shift + way * DESCENDING_LEAD * leg * np.tanh(-5 * grade.clip(max=0))
    for joint, share in (("neck", -0.5), ("spine", 0.4), ("pelvis", 0.6)):  # The neck takes half of the lean back.
        _turn(plan, joint, np.cross(UP, way) * share * CLIMBING_LEAN * grade.clip(0))
    if plan.cycle:  # Arms swing less over a shorter stride.
        swings = poses[:, arms := [channel(f"shoulder_{side}", X) for side in SIDES]]
        kept = blur(np.sqrt(np.clip(stretches.mean(axis=0), 0.3, 1)), 2 * easing)
        poses[:, arms] -= (1 - kept[:, None]) * (swings - swings.mean(axis=0))
    place_legs(plan, feet)

    pitches = [_stair_pitch(*each, way, easing) for each in zip(feet, stairs, stretches, strict=True)]
    tilts = swing(np.broadcast_to(UP, feet["normal"].shape), feet["normal"])
    feet["turn"] = rotations.multiply(tilts, rotations.multiply(feet["turn"], rotations.about(ACROSS, pitches)))
    balls[..., Y] *= np.where(feet["in_contact"], 1, stretches.clip(0.4, 1))  # A shorter step is a lower one.
    feet["path"] = feet["place"] = balls + shifts - rotations.rotate(feet["turn"], to_ball)
    if plan.settings.refuses:
        _require_room(plan, feet)
    lock_feet(plan, feet)
    swing_feet(plan, feet)

    # The pelvis sinks until the lower foot is in reach, and the knees take up the rest.
    legs = feet["hip"] - feet["place"]
    upright = np.sqrt(np.maximum(longest - (legs[..., ::2] ** 2).sum(axis=2), longest / 4))
    drop = smooth_envelope((legs[..., Y] - upright).max(axis=0), (1, 2, 40), plan.fps)
    poses[:, Y] -= drop
    slopes, links = np.cross(way, UP) * grade, plan.body.probes["link"]
    _tilt_clear(plan, "pelvis", plan.body.probes[links <= INDEX["chest"]], slopes)
    for side in SIDES:
        held = plan.body.held_probes[np.isin(plan.body.held_probes["link"], LIMBS[f"arm_{side}"])]
        _tilt_clear(plan, f"shoulder_{side}", held, 2 * slopes)
    place_legs(plan, feet)
    poses[:, KNEE] += blur(knee_angles(feet) - knees, plan.fps / 40)
    place_legs(plan, feet)


def _stair_pitch(foot: Records, stairs: Floats, stretches: Floats, way: Floats, easing: float) -> Floats:
    """(frames,): the change of a foot's pitch. On stairs nobody lands on a heel, and going down the toes come first."""
    pitch, down, up = foot["pitch"], (-stairs).clip(0), stairs.clip(0)
    short = np.maximum(up + down, 1 - np.minimum(stretches, 1))
    change = -np.minimum(pitch, 0) * short - np.maximum(pitch, 0) * (1 - PUSH_OFF) * np.maximum(up, short / 2)
    landing = 1 - ease(np.minimum(*distances(foot["in_contact"] & ~np.r_[True, foot["in_contact"][:-1]])) / easing)
    ahead = (np.cross(rotations.rotate(foot["turn"], ACROSS), UP) * way).sum(axis=1).clip(0)
    change += np.maximum(TOES_FIRST - np.maximum(pitch + change, 0), 0) * landing * down * ahead
    return np.asarray(change - (1 - foot["rolls"]) * (pitch + change))


def _turn(plan: MotionPlan, joint: str, turns: Floats) -> None:
    """Turn a joint of the reference further, by world rotation vectors (frames, 3)."""
    angles, order = plan.reference[:, channel(joint, X) :][:, :3], euler_order(joint)
    if parent := "chest" if joint.startswith("shoulder") else PARENTS[joint]:
        turns = rotations.rotate(rotations.inverse(plan.body.tree.track(plan.reference, INDEX[parent])[:, 3:7]), turns)
    angles[:] = euler_near(rotations.multiply(from_vector(turns), from_euler(angles, order)), order, angles)


def _tilt_clear(plan: MotionPlan, joint: str, probes: Records, most: Floats) -> None:
    """Turn a joint by as little of `most` (frames, 3) as keeps some of the probes that it moves off the ground.

    Turned with the slope, a cape or a sword is as clear as on a level floor. IK alone would catch it on a step.
    """
    if not len(probes):
        return
    body, room, shares, gaps = plan.body, EDGE_CLEARANCE * plan.leg, np.linspace(0, 1, 9), list[Floats]()
    pivots = body.tree.track(plan.reference, INDEX[joint])[:, :3]
    batches = np.array_split(plan.reference, 1 + len(pivots) // FRAMES_AT_ONCE)
    skin = (
        np.concatenate([points_of(probes, body.tree.place(poses)) for poses in batches]).swapaxes(1, 2)
        - pivots[..., None]
    )
    while len(gaps) < len(shares) and not (gaps and gaps[-1].min() == room):
        turned = rotations.to_matrix(from_vector(shares[len(gaps)] * most)) @ skin
        gaps.append(np.minimum(pivots[:, Y] - plan.environment.resting_heights(turned, pivots, 10 * room), room))
    needed = smooth_envelope(shares[np.argmax(gaps, axis=0)], (1, 100, 1e4), plan.fps)
    _turn(plan, joint, most * needed.clip(0)[:, None])


def _require_room(plan: MotionPlan, feet: Records) -> None:
    """Refuse a wall or a hurdle that lies between footholds."""
    leg, frames, hips = plan.leg, np.arange(feet.shape[1]), feet["hip"].mean(axis=0)
    for foot in feet:
        since, until = (np.nan_to_num(foot[name], posinf=0).astype(int) for name in ("since", "until"))
        higher = np.maximum(foot["floor"][frames - since], foot["floor"][frames + until])
        rises = plan.environment.under(np.insert(foot["path"][:, ::2], Y, higher + leg, axis=1))[0] - higher
        for frame in frames[rises > HIGHEST_RISE * leg][:1]:
            raise too_high(rises[frame], whereabouts((frame - plan.run_up) / plan.fps, foot["path"][frame, ::2]), leg)
    trunk, radius = hips[:, None] + np.outer([0.1, 0.3, 0.5], UP) * leg, 0.1 * leg
    for frame in frames[(plan.environment.distances(trunk, radius) < radius).any(axis=1)][:1]:
        where = whereabouts((frame - plan.run_up) / plan.fps, hips[frame, ::2])
        raise PosewrightError(f"the body runs into the terrain {where}; move what is in the way, or shorten the motion")
