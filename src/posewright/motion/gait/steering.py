"""A gait that goes straight ahead, made to travel in any direction while the body still faces forward.

A cycle has an even part, which looks the same played backwards from mid-stance, and an odd part, which carries it
along. Only the odd part is turned, so every direction keeps the same footfalls, and each planted foot's path is linear
in the velocity. That is why two neighbouring directions blend without sliding.

Places on the floor are z + ix, which turns by multiplication.
"""

from dataclasses import replace

import numpy as np

from posewright.core import fourier, rotations
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.dense_motion import DenseMotion
from posewright.core.euler import from_euler, to_euler
from posewright.core.gait import Gait
from posewright.core.humanoid import INDEX
from posewright.motion.gait.curves import CYCLE
from posewright.motion.gait.leg_adaptation import USUAL_FOOT
from posewright.solve.body.body_model import body_model_of
from posewright.solve.body.joints import LIMB_CHANNELS
from posewright.solve.body.kinematic_tree import X, Y, Z
from posewright.solve.builders.dense import plan_of, solve_poses
from posewright.solve.plan import MotionPlan
from posewright.solve.stages.feet import legs_of, place_legs, read_feet
from posewright.solve.stages.leg_ik import reach_feet

# Assumptions, set by eye and by the slide of blends. Lengths are in legs, and angles in degrees.
FASTEST = {"walk": (1.14, 1.3), "run": (2.2, 2.3), "crouch": (0.7, 0.85)}  # Legs a second: sideways, and backward
SLOW_CYCLE = 1.15  # Seconds. A longer cycle allows no longer a stride.
CROUCHED_KNEE = 35.0  # Legs that never straighten past this cannot cross.
BEHIND = 105.0  # Past this direction, the trailing foot passes behind the other, and not in front.
# The hips turn towards the way, but a blend slides if they turn much further in one clip than in its neighbour.
HIP_TURNS = {0: 0, 45: 6, 90: 10, 135: 7, 180: 0}
CROSSING_TWIST = 12.0  # Of the hips, as one leg crosses the other
SIDEWAYS_SWING = 0.45  # The share of their swing that the arms keep
LOW_STEPS = 0.4  # The share of a foot's lift and pitch that is lost, sideways and backward
LIFT = 0.08  # Added to each swing. A blend of two directions has its feet lower than either.
STRADDLE = 0.2  # Added between the feet, sideways, so that the legs cross less
STAGGER = 0.85  # The share of the room to pass that planted feet leave. Each swings round by the rest.
PASSING = 0.08  # Between the toes of one foot and the heel of the other
_LEGS = np.concatenate([np.arange(6), LIMB_CHANNELS["leg_left"], LIMB_CHANNELS["leg_right"]])


def longest_stride(gait: Gait, direction: float) -> float:
    """Legs. direction: radians. It grows without bound towards straight ahead."""
    sideways, backward = np.multiply(FASTEST[_kind(gait)], min(gait.seconds, SLOW_CYCLE))
    return 1 / max(
        float(np.hypot(np.sqrt(abs(np.sin(direction))) / sideways, min(np.cos(direction), 0) / backward)), 1e-9
    )


