"""Fit key poses to a body: plan the contacts at the keys, solve the frames between, and say what was not met."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from posewright.core.arrays import Floats, Ints
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.equipment import EQUIPMENT
from posewright.core.errors import PosewrightError
from posewright.core.humanoid import INDEX
from posewright.core.items import ItemTrack
from posewright.core.keyframes import Contact, KeyframeMotion, Phase
from posewright.core.signals import ease
from posewright.core.solution import Outcome, Solution
from posewright.solve.balance.people import balance_person
from posewright.solve.body.body_model import BodyModel, body_model_of
from posewright.solve.body.joints import CLAVICLE_CHANNELS, TOE_CHANNELS, within_ranges
from posewright.solve.body.kinematic_tree import CHANNELS, HEADING, PITCH, X, Y, Z
from posewright.solve.body.limits import Bounds
from posewright.solve.body.posing import share_with_clavicles
from posewright.solve.environment import FLAT_FLOOR, Environment
from posewright.solve.environment.props import mat_under, prop_layout
from posewright.solve.equipment.grasps import Equipment, plan_equipment
from posewright.solve.equipment.items import items_in, limbs_of
from posewright.solve.equipment.loads import loaded
from posewright.solve.ik.solver import IKSolver
from posewright.solve.keyframes.aiming import follow_aims
from posewright.solve.keyframes.contact_transitions import with_handovers
from posewright.solve.keyframes.contacts import support_for
from posewright.solve.keyframes.draft import Key, KeyDraft, Request, effector_name
from posewright.solve.keyframes.getting_up import poses_between
from posewright.solve.keyframes.jump import can_jump
from posewright.solve.keyframes.keys import closing_key, solve_key
from posewright.solve.keyframes.limb_avoidance import free_jammed_limbs
from posewright.solve.keyframes.limited_legs import with_limited_legs
from posewright.solve.keyframes.orientation import Posture
from posewright.solve.keyframes.phases import plan_phase
from posewright.solve.keyframes.timing import Curve, key_velocities
from posewright.solve.keyframes.to_plan import motion_plan
from posewright.solve.pipeline import plan_contacts
from posewright.solve.posing import bone_tracks
from posewright.solve.stages.full_body import Progress, first_pass, solve_full_body
from posewright.solve.stages.secondary_motion import add_secondary_motion

LOWEST_RATE = 24.0  # Frames a second. A slower clip is solved at a multiple of its rate, and thinned.
RESTING_CURL = 0.6  # Of a natural style's, for a character that has `relaxed_hands`: an assumption


def solve(
    intent: KeyframeMotion,
    character: Character,
    true_scale: bool = False,
    progress: Progress | None = None,
    misses: bool = False,
) -> Solution:
    """true_scale: keep props and travel at their written sizes, whatever the body's. progress: told of the frames done.

    misses: also say how near each contact came.
    """
    body = body_model_of(character)
    intent = with_limited_legs(intent, body.limits)
    scale = 1.0 if true_scale else body.scale
    ik = IKSolver(body, prop_layout(body, intent.props, scale, intent.sizes))
    curl = 1.0 if intent.natural else RESTING_CURL * character.relaxed_hands
    requests = _requests(intent, scale, body.tree.stance[0] - [0, body.floor, 0], body.limits, curl)
    equipment = plan_equipment(intent, body, ik.layout, np.array([each.pose for each in requests]), scale)
    requests = [replace(request, grasps=equipment.at(request.number)) for request in requests]
    stride, key_frames = math.ceil(LOWEST_RATE / intent.fps), np.cumsum([0, *(phase.frames for phase in intent.phases)])
    keys, all_keys, phases = _solve_keys(ik, intent, requests, equipment, stride)

    def items_of(poses: Floats, stride: int) -> tuple[ItemTrack, ...]:
        limbs = limbs_of(character, body, *bone_tracks(character, poses, intent.fps * stride), intent.fps * stride)
        return items_in(intent, equipment, limbs, ik.layout, key_frames * stride)

    poses = np.ascontiguousarray(_solve_frames(ik, all_keys, phases, intent, stride, items_of, progress)[::stride])
    if intent.natural and character.robot is None:  # A robot is balanced later, with its own masses.
        poses = balance_person(body, poses, intent, ik.layout.props)
    _lift_toes(intent, poses, key_frames)
    outcomes = tuple(
        Outcome(contact, phase, miss)
        for phase, (request, key, frame) in enumerate(zip(requests[1:], keys[1:], key_frames[1:], strict=True))
        if misses
        for contact, miss in _misses(ik, request, key, poses[frame])
    )
    # A robot's hinges are fitted afterwards, and must hold what rests on a seat or a box as they do on the floor.
    around = Environment(ik.layout.props, bounded=False) if character.robot and ik.layout.props else FLAT_FLOOR
    offsets, rotations = bone_tracks(character, poses, intent.fps, environment=around)
    props = mat_under(ik.layout, _near_the_floor(body, keys)) if "mat" in intent.props else ik.layout.props
    clip = Clip(intent.name, character.skeleton, intent.fps, offsets, rotations, intent.markers, props, intent.loops)
    if equipment.grasps or equipment.standing or any(request.gestures.bands for request in requests):
        limbs = limbs_of(character, body, offsets, rotations, intent.fps)
        clip = replace(clip, items=items_in(intent, equipment, limbs, ik.layout, key_frames))
    return Solution(clip, poses[:, 3:].reshape(len(poses), -1, 3), key_frames, outcomes, scale)


def _near_the_floor(body: BodyModel, keys: list[Key]) -> Floats:
    points = np.concatenate([body.points(key.placed) for key in keys])
    return np.asarray(points[points[:, Y] < points[:, Y].min() + 0.2 * body.scale])


def _lift_toes(intent: KeyframeMotion, poses: Floats, key_frames: Ints) -> None:
    """A planted foot is held by its toes, so those that a line lifts are lifted last."""
    for toe, written in zip(
        TOE_CHANNELS, intent.angles.reshape(len(key_frames), -1)[:, np.subtract(TOE_CHANNELS, 3)].T, strict=True
    ):
        if written.min() < 0:
            along = np.interp(np.arange(len(poses)), key_frames, np.arange(len(key_frames)))
            lifted = np.interp(np.floor(along) + ease(along % 1), np.arange(len(written)), written)
            poses[:, toe] = np.minimum(poses[:, toe], np.where(lifted < 0, lifted, np.inf))


def _requests(
    intent: KeyframeMotion, scale: float, standing: Floats, limits: Bounds | None, curl: float
) -> list[Request]:
    poses = np.empty((len(intent.angles), CHANNELS))
    poses[:, 3:] = intent.angles.reshape(len(poses), -1)
    poses[:, [X, Z]], poses[:, Y] = intent.places * scale, standing[Y]
    contacts = [intent.opening, *(phase.contacts for phase in intent.phases), ()]
    travels = [False, *(phase.travels for phase in intent.phases), False]
    poses[:, PITCH] -= intent.pitches
    poses = within_ranges(poses, limits)
    shrugs = poses[:, CLAVICLE_CHANNELS]
    share_with_clavicles(poses)
    poses[:, CLAVICLE_CHANNELS] += shrugs
    postures = [intent.posture if intent.opening else None, *(phase.posture for phase in intent.phases)]
    gestures = [intent.gestures, *(phase.gestures for phase in intent.phases)]
    sways = [(0.0, 0.0)] * len(poses) if intent.sways is None else [*map(tuple, intent.sways.tolist())]
    return [
        Request(
            pose,
            contacts[k],
            contacts[k + 1],
            travels[k],
            poses[k + 1] if travels[k + 1] else None,
            posture and Posture(*posture),
            *(shrugs[k], gestures[k], sways[k], (), k < len(poses) - 1, k, scale),
            jumps=bool(k and intent.phases[k - 1].jump),
            sits=bool(k and posture and not posture[0] and "pelvis" in intent.phases[k - 1].rests_on),
            curls=curl * intent.relaxed[k] if curl and intent.relaxed is not None else None,
        )
        for k, (pose, posture) in enumerate(zip(poses, postures, strict=True))
    ]


def _solve_keys(
    ik: IKSolver, intent: KeyframeMotion, requests: list[Request], equipment: Equipment, stride: int
) -> tuple[list[Key], list[Key], list[Phase]]:
    """The keys that were asked for; and all the keys, with the phases between them at `stride` times the rate."""
    start = requests[0], None, None, Posture(*intent.posture), intent.rests_on
    rests = {name: rest for name, (_, rest) in equipment.standing.items()}
    home = solve_key(ik, KeyDraft(loaded(ik.body, requests[0].grasps), ik.layout, *start, rests=rests))

    def after(previous: Key, request: Request, posture: Posture | None = None) -> Key:
        if intent.loops and request is requests[-1]:
            return closing_key(ik, home, previous, request.pose[HEADING] - requests[0].pose[HEADING], request.grasps)
        rested_on = [name for name, support in previous.supports.items() if support.bears_weight]
        asked = replace(request, posture=posture) if posture else request, previous, home, previous.posture, rested_on
        return solve_key(ik, KeyDraft(loaded(ik.body, request.grasps), ik.layout, *asked, rests=dict(previous.rests)))

    asked, keys, phases = [home], [home], []
    for number, (request, phase) in enumerate(zip(requests[1:], intent.phases, strict=True), 1):
        key = after(keys[-1], request)
        if phase.jump and not can_jump(keys[-1], key):
            raise PosewrightError(f"step {number} jumps, so it must start and end standing; change posture in another")
        extra = poses_between(keys[-1], key, phase.frames / intent.fps)
        share = phase.frames * stride // (len(extra) + 1)
        for between in extra:
            carried = tuple(grasp for grasp in keys[-1].grasps if grasp in key.grasps)
            keys.append(after(keys[-1], replace(between, grasps=carried)))
            phases.append(Phase(share, "flow"))
        asked.append(after(keys[-1], request, key.posture) if extra else key)
        keys.append(asked[-1])
        phases.append(replace(phase, frames=phase.frames * stride - len(extra) * share))
    return asked, keys, phases


def _solve_frames(
    ik: IKSolver,
    keys: list[Key],
    phases: list[Phase],
    intent: KeyframeMotion,
    stride: int,
    items_of: Callable[[Floats, int], tuple[ItemTrack, ...]],
    progress: Progress | None,
) -> Floats:
    loops, fps = intent.loops, intent.fps * stride
    keys, phases = with_handovers(ik, keys, phases)
    ends = np.array([key.unrolled for key in keys])
    velocities, spans, first = key_velocities(ends, phases, loops), [], 0
    for index, (phase, (before, after)) in enumerate(zip(phases, pairwise(keys), strict=True)):
        own = slice(index, index + 2)
        curve = Curve(phase, ends[own], velocities[own], fps, (before.posture.roll, after.posture.roll))
        spans.append(plan_phase(ik, before, after, curve, phase, first, fps))
        first += phase.frames
    plan = plan_contacts(motion_plan(ik, spans, fps, loops))
    if intent.natural:
        add_secondary_motion(plan, stride * np.cumsum([0, *(phase.frames for phase in intent.phases)]))
    poses = first_pass(plan, ik, progress)
    for _ in range(3):  # A limb that is freed may then be caught on its way back.
        if not free_jammed_limbs(ik, plan, spans, poses):
            break
        poses = first_pass(plan, ik, None)
    if aims := {aim.target for key in keys for aim in key.spots}:
        items = items_of(poses, stride) if aims & EQUIPMENT.keys() else ()
        follow_aims(plan, spans, poses, {item.name: item.places for item in items})
        poses = first_pass(plan, ik, None)
    return solve_full_body(plan, ik, poses=poses)


def _misses(ik: IKSolver, request: Request, key: Key, pose: Floats) -> list[tuple[Contact, float]]:
    """How far each declared contact is from its target, in the pose that is shown at the key."""
    if not request.contacts:
        return []
    placed, found = ik.body.place(pose), []
    for contact in request.contacts:
        support = key.supports.get(effector_name(contact))
        if support is None and contact.target not in ("floor", *ik.layout.anchors, *INDEX):
            continue
        if support is None or support.contact is not contact:
            support = support_for(
                KeyDraft(ik.body, ik.layout, replace(request, pose=pose), key, None, Posture(), ()), contact
            )
        found.append((contact, support.miss(ik.body, placed)))
    return found
