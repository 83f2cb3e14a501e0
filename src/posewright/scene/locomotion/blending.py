"""The blend targets of the locomotion modes, and the pose that a desired velocity makes of them.

A velocity here is in the character's own frame: ahead + i·left, in its metres a second.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.errors import PosewrightError, naming
from posewright.core.humanoid import SIDES
from posewright.motion.inbetween.footsteps import stride_frames
from posewright.scene.actor import Actor, Reel
from posewright.scene.documents import MODES, Mode, Node, Primitive
from posewright.scene.targets import POSES, RATE, sample_time
from posewright.solve.body.kinematic_tree import HEADING, X, Y, Z
from posewright.solve.body.placing import carried, place_of, set_down

FORWARD, STRAFING = "locomotion_bs1_linear", "locomotion_bs2_directional"
CROUCHING, STYLES = "locomotion_bs2_directional_crouch", "locomotion_style_variations_bs1_linear"
DOCUMENTS = (FORWARD, STRAFING, CROUCHING, STYLES)
AT_REST = 0.12  # Legs a second: a blend target that is slower is the idle.
SAME_PACE = 0.06  # A velocity that differs from a blend target's by less than this share is that target's.
FASTER = 1.35  # An assumption: how far past its fastest target a mode is taken by Run, if it has no run of its own


@dataclass(frozen=True, eq=False)
class Cycle:
    """A blend target's own clip, if that loops."""

    reel: Reel
    starts: Mapping[int, int]  # By foot, as a pace's poses are: the frame of the first


@dataclass(frozen=True, eq=False)
class Pace:
    """One blend target, or a blend of them."""

    velocity: complex
    # By the foot that landed last: (POSES, CHANNELS), about the origin and facing ahead, without the steady travel
    poses: Mapping[int, Floats]
    since: float  # Frames from that landing to the first pose
    step: float  # Frames from one landing to the next
    cycle: Cycle | None = None


@dataclass(frozen=True, eq=False)
class BlendSpace:
    idle: Floats  # (POSES, CHANNELS), about the origin and facing ahead
    reel: Reel  # The idle's clip
    paces: Sequence[Pace]  # Slowest first
    keeps_facing: bool
    height: float  # Metres: the lowest cube that the body passes under
    girth: float  # Metres from its middle to its furthest skin, at rest

    def speed(self, way: complex, run: bool) -> float:
        """Its usual speed in a unit direction."""
        if self.keeps_facing:
            return (FASTER if run else 1) / sum(share for share, _ in self._shares(way))
        return abs(self.paces[-1 if run else 0].velocity) * (FASTER if run and len(self.paces) == 1 else 1)

    def blend(self, velocity: complex) -> Pace:
        """Below the slowest target the steps shorten toward the idle, and past the fastest they quicken."""
        for pace in self.paces:
            if pace.cycle and abs(velocity / pace.velocity - 1) < SAME_PACE:
                return pace
        if self.keeps_facing:
            shares = self._shares(velocity)
        else:
            speeds = [0.0, *(abs(pace.velocity) for pace in self.paces)]
            rank = float(np.interp(abs(velocity), speeds, range(len(speeds))))
            shares = [(max(1 - abs(rank - k), 0), pace) for k, pace in enumerate(self.paces, 1)]
        shares = [(share, pace) for share, pace in shares if share > 1e-3] or [(1e-3, self.paces[0])]
        total, leader = sum(share for share, _ in shares), max(shares, key=lambda each: each[0])[1]
        own = sum(share * abs(pace.velocity) for share, pace in shares) / total
        size = min(math.sqrt(abs(velocity) / own), 1.0)
        tempo = min(max(abs(velocity) / (own * size + 1e-9), 0.7), 1.5)
        poses = {}
        for foot, led in leader.poses.items():
            mixed = sum(share / total * pace.poses.get(foot, led) for share, pace in shares)
            mixed = self.idle + size * (mixed - self.idle)
            poses[foot] = mixed[0] + tempo * (mixed - mixed[0])
        since, step = (
            sum(share / total * getattr(pace, name) for share, pace in shares) / tempo for name in ("since", "step")
        )
        return Pace(velocity, poses, since, step)

    def _shares(self, velocity: complex) -> list[tuple[float, Pace]]:
        """The velocity as a sum of the two targets' that lie on either side of it."""
        if not velocity:
            return [(1.0, self.paces[0])]
        turns = [
            (math.atan2((pace.velocity / velocity).imag, (pace.velocity / velocity).real), pace) for pace in self.paces
        ]
        left = min(turns, key=lambda each: each[0] % math.tau)[1]
        right = min(turns, key=lambda each: -each[0] % math.tau)[1]
        area = (right.velocity.conjugate() * left.velocity).imag
        if area < 1e-6:
            nearest = min(turns, key=lambda each: abs(each[0]))[1]
            return [(abs(velocity / nearest.velocity), nearest)]
        shares = [
            (velocity.conjugate() * left.velocity).imag / area,
            (right.velocity.conjugate() * velocity).imag / area,
        ]
        return [
            (share * math.hypot(*shares) / sum(shares), pace) for share, pace in zip(shares, (right, left), strict=True)
        ]


