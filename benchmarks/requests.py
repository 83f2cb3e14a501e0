"""Made-up requests for the in-betweener, and what is measured on the motion that it gives."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from posewright.api.end_poses import End, Sampling
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.humanoid import FIRST_FINGER, INDEX, SIDES
from posewright.motion.inbetween.pipeline import Bridge, Bridger
from posewright.solve.body.kinematic_tree import HEADING
from posewright.solve.body.placing import set_down
from posewright.solve.posing import bone_tracks

STANDING = """posecode exercise "Stand"
  rig humanoid
  step "Rest" 1s settle:
    shoulders: abduct 6
    elbows: flex 12
    elbows: pronate 70
    ground-lock: feet
"""
# A source, and the seconds at which it may be sampled
STARTS = {
    "standing": (STANDING, [1.0]),
    "walking": ("gait:walk", [0.1, 0.4, 0.65, 0.95]),
    "running": ("gait:run", [0.05, 0.25, 0.45, 0.6]),
}
TARGETS = STARTS | {"crouched": ("gait:crouch", [0.1, 0.5, 0.9]), "seated": ("example:seated-knee-extension", [0.0])}
DISTANCES, DIRECTIONS, HEADINGS = (0.3, 1.0, 2.0, 3.0, 4.0), 8, 8
LIMITS = {"slide": 2.0, "sink": 1.0, "crossing": 1.0, "range": 0.5, "kick": 1.0, "arrival": 1.0, "angle": 2.0}
# Of any joint, in centimetres a squared frame, by metres a second: the 99th percentile of CMU's training walks and runs
HARDEST_PUSH = (2.5, 3.0)
_WAYS = np.exp(2j * np.pi * np.arange(32) / 32)


@dataclass(frozen=True, eq=False)
class Request:
    name: str
    context: Floats  # (4, CHANNELS)
    target: Floats


def requests(body: Character, scale: float, each: int) -> Iterator[Request]:
    """Every start, target, distance and direction, with `each` of the headings and a phase of each gait by lot."""
    random = np.random.default_rng(0)
    ends = {
        (leading, name): [End(source, Sampling(leading, time)).solved(body) for time in times]
        for leading, table in ((True, STARTS), (False, TARGETS))
        for name, (source, times) in table.items()
    }
    for start, goal, distance, direction in itertools.product(STARTS, TARGETS, DISTANCES, range(DIRECTIONS)):
        for heading in random.choice(HEADINGS, each, replace=False):
            context, target = (poses[random.integers(len(poses))] for poses in (ends[True, start], ends[False, goal]))
            place, turn = scale * distance * np.exp(2j * np.pi * direction / DIRECTIONS), math.tau * heading / HEADINGS
            name = f"{start} to {goal}, {distance:g} m at {360 * direction // DIRECTIONS}°"
            name += f", facing {360 * heading // HEADINGS}°"
            yield Request(
                name, set_down(context, 0, context[-1, HEADING], -1), set_down(target, place, target[0, HEADING] + turn)
            )


def faults(body: Character, bridger: Bridger, request: Request, bridge: Bridge) -> dict[str, float]:
    """The figures of LIMITS: centimetres and degrees. `kick` is the ends' acceleration, over what is allowed there."""
    body_model = bridger.solver.body
    poses = np.concatenate([request.context, bridge.poses[1:-1], request.target])
    placed, to_cm = body_model.tree.place(poses), 175 / body_model.height
    skin, links = np.array([body_model.points(each) for each in placed[3:-3]]) * to_cm, body_model.probes["link"]
    slides = []
    for side in SIDES:  # As the independent measure has it: a foot that rolls or pivots has a point at rest.
        foot = skin[:, np.isin(links, [INDEX[f"ankle_{side}"], INDEX[f"toe_{side}"]])]
        touching, steps = (
            (foot[1:, :, 1] < 0.5) & (foot[:-1, :, 1] < 0.5),
            np.diff(foot[..., 2] + 1j * foot[..., 0], axis=0),
        )
        slides.append(
            sum(
                max((step[on, None] * _WAYS).real.min(0).max(), 0)
                for step, on in zip(steps, touching, strict=True)
                if on.any()
            )
        )
    legs = [[INDEX[f"{joint}_{side}"] for joint in ("hip", "knee", "ankle", "toe")] for side in SIDES]
    overlaps = [
        [
            depth
            for a, b, depth in bridger.solver.ik.intrusions(pose)
            if {a in legs[0] and b in legs[1], a in legs[1] and b in legs[0]} - {False}
        ]
        for pose in bridge.poses
    ]
    deepest = [max(each, default=0) for each in overlaps]
    lower, upper = bridger.solver.ranges
    least, most = np.minimum(lower, bridge.poses[[0, -1]].min(0)), np.maximum(upper, bridge.poses[[0, -1]].max(0))
    pushes = np.linalg.norm(np.diff(placed[:, :FIRST_FINGER, :3], 2, axis=0), axis=2).max(axis=1) * to_cm
    speeds = np.linalg.norm(np.diff(poses[:, :3], axis=0), axis=1)[[2, -3]] * to_cm * 0.3
    kicks = np.array([pushes[2:4].max(), pushes[-4:-2].max()])
    kicks /= np.maximum(np.polyval(HARDEST_PUSH, speeds), [pushes[:2].max(), pushes[-2:].max()])
    (offsets, turns), skeleton = bone_tracks(body, np.array([bridge.poses[-1], request.target[0]]), 30), body.skeleton
    places, facings = skeleton.world(offsets, turns)
    return {
        "slide": max(slides),
        "sink": -skin[..., 1].min(),
        "crossing": (max(deepest) - max(deepest[0], deepest[-1])) * to_cm,
        "range": np.degrees(np.maximum(least - bridge.poses, bridge.poses - most).max()),
        "kick": max(kicks),
        "arrival": np.linalg.norm(places[0] - places[1], axis=1).max() * to_cm,
        "angle": np.degrees(2 * np.arccos(np.minimum(np.abs((facings[0] * facings[1]).sum(1)).min(), 1))),
    }
