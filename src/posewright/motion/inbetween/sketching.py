"""The sketching networks: from both ends of a gap, a sketch of all that lies between, and of when each foot is down.

Each corrects a plain guess. It gives the average of all that people do in such a gap, so where they might step in
several ways its feet glide. Training shares these functions, which take a batch of gaps.
"""

from functools import lru_cache

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.humanoid import SIDES
from posewright.core.signals import ease
from posewright.motion.inbetween.features import COLUMNS, FEET, MOVING, XS, YS, ZS, ground_of, mirror_image, moved
from posewright.motion.inbetween.network import Weights, dense, dense_pair, silu
from posewright.solve.body.kinematic_tree import HEADING, X, Y, Z, channel

SKETCHERS = ("sketch", "second")  # Alike, but for their seeds
END = 4  # Frames at each end
MODES = 10  # Of each column's correction over time
CONTACT_MODES = 16
LONGEST = 72  # Frames. A longer gap is sketched as if it were this long.

_ANGLES = {"shoulder": (X, Y, Z), "elbow": (X,), "hip": (X, Y, Z), "knee": (X,)}
LEARNT = np.array(
    [
        *range(channel("head", Z) + 1),
        *(channel(f"{joint}_{side}", axis) for side in SIDES for joint, axes in _ANGLES.items() for axis in axes),
        *FEET.ravel(),
    ]
)
_SEEN = np.concatenate([LEARNT, np.arange(MOVING, COLUMNS)])
_COAST = np.full(MOVING, 3.5)  # Frames for which the plain guess carries on at each end's rate
_COAST[[X, Z, HEADING]] = np.inf, np.inf, 8.0
_ORDERS = np.array([[0, 0, 0, 1], [0, 0, -1, 1], [0, 1, -2, 1], [-1, 3, -3, 1]], float)  # Differences at an end


def centred(ends: Floats) -> tuple[Floats, Floats, np.ndarray]:
    """ends: (..., 2 * END, columns). They are put about the origin; the turn and shift that undo it follow."""
    inner = ends[..., END - 1 : END + 1, :]
    turn, middle = inner[..., HEADING].sum(axis=-1) / 2, ground_of(inner)[..., 0].sum(axis=-1) / 2
    return moved(ends, -turn[..., None], (-middle * np.exp(-1j * turn))[..., None]), turn, middle


def features(ends: Floats, frames: int) -> tuple[Floats, Floats]:
    """What the network sees of centred ends (gaps, 2 * END, COLUMNS): of all (gaps, n), and of each column."""
    # The target is seen backwards, so that both ends' rates point into the gap.
    orders = _ORDERS @ np.stack([ends[:, :END], ends[:, : END - 1 : -1]], axis=1)  # (gaps, ends, orders, columns)
    change = orders[:, 1, :1] - orders[:, 0, :1]
    for columns in (XS, YS, ZS):
        orders[:, :, 0, columns[1:]] -= orders[:, :, 0, columns[:1]] * (columns is not YS)
    lengths = np.tile([frames / 30, 12 / (frames + 8), np.log(frames / 30)], (len(ends), 1))
    whole = orders[:, :, :3, _SEEN].reshape(len(ends), -1)
    pace = change[:, 0, [X, Z, HEADING]] * 30 / (frames + 1)
    each = np.concatenate([orders.reshape(len(ends), 2 * END, -1), change], axis=1)[..., LEARNT].swapaxes(1, 2)
    return np.concatenate([lengths, pace, whole], axis=1), each


@lru_cache(maxsize=256)
def curves(frames: int) -> tuple[Floats, Floats, Floats]:
    """For a gap and the frame on either side: the plain guess's weights (4, frames + 2, MOVING) of each end's value
    and rate; the corrections' shapes (frames + 2, MODES); and the contacts' shapes."""
    steps = np.arange(frames + 2.0)[:, None]
    share = steps / (frames + 1)
    eased = np.broadcast_to(ease(share), (frames + 2, MOVING))
    coast = steps * (1 - share) ** 2 * np.exp(-steps / _COAST / 2)
    # Near each end the shapes are quicker, and start more gently than a sine, so that the end's rate is kept.
    warped = np.pi * (share + 0.5 * np.sin(2 * np.pi * share) / (2 * np.pi))
    gentle = -np.expm1(-np.minimum(steps, steps[::-1]) / 3.0)
    shapes = np.sin(warped * np.arange(1, MODES + 1)) * gentle / np.sqrt(np.arange(1, MODES + 1))
    contacts = np.cos(np.pi * share * np.arange(CONTACT_MODES))
    return np.stack([1 - eased, eased, coast, coast[::-1]]), shapes, contacts


