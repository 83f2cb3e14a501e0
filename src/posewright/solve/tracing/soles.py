"""Give each footfall one place: the sole is levelled, and rolls from heel to toes without slipping."""

from dataclasses import dataclass

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Bools, Floats
from posewright.core.euler import from_euler, from_vector, to_euler, to_vector
from posewright.core.humanoid import INDEX
from posewright.core.signals import blur, bridge, distances, ease, runs
from posewright.solve.body.body_model import UP
from posewright.solve.body.kinematic_tree import X, Y, Z, channel
from posewright.solve.body.skin import stance_pose
from posewright.solve.plan import ACROSS
from posewright.solve.plan import clearance_of as skim
from posewright.solve.tracing.sketch import Sketch

# Assumptions. A foot that is tilted or turned by less than these is meant to be flat and still.
FLAT_PITCH = np.radians(4)
FLAT_ROLL = np.radians(35)
STILL_YAW = np.radians(16)
TOE_BEND = np.radians(55)  # As they near this, the foot rolls on over the tips of its toes.
RELEASE_SECONDS = 0.2  # A foot that leaves the floor goes back to its wanted angles in this time.
LIFT_SECONDS = 1 / 30  # It rises clear of the floor in this time, before it moves along.
CLEAR = 0.87  # Of the solver's usual clearance: the height at which it may move along
TOUCHING = 0.5  # Likewise: skin this near to the floor touches it.
BALL_WIDTH = 0.04  # Of the foot's length

_FOOT_ORDER = "YZX"  # Yaw, roll, pitch: a foot on tiptoe is then in no gimbal lock.


@dataclass(frozen=True, eq=False)
class Surface:
    """The plane that a foot stands on, blended through its swings. Arrays have frames first, or one row for all."""

    tilts: Floats  # (frames, 4), from level
    normals: Floats  # (frames, 3)
    levels: Floats  # Metres from the origin, along the normal
    floors: Floats  # The height that a swinging foot must clear
    rolls: Floats  # 1 where it bears the foot's ball, and 0 where that overhangs, so that the heel must stay down


_LEVEL_FLOOR = Surface(np.array([[0.0, 0.0, 0.0, 1.0]]), UP[None], np.zeros(1), np.zeros(1), np.ones(1))


@dataclass(frozen=True, eq=False)
class Foot:
    """One foot's plan. Every array has frames first, and is in world metres or radians."""

    side: str
    rise: Floats  # 0 while it bears weight, growing to 1 as it rises clear of the floor
    turns: Floats  # (frames, 4)
    pitch: Floats  # From its surface, positive with the heel up
    depth: Floats  # From the ankle down to the foot's lowest point
    ankles: Floats  # (frames, 3), where the ankle goes. Until the swings are planned, only where it is held.
    surface: Surface

    @property
    def held(self) -> Bools:
        """While it bears weight, and while it rises clear of the floor or comes down to it."""
        return self.rise < 1


def plant(sketch: Sketch, side: str, bearing: Bools) -> Foot:
    """Plan a foot's footfalls, and set its ankle's and toes' angles in the sketch."""
    frames = LIFT_SECONDS * sketch.fps
    since, until = distances(bearing)
    # It lands softly, over the frames on either side of its first: a straight leg has no give for a sudden drop.
    landing = np.where(bearing, 1 - distances(~bearing)[0], until) / frames
    rise = np.clip(np.minimum(np.where(bearing, 1, 1.01 * since / frames), 0.51 * (1 + landing)), 0, 1)
    (ankles,), (wanted,) = sketch.placed(f"ankle_{side}")
    return placed(sketch, side, rise, _levelled(sketch, wanted, rise < 1), ankles, _LEVEL_FLOOR)


def with_heel_raised(sketch: Sketch, foot: Foot, further: Floats) -> Foot:
    """The same footfalls, with the foot pitched further (frames,) over its ball."""
    turns = rotations.multiply(foot.turns, rotations.about(ACROSS, further))
    near = foot.ankles + further[:, None] * heel_lever(sketch, foot)
    return placed(sketch, foot.side, foot.rise, turns, near, foot.surface)


def from_ball(sketch: Sketch, side: str) -> Floats:
    """(3,): from a foot's ball to its ankle, in the stance."""
    stance, effector = sketch.body.tree.stance, sketch.body.effectors[f"foot_{side}"]
    return np.asarray(stance[INDEX[f"ankle_{side}"]] - stance[effector.link] - effector.site)


