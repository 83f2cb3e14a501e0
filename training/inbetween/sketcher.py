"""Trains the network that `motion.inbetween.sketching` runs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from posewright.core.signals import blur
from posewright.motion.inbetween import sketching
from posewright.motion.inbetween.features import COLUMNS, FEET, MOVING, PITCH, ROLL, YS, ground_of, moved
from posewright.motion.inbetween.sketching import CONTACT_MODES, END, LEARNT, LONGEST, MODES
from posewright.solve.body.kinematic_tree import HEADING, X, Z
from training.inbetween.fitting import fit
from training.inbetween.kinematics import offsets_of, positions
from training.inbetween.takes import Take

WIDTH, SHARE, TOKEN = 384, 16, 64
DROPOUT = 0.1
BATCH, FRAMES_JUDGED = 256, 3
REVERSED = 0.25  # The share of gaps that are played backwards. The network is told, and is never asked for such.
_EMPHASIS = torch.tensor([3.0, 1, 1, 3, 1, *[1] * 8, 1, 1, 0.5, 0.5])  # The trunk carries more bones than it has here.


@dataclass(frozen=True)
class Batch:
    frames: int
    whole: Tensor
    each: Tensor
    backwards: Tensor
    guess: Tensor  # (gaps, frames + 2, MOVING)
    truth: Tensor
    bearing: Tensor
    offsets: Tensor


class Gaps:
    """Cuts gaps from takes. One in which the body travels is cut more often, for they are few."""

    def __init__(self, takes: Sequence[Take]) -> None:
        figures = [take.figures().astype(np.float32) for take in takes]
        self.figures, self.bearing = np.concatenate(figures), np.concatenate([take.bearing for take in takes])
        self.offsets = np.array([offsets_of(take.build) for take in takes], np.float32)
        self.take = np.repeat(np.arange(len(takes)), [len(each) for each in figures])
        speeds = [blur(30 * np.hypot(*np.gradient(each[:, [X, Z]], axis=0).T), 6) for each in figures]
        self.chances = np.cumsum(1 + 3 * np.minimum(np.concatenate(speeds), 1.5))

    def cut(self, starts: np.ndarray, frames: int, backwards: np.ndarray, errors: np.ndarray | None = None) -> Batch:
        """errors: (gaps, 1, COLUMNS), added throughout."""
        errors = np.zeros((1, 1, COLUMNS), np.float32) if errors is None else errors
        rows = starts[:, None] + np.arange(frames + 2 * END)
        rows = np.where(backwards[:, None], rows[:, ::-1], rows)
        ends, turn, middle = sketching.centred(self.figures[np.c_[rows[:, :END], rows[:, -END:]]] + errors)
        inner = rows[:, END - 1 : 1 - END]
        truth = moved(
            (self.figures[inner] + errors)[..., :MOVING], -turn[:, None], (-middle * np.exp(-1j * turn))[:, None]
        )
        arrays = *sketching.features(ends, frames), backwards, sketching.plain_guess(ends, frames), truth
        arrays += self.bearing[inner], self.offsets[self.take[starts]]
        return Batch(frames, *(torch.from_numpy(np.asarray(each, np.float32)) for each in arrays))

    def draw(self, random: np.random.Generator, count: int = BATCH) -> Batch:
        starts, frames = self._choose(random, count)
        errors = np.zeros((len(starts), 1, COLUMNS), np.float32)  # Four frames show neither the floor nor a flat sole.
        errors[..., YS] = random.normal(0, 0.012, (len(starts), 1, 1))
        errors[..., FEET[:, PITCH]] = random.normal(0, 0.08, (len(starts), 1, 1))
        errors[..., FEET[:, ROLL]] = random.normal(0, 0.06, (len(starts), 1, 2))
        return self.cut(starts, frames, random.random(len(starts)) < REVERSED, errors)

    def made_up(self, random: np.random.Generator, count: int = BATCH // 4) -> Tensor:
        """What the network sees of requests that nobody performed: a target moved, and half the time another's."""
        starts, frames = self._choose(random, count)
        others = np.where(random.random(len(starts)) < 0.5, starts, random.permutation(starts))
        context, target = (self.figures[first[:, None] + np.arange(END)] for first in (starts, others + END + frames))
        size = random.uniform(0.15, 1, len(starts))
        turn = size * random.uniform(-np.pi, np.pi, len(starts))
        turn += self.figures[starts + END + frames, HEADING] - target[:, 0, HEADING]
        place = ground_of(self.figures[starts + END + frames])[:, 0]
        place = place + size * (frames + 10) / 25 * random.random(len(starts)) * np.exp(
            2j * np.pi * random.random(len(starts))
        )
        target = moved(target, turn[:, None], (place - ground_of(target)[:, 0, 0] * np.exp(1j * turn))[:, None])
        ends = sketching.centred(np.concatenate([context, target], axis=1))[0]
        return torch.from_numpy(sketching.features(ends, frames)[0].astype(np.float32))

    def _choose(self, random: np.random.Generator, count: int) -> tuple[np.ndarray, int]:
        while True:
            frames = round(random.triangular(2, 28, LONGEST))
            middles = np.searchsorted(self.chances, random.random(3 * count) * self.chances[-1])
            starts = np.clip(middles - frames // 2 - END, 0, None)
            lasts = np.minimum(starts + frames + 2 * END, len(self.take)) - 1
            whole = (self.take[starts] == self.take[lasts]) & (lasts - starts == frames + 2 * END - 1)
            whole &= np.abs(self.figures[lasts, HEADING] - self.figures[starts, HEADING]) < 1.6 * np.pi
            if len(starts := starts[whole][:count]):
                return starts, frames


class Sketcher(nn.Module):
    """One trunk sees all. A small head, shared among the columns, then corrects each from its own ends."""

    def __init__(self, samples: Sequence[Batch]) -> None:
        super().__init__()
        for name in ("whole", "each"):
            values = torch.cat([getattr(batch, name) for batch in samples])
            self.register_buffer(f"{name}_mean", values.mean(0))
            self.register_buffer(f"{name}_scale", values.std(0) + 1e-4)
        misses = torch.cat([(batch.truth - batch.guess)[..., LEARNT].flatten(0, 1) for batch in samples])
        self.register_buffer("sizes", misses.std(0) + 1e-3)
        self.enter = nn.Linear(samples[0].whole.shape[1], WIDTH)
        self.backwards = nn.Parameter(torch.zeros(WIDTH))
        self.widen, self.narrow = (nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in range(2)) for _ in range(2))
        self.share, self.contacts = nn.Linear(WIDTH, len(LEARNT) * SHARE), nn.Linear(WIDTH, 2 * CONTACT_MODES)
        self.familiar = nn.Linear(WIDTH, 1)
        self.read = nn.Linear(SHARE + samples[0].each.shape[2] + 3, TOKEN)
        self.column = nn.Parameter(0.1 * torch.randn(len(LEARNT), TOKEN))
        self.think, self.write = nn.Linear(TOKEN, TOKEN), nn.Linear(TOKEN, MODES)
        nn.init.zeros_(self.write.weight)

    def trunk(self, whole: Tensor, backwards: Tensor) -> tuple[Tensor, Tensor]:
        seen = 3 * torch.asinh((whole - self.whole_mean) / self.whole_scale / 3)
        hidden = self.enter(self._dropped(seen)) + backwards[:, None] * self.backwards
        for widen, narrow in zip(self.widen, self.narrow, strict=True):
            hidden = hidden + narrow(self._dropped(functional.silu(widen(hidden))))
        return seen, self._dropped(functional.silu(hidden))

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """Each column's modes (gaps, columns, MODES), and the log-odds: of each foot's being down in each frame, and
        of the gap's being a real one."""
        seen, hidden = self.trunk(batch.whole, batch.backwards)
        own = 3 * torch.asinh((batch.each - self.each_mean) / self.each_scale / 3)
        shares = self.share(hidden).reshape(len(seen), len(LEARNT), SHARE)
        tokens = torch.cat([shares, own, seen[:, None, :3].expand(-1, len(LEARNT), -1)], 2)
        tokens = functional.silu(self.read(tokens) + self.column)
        modes = self.write(functional.silu(self.think(tokens)) + tokens) * self.sizes[:, None]
        shapes = torch.from_numpy(sketching.curves(batch.frames)[2]).float()
        return modes, shapes @ self.contacts(hidden).reshape(-1, CONTACT_MODES, 2), self.familiar(hidden)

    def _dropped(self, values: Tensor) -> Tensor:
        return functional.dropout(values, DROPOUT, self.training)