def steered(cycle: DenseMotion, gait: Gait, character: Character, direction: float, stride: float) -> DenseMotion:
    """cycle: of the gait, straight ahead. direction: radians to the left, within half a turn. stride: legs."""
    plan = plan_of(cycle, body_model_of(character))
    count, down, own = cycle.frame_count - 1, cycle.footfalls[0].last, cycle.path[-1, Z] - cycle.path[0, Z]
    phases, way = np.arange(count + 1) / count, np.exp(1j * direction)
    plan.reference[:, _LEGS] = solve_poses(cycle, character)[:, _LEGS]
    plan.reference[:, Z] -= phases * own * plan.leg
    feet, backwards = read_feet(plan), (down - np.arange(count + 1)) % count

    def mixed(values: Floats, odd: float) -> Floats:
        """values: (frames, ...). Their even part, with a share of their odd part."""
        return np.asarray(((1 + odd) * values + (1 - odd) * values[backwards]) / 2)

    turns = to_euler(feet["posed_turn"].swapaxes(0, 1), "YZX")  # (frames, sides, 3)
    flat = feet["posed"].swapaxes(0, 1) - _rolled(plan, turns)
    reach = np.linalg.norm(feet["posed"] - feet["hip"], axis=2).max()
    swing, lowered = flat[..., Z] - mixed(flat[..., Z], 0), 1 - LOW_STEPS * min(1 - way.real, 1)
    flat, turns, even = mixed(flat, way.real), mixed(turns, way.real), mixed(flat, 0)
    steering = min(abs(direction) / (np.pi / 4), 1)
    planted = even[down // 2, 0]
    heights = planted[Y] + lowered * (flat[..., Y] - planted[Y])
    size = max(plan.leg, plan.body.foot_front / USUAL_FOOT)  # A long foot's tip dips further in a blend.
    heights += LIFT * size * steering * np.cbrt(np.sin(np.pi * _aloft(count, down)))
    ahead = planted[Z] + lowered * (even[..., Z] - planted[Z])
    places = ahead + 1j * flat[..., X] + swing * way * stride / own
    turn = np.sign(direction) * np.radians(
        np.interp(abs(np.degrees(direction)), list(HIP_TURNS), list(HIP_TURNS.values()))
    )
    places = _apart(plan, places, direction, turn, down, _kind(gait) == "crouch")
    turns[..., X] *= lowered
    turns[..., Y] += turn

    angles = mixed(cycle.angles, way.real + SIDEWAYS_SWING * abs(way.imag))
    plan.reference[:, _LEGS] = mixed(plan.reference, way.real)[:, _LEGS]
    plan.reference[:, Z] = mixed(plan.reference, 0)[:, Z]
    lead = (swing[:, 0] - swing[:, 1]) / np.ptp(swing)
    twist = turn - np.radians(CROSSING_TWIST) * abs(way.imag) * lead * (_kind(gait) != "crouch")
    plan.reference[:, 3 + Y] += twist
    angles[:, [INDEX[joint] for joint in ("spine", "chest", "neck")], Y] -= np.outer(twist, (0.45, 0.35, 0.2))
    _set_feet(plan, np.stack([places.imag, heights, places.real], axis=2) + _rolled(plan, turns), turns, reach)

    angles.reshape(count + 1, -1)[:, _LEGS[3:] - 3] = plan.reference[:, _LEGS[3:]]
    path = read_feet(plan)["hip"].mean(axis=0) / plan.leg + np.outer(phases * stride, (way.imag, 0, way.real))
    return replace(cycle, angles=angles, path=path)


def _kind(gait: Gait) -> str:
    knee = fourier.evaluate(gait.curves.get(("knee_left", "flex"), np.zeros(1)), CYCLE)
    return "run" if gait.stance < 0.5 else "crouch" if knee.min() > CROUCHED_KNEE else "walk"


def _aloft(count: int, down: int) -> Floats:
    """(count + 1, sides): the share of its swing that each foot has made; zero on the floor."""
    return np.asarray(np.maximum((np.arange(count + 1)[:, None] - (0, count // 2)) % count - down, 0) / (count - down))


def _rolled(plan: MotionPlan, turns: Floats) -> Floats:
    """(frames, sides, 3): how far each ankle moves from a flat foot's, as that tips over its ball or its heel."""
    legs = legs_of(plan.body)
    heel = legs.soles.sum(axis=1).min(axis=2) * (0, 1, 0.7)
    pivots = np.where(turns[..., X, None] > 0, legs.bones[:, 3], heel)
    level, tipped = (rotations.rotate(from_euler(turns * kept, "YZX"), pivots) for kept in ((0, 1, 0), (1, 1, 0)))
    return level - tipped


def _apart(
    plan: MotionPlan, places: np.ndarray, direction: float, turn: float, down: int, shuffles: bool
) -> np.ndarray:
    """The feet's places (frames, sides), moved so that they pass each other or, in a shuffle, never meet."""
    width = (places[:, 0] - places[:, 1]).imag.mean()
    places = places + 1j * STRADDLE * plan.leg * abs(np.sin(direction)) * np.array([0.5, -0.5])
    apart = places[:, 0] - places[:, 1]
    if shuffles:
        return np.asarray(places + 1j * max(0.75 * width - apart.imag.min(), 0) * np.array([0.5, -0.5]))
    way, count = np.exp(1j * direction), len(places) - 1
    across = 1j * way * (1 if abs(np.degrees(direction)) < BEHIND else -1)  # From the right foot's track to the left's
    length = np.ptp(legs_of(plan.body).soles[0].sum(axis=0)[Z]) + PASSING * plan.leg
    needed = max(0.8 * width * abs(np.cos(direction - turn)), width * abs(way.real)) * abs(way.real)
    needed += length * abs(np.sin(direction) * np.sin(direction - turn))
    lacking = np.maximum(needed - (apart / across).real, 0) * np.exp(-(((apart / way).real / (0.3 * plan.leg)) ** 2))
    arcs = np.sin(np.pi * _aloft(count, down)) ** 2
    most = (lacking[:, None] * (arcs >= arcs[:, ::-1]) * (arcs > 0)).max(axis=0)
    staggered = STAGGER * most.mean()
    return np.asarray(places + across * np.array([1, -1]) * (staggered / 2 + arcs * np.maximum(most - staggered, 0)))


def _set_feet(plan: MotionPlan, ankles: Floats, turns: Floats, reach: float) -> None:
    """Bring the reference's legs to ankles (frames, sides, 3), with the hips low enough for legs of length `reach`."""
    feet, phases = read_feet(plan), np.linspace(0, 1, len(ankles))
    ways = feet["hip"].swapaxes(0, 1) - ankles
    spare = np.sqrt(np.maximum(reach**2 - ways[..., X] ** 2 - ways[..., Z] ** 2, reach**2 / 4)) - ways[..., Y]
    drops = np.maximum(-spare.min(axis=1), 0)
    smooth = fourier.evaluate(fourier.fit(phases[:-1], drops[:-1], 2), phases) / 2
    plan.reference[:, Y] -= smooth + (drops - smooth).max()
    place_legs(plan, feet)
    feet["in_contact"], feet["place"], feet["turn"] = (
        True,
        ankles.swapaxes(0, 1),
        from_euler(turns, "YZX").swapaxes(0, 1),
    )
    reach_feet(plan, feet)