def blend_spaces(documents: Mapping[str, tuple[Primitive, Path]], actor: Actor) -> dict[Mode, BlendSpace]:
    """documents: each of DOCUMENTS, with its folder. A style's target is the node that is named for it."""
    spaces: dict[Mode, BlendSpace] = {}
    for mode in MODES:
        name = {"forward": FORWARD, "strafing": STRAFING, "crouching": CROUCHING}.get(mode, STYLES)
        primitive, folder = documents[name]
        with naming(name):
            paces = {node: _pace(node, folder, actor) for node in primitive.nodes.values() if node.target_pose}
            idles = [node for node, pace in paces.items() if abs(pace.velocity) < AT_REST * actor.leg]
            moving = [
                pace
                for node, pace in paces.items()
                if node not in idles and (name != STYLES or _spelt(node.name) == mode)
            ]
            if not (idles and moving):
                raise PosewrightError(f"the mode {mode} needs a Target Pose at rest, and one that travels")
            settings = idles[0].target_pose
            assert settings and settings.clip
            reel = actor.reel(actor.footage(settings.clip, folder))
        idle = _about_the_origin(reel.poses[:POSES], float(reel.poses[0, HEADING]), 0)
        height = actor.height_in(np.array([idle[0], *(poses[0] for pace in moving for poses in pace.poses.values())]))
        moving.sort(key=lambda pace: abs(pace.velocity))
        spaces[mode] = BlendSpace(idle, reel, moving, name in (STRAFING, CROUCHING), height, actor.girth_in(idle[0]))
    return spaces


def _spelt(name: str) -> str:
    return name.lower().replace(" ", "_")


def _pace(node: Node, folder: Path, actor: Actor) -> Pace:
    """A cycle gives a target for each foot, half of it apart, and its own mean velocity."""
    assert node.target_pose
    with naming(f'the node "{node.name}"'):
        target = actor.target(node.target_pose, folder)
    dense, seconds = target.footage.dense, sample_time(node.target_pose, target.footage)
    if dense.cycle and dense.seconds:
        gone = dense.path[-1] - dense.path[0]
        velocity, facing = actor.leg * complex(gone[Z], gone[X]) / dense.seconds, float(dense.angles[:-1, 0, Y].mean())
        frames = [
            round(RATE * (seconds + half * dense.seconds / 2)) % max(round(RATE * dense.seconds), 1) for half in (0, 1)
        ]
    else:
        moving = node.target_pose.num_poses_to_use > 1
        velocity = moving * (place_of(target.poses[-1]) - place_of(target.poses[0])) * RATE / (POSES - 1)
        facing, frames = float(target.poses[0, HEADING]), []
    step = dense.seconds * RATE / 2 if dense.cycle else stride_frames(abs(velocity) / actor.leg) / 2
    landings = [(fall.first / dense.fps, SIDES.index(fall.side)) for fall in dense.footfalls] or [(seconds, 0)]
    since, foot = min(
        ((seconds - at + 1e-6) % dense.seconds if dense.cycle else abs(seconds - at), foot) for at, foot in landings
    )
    feet = (foot, 1 - foot)
    cycle = Cycle(actor.reel(target.footage), dict(zip(feet, frames, strict=True))) if frames else None
    samples = [_from(cycle.reel, frame) for frame in frames] if cycle else [target.poses]
    poses = [_about_the_origin(sample, facing, velocity) for sample in samples]
    ahead = velocity * complex(np.exp(-1j * facing))
    return Pace(ahead, dict(zip(feet, poses, strict=False)), since * RATE, step, cycle)


def _from(reel: Reel, frame: int) -> Floats:
    """POSES frames of a cycle."""
    last = reel.poses[-1]
    return np.concatenate([reel.poses, set_down(reel.poses, place_of(last), last[HEADING])[1:]])[frame : frame + POSES]


def _about_the_origin(poses: Floats, facing: float, velocity: complex) -> Floats:
    poses = carried(poses, 0, -place_of(poses[0]))
    poses[:, [Z, X]] -= np.outer(np.arange(len(poses)) / RATE, [velocity.real, velocity.imag])
    return carried(poses, -facing, 0)