def plain_guess(ends: Floats, frames: int) -> Floats:
    """(gaps, frames + 2, MOVING): each column carries on a little from each end, and eases from one to the other."""
    before, first, last, after = (ends[:, None, END + index, :MOVING] for index in (-2, -1, 0, 1))
    weights = curves(frames)[0]
    return np.asarray(
        weights[0] * first + weights[1] * last + weights[2] * (first - before) + weights[3] * (last - after)
    )


def sketch(weights: Weights, ends: Floats, frames: int, least: float) -> tuple[Floats, Floats, float] | None:
    """For centred ends (2 * END, COLUMNS): figures (frames + 2, MOVING), each foot's log-odds of being down, and the
    log-odds that the gap is like a captured one. Nothing, if those are under `least`.

    It is the mean of what each of the networks makes of the gap and of its mirror image, for their errors differ.
    """
    whole, each = features(np.array([ends, mirror_image(ends)]), min(frames, LONGEST))
    trunks, opinions = {}, []
    for name in SKETCHERS:
        trunks[name] = _trunk(weights, name, whole)
        opinions.append(dense_pair(weights, f"{name}.familiar", trunks[name][1]))
        if (familiar := float(np.mean(opinions))) < least:  # The rest are not asked, which saves most of the time.
            return None
    _, shapes, contacts = curves(frames)
    changes, odds = np.zeros((2, frames + 2, MOVING)), np.zeros((2, CONTACT_MODES, 2))
    for name, (seen, hidden) in trunks.items():
        changes[..., LEARNT] += shapes @ _modes(weights, name, seen, hidden, each).swapaxes(1, 2)
        odds += dense_pair(weights, f"{name}.contacts", hidden).reshape(odds.shape)
    change, odds = changes[0] + mirror_image(changes[1]), odds[0] + odds[1, :, ::-1]
    share = 1 / (2 * len(trunks))
    return plain_guess(ends[None], frames)[0] + share * change, share * contacts @ odds, familiar


def _trunk(weights: Weights, name: str, whole: Floats) -> tuple[np.ndarray, np.ndarray]:
    """What one network sees of the gaps (gaps, n), and what it makes of that."""
    seen = squashed((whole - weights[f"{name}.whole_mean"]) / weights[f"{name}.whole_scale"]).astype(np.float32)
    hidden = dense_pair(weights, f"{name}.enter", seen)
    for block in range(2):
        inner = silu(dense_pair(weights, f"{name}.widen.{block}", hidden))
        hidden = hidden + dense_pair(weights, f"{name}.narrow.{block}", inner)
    return seen, silu(hidden)


def _modes(weights: Weights, name: str, seen: Floats, hidden: Floats, each: Floats) -> Floats:
    """(gaps, LEARNT, MODES)."""
    own: np.ndarray = ((each - weights[f"{name}.each_mean"]) / weights[f"{name}.each_scale"]).astype(np.float32)
    shares = dense_pair(weights, f"{name}.share", hidden).reshape(len(seen), len(LEARNT), -1)
    tokens = np.concatenate([shares, squashed(own), np.tile(seen[:, None, :3], (len(LEARNT), 1))], axis=2)
    tokens = silu(dense(weights, f"{name}.read", tokens) + weights[f"{name}.column"])
    modes = dense(weights, f"{name}.write", silu(dense(weights, f"{name}.think", tokens)) + tokens)
    return np.asarray(modes * weights[f"{name}.sizes"][:, None])


def squashed(values: Floats) -> Floats:
    """Nearly the same within two deviations, and tamed beyond."""
    return np.asarray(3 * np.arcsinh(values / 3))
