"""Trains the network that `motion.inbetween.following` runs, on captured takes and on the fitted gaits."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from posewright.bodies.mannequin import mannequin
from posewright.core.arrays import Floats
from posewright.core.dense_motion import DenseMotion, footfalls_of, unrolled
from posewright.core.errors import PosewrightError
from posewright.core.humanoid import FIRST_FINGER, INDEX, SIDES
from posewright.core.signals import blur, runs
from posewright.motion.gait.library import builtin_gait, builtin_names
from posewright.motion.gait.playing import gait_motion
from posewright.motion.inbetween import following
from posewright.motion.inbetween.features import MOVING, YAWS, build_of, figures_of, ground_of
from posewright.motion.inbetween.footsteps import Footsteps
from posewright.motion.inbetween.kernels.tracks import FOOT, lay_track
from posewright.motion.inbetween.root_trajectory import RATE, Course, upright
from posewright.motion.inbetween.sketching import LEARNT
from posewright.solve.body.kinematic_tree import HEADING, Y, kinematic_tree_of
from posewright.solve.builders.dense import poses_of, solve_poses
from training.inbetween.fitting import fit
from training.inbetween.takes import Take

WIDTH, BATCH = 160, 512
NOISE = 0.12  # Deviations. A plan is never quite what a person did.
STRETCH = 240  # Frames that are planned at once
GAIT_WEIGHT = 0.5  # Of a frame of a gait, against a captured one


def on_the_mannequin(dense: DenseMotion) -> Take:
    """Solved, so that every take has the same floor and the same legs."""
    build, poses = build_of(kinematic_tree_of(mannequin())), solve_poses(dense, mannequin())
    return replace(
        Take.of(dense, build), angles=poses[:, 3:].reshape(len(poses), -1, 3), path=figures_of(poses, build)[:, :3]
    )


def dense_motion_from(take: Take) -> DenseMotion:
    return DenseMotion("take", RATE, take.angles, take.path, footfalls_of(take.bearing))


def gait_takes() -> Iterator[Take]:
    """Each built-in gait at several speeds, straight and round both ways."""
    for name in builtin_names():
        gait = builtin_gait(name)
        own = gait_motion(gait, mannequin())
        speed = np.hypot(*(own.path[-1] - own.path[0])[::2]) * 0.92 / own.seconds
        for share, radius in [(s, r) for s in (0.5, 0.75, 1, 1.2) for r in (None, 1 + speed**2 / 2)]:
            with suppress(PosewrightError):  # Too slow or too tight for that gait
                dense = gait_motion(gait, mannequin(), speed=share * speed, radius=radius) if gait.travels else own
                yield on_the_mannequin(unrolled(dense, 0, 100))


def plan_of(figures: Floats, bearing: np.ndarray) -> tuple[Course, Footsteps]:
    """The plan that a captured motion would have had."""
    ground = ground_of(figures)
    hips = blur(ground[:, 0], 5.0, keep_slope=True)
    height = upright(blur(figures[:, Y], 2.5), np.abs(np.gradient(hips)) * RATE)
    feet, down = np.zeros((2, len(figures)), FOOT), np.ascontiguousarray(bearing.T)
    feet["home"] = feet["place"] = ground[:, 1:].T
    feet["home_yaw"] = feet["yaw"] = figures[:, YAWS[1:]].T
    feet["rate"] = np.gradient(ground[:, 1:], axis=0).T
    for side in range(2):
        lay_track(down[side], feet[side])
    heading = blur(figures[:, HEADING], 5.0, keep_slope=True)
    return Course(hips, hips, heading, height, np.zeros(len(hips), bool)), Footsteps(down, feet["place"], feet["yaw"])


def worth(take: Take, figures: Floats, course: Course) -> Floats:
    """(frames,): how much each frame counts. Dancing, climbing and gesturing do not, and standing still little."""
    placed = take.build.tree.place(poses_of(take.angles, take.path, take.build.tree, take.build.leg), FIRST_FINGER)
    hands = placed[:, [INDEX[f"wrist_{side}"] for side in SIDES], :3] / take.build.leg - figures[:, None, :3]
    speed, rising = np.abs(np.gradient(course.hips)) * RATE, np.abs(np.gradient(course.height)) * RATE
    lively = blur(np.clip(speed - 1.5, 0, 1) + np.clip(2 * rising - 0.4, 0, 1), 6.0).clip(0, 1)
    low = np.clip(1 - course.height, 0, 0.4)
    spread = np.abs((hands[..., 2] + 1j * hands[..., 0]) * np.exp(-1j * course.heading)[:, None]).max(axis=1)
    odd = (hands[..., Y].max(axis=1) > 0.17 + 0.4 * lively + 0.5 * low) | (spread > 0.48 + 0.25 * lively + 0.5 * low)
    odd |= (figures[:, Y] < 0.35) | (np.abs(figures[:, 5]) > 0.5)
    for down in (*take.bearing.T, take.bearing.any(axis=1)):
        for first, last in runs(~down):
            odd[first : last + 1] |= last - first > 24
    inside = np.minimum(np.arange(len(speed)), np.arange(len(speed))[::-1]) > 4
    busy = np.abs(np.gradient(course.heading)) * RATE / 2 + speed + 2 * rising
    return np.asarray((blur(odd.astype(float), 3.0) < 0.15) * inside * (0.1 + np.minimum(busy, 1.5)))


class Follower(nn.Module):
    def __init__(self, seen: Tensor, corrections: Tensor) -> None:
        super().__init__()
        for name, values in {"mean": seen.mean(0), "scale": seen.std(0) + 1e-5}.items():
            self.register_buffer(name, values)
        for name, values in {"usual": corrections.mean(0), "sizes": corrections.std(0) + 1e-4}.items():
            self.register_buffer(name, values)
        self.enter, self.write = nn.Linear(seen.shape[1], WIDTH), nn.Linear(WIDTH, len(LEARNT))
        self.layers = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in range(following.LAYERS))

    def forward(self, seen: Tensor) -> Tensor:
        """The corrections, in deviations."""
        seen = 3 * torch.asinh((seen - self.mean) / self.scale / 3)
        # Far from what was captured the answer should be a dull one, so some frames are much noisier.
        hidden = self.enter(seen + NOISE * torch.randn(len(seen), 1).mul(0.7).exp() * torch.randn_like(seen))
        for layer in self.layers:
            hidden = hidden + layer(functional.silu(hidden))
        return self.write(functional.silu(hidden))


def train_follower(takes: Sequence[Take], seed: int, steps: int) -> Follower:
    solved = [(on_the_mannequin(dense_motion_from(take)), 1.0) for take in takes] + [
        (each, GAIT_WEIGHT) for each in gait_takes()
    ]
    rows = []
    for take, weight in ((each, share) for one, share in solved for each in one.variants()):
        figures = take.figures()
        course, footsteps = plan_of(figures, take.bearing)
        counts = weight * worth(take, figures, course)
        corrections = following.turned(figures[:, :MOVING] - following.outline(course, footsteps), -course.heading)
        seen = np.concatenate([_seen(course, footsteps, first) for first in range(0, len(figures), STRETCH)])
        rows.append(np.c_[counts, corrections[:, LEARNT], seen][counts > 0].astype(np.float32))
    table, random = np.concatenate(rows), np.random.default_rng(seed)
    chances = np.cumsum(table[:, 0], dtype=float)

    def draw(count: int) -> tuple[Tensor, Tensor]:
        chosen = torch.from_numpy(table[np.searchsorted(chances, random.random(count) * chances[-1])])
        return chosen[:, 1 + len(LEARNT) :], chosen[:, 1 : 1 + len(LEARNT)]

    model = Follower(*draw(50_000))

    def loss() -> Tensor:
        seen, corrections = draw(BATCH)
        return functional.smooth_l1_loss(model(seen), (corrections - model.usual) / model.sizes, beta=0.7)

    fit(model, loss, steps, "Following network")
    return model


def _seen(course: Course, steps: Footsteps, first: int) -> Floats:
    """The features of one stretch of a long plan. They are found with a margin, which is then dropped."""
    span = slice(max(first - 20, 0), first + STRETCH + 20)
    part = Course(
        course.hips[span], course.centre[span], course.heading[span], course.height[span], course.flying[span]
    )
    seen = following.features(part, Footsteps(steps.down[:, span], steps.places[:, span], steps.yaws[:, span]))
    return seen[first - span.start :][:STRETCH]