def heel_lever(sketch: Sketch, foot: Foot) -> Floats:
    """(frames, 3): how the ankle moves, in metres a radian, as the foot pitches over its ball."""
    return rotations.rotate(foot.turns, np.cross(ACROSS, from_ball(sketch, foot.side)))


def placed(sketch: Sketch, side: str, rise: Floats, turns: Floats, near: Floats, surface: Surface) -> Foot:
    """Each footfall is put on its surface, where its ankle is, on average, at `near` (frames, 3)."""
    (_, ankles), (shins, _) = sketch.placed(f"knee_{side}", f"ankle_{side}")
    sketch.turn(f"ankle_{side}", rotations.multiply(rotations.inverse(shins), turns))
    pitch = to_euler(rotations.multiply(rotations.inverse(surface.tilts), turns), _FOOT_ORDER)[:, X]
    _lay_toes(sketch, side, pitch, rise < 1)
    normals = np.broadcast_to(surface.normals, ankles.shape)
    depth, steps = _rolled(sketch, side, ankles, normals)
    places = np.cumsum(steps, axis=0)
    for first, last in runs(rise < 1):
        span = slice(first, last + 1)
        places[span] += (near[span] - places[span]).mean(axis=0)
    heights = surface.levels + depth + CLEAR * skim(sketch.body) * rise
    places += normals * (heights - (places * normals).sum(axis=1))[:, None]
    return Foot(side, rise, turns, pitch, depth, places, surface)


def _levelled(sketch: Sketch, wanted: Floats, held: Bools) -> Floats:
    """The foot's world rotations (frames, 4), without the small tilts and turns that it shows on the floor."""
    angles = to_euler(wanted, _FOOT_ORDER)
    yaws = blur(np.unwrap(angles[:, Y]), sketch.fps / 25, keep_slope=True)
    for first, last in runs(held):
        yaw = yaws[first : last + 1]
        angles[first : last + 1, Y] = yaw - STILL_YAW * np.tanh((yaw - np.median(yaw)) / STILL_YAW)
    angles[:, X] -= FLAT_PITCH * np.tanh(angles[:, X] / FLAT_PITCH)
    angles[:, Z] *= -np.expm1(-((angles[:, Z] / FLAT_ROLL) ** 4))
    change = to_vector(rotations.multiply(from_euler(angles, _FOOT_ORDER), rotations.inverse(wanted)))
    return rotations.multiply(from_vector(bridge(change, held, RELEASE_SECONDS * sketch.fps)), wanted)


def _lay_toes(sketch: Sketch, side: str, pitch: Floats, held: Bools) -> None:
    """Under a raised heel the toes stay on the floor, unless the foot has gone over on to its instep."""
    wanted = sketch.wanted[:, channel(f"toe_{side}", X)]
    laid = -TOE_BEND * np.tanh(np.maximum(pitch, 0) / TOE_BEND) * (1 - ease((pitch - np.pi / 2) / 0.6))
    change = bridge((laid - wanted)[:, None], held, RELEASE_SECONDS * sketch.fps, RELEASE_SECONDS * sketch.fps / 2)
    sketch.angles(f"toe_{side}")[:, X] = wanted + change[:, 0]


def _rolled(sketch: Sketch, side: str, ankles: Floats, normals: Floats) -> tuple[Floats, Floats]:
    """The foot's depth (frames,), and the steps (frames, 3) of its ankle that keep its lowest skin from slipping."""
    depth, steps = np.empty(len(ankles)), np.zeros_like(ankles)
    foot, tree = sketch.body.effectors[f"foot_{side}"], sketch.body.tree
    along = sketch.skin(foot, stance_pose(tree)[None])[0, Z] - tree.stance[foot.link, Z]
    off_ball = np.abs(along - foot.site[Z] / 3) / (BALL_WIDTH * np.ptp(along) + 1e-9)
    for span in sketch.spans(overlap=1):
        skin = sketch.skin(foot, sketch.poses[span]) - ankles[span, :, None]
        heights = (normals[span, None] @ skin)[:, 0]
        depth[span] = -heights.min(axis=1)
        heights += depth[span, None]
        # Of the skin that touches in both frames, the nearest to the ball stays put: that is where a foot pivots.
        aloft = np.maximum(np.maximum(heights[1:], heights[:-1]) / skim(sketch.body) - TOUCHING, 0)
        unlikely = 200 * aloft + off_ball
        weights = np.exp(np.maximum(unlikely.min(axis=1, keepdims=True) - unlikely, -30))
        weights /= weights.sum(axis=1, keepdims=True)
        steps[span][1:] = -np.einsum("fap,fp->fa", np.diff(skin, axis=0), weights)
    return depth, steps