def misses(batch: Batch, modes: Tensor, frames: Tensor) -> tuple[Tensor, Tensor]:
    """At frames (gaps, n): how far each joint is from its place, in legs, and how far each learnt column is."""
    shapes = torch.from_numpy(sketching.curves(batch.frames)[1]).float()[frames]
    guess, truth = (each[torch.arange(len(frames))[:, None], frames] for each in (batch.guess, batch.truth))
    figures = guess.index_add(2, torch.from_numpy(LEARNT), shapes @ modes.mT)
    offsets = batch.offsets.repeat_interleave(frames.shape[1], 0)
    apart = positions(figures.flatten(0, 1), offsets) - positions(truth.flatten(0, 1), offsets)
    balls = (figures - truth)[..., FEET[:, :3]].flatten(0, 1)
    return (torch.cat([apart, balls], 1).square().sum(-1) + 1e-6).sqrt(), (figures - truth)[..., LEARNT]


def train_sketcher(takes: Sequence[Take], seed: int, steps: int) -> Sketcher:
    random, gaps = np.random.default_rng(seed), Gaps([each for take in takes for each in take.variants()])
    model = Sketcher([gaps.draw(random, 64) for _ in range(100)])
    emphasis = torch.cat([_EMPHASIS, torch.full((2,), 2.0)])

    def loss() -> Tensor:
        batch = gaps.draw(random)
        modes, odds, real = model(batch)
        made_up = gaps.made_up(random)
        fake = model.familiar(model.trunk(made_up, torch.zeros(len(made_up)))[1])
        joints, columns = misses(batch, modes, torch.randint(1, batch.frames + 1, (len(modes), FRAMES_JUDGED)))
        contacts = functional.binary_cross_entropy_with_logits(odds, batch.bearing)
        # A real gap that is taken for made up loses more than the reverse does.
        telling = functional.softplus(-real[batch.backwards == 0]).mean() + 0.3 * functional.softplus(fake).mean()
        return (
            0.02 * telling + (joints @ emphasis).mean() / emphasis.sum() + 0.1 * columns.abs().mean() + 0.03 * contacts
        )

    fit(model, loss, steps, "Sketching network")
    return model
