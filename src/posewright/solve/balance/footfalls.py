"""Where a robot's feet should be: flat and still while they bear, apart, and otherwise clear of the ground.

A place on the floor is a complex number, z + ix, so that a heading is its argument.
"""

from dataclasses import replace

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Bools, Floats
from posewright.core.euler import from_vector, swing, to_vector
from posewright.core.signals import blur, bridge, distances, ease, nearness, ramp, runs
from posewright.solve.balance.contacts import TOUCHING, UP, UPWARD, USUAL_LEG, Contacts, retouched, size_of, tangents_of
from posewright.solve.balance.mechanics import Plant, carried, matrices_of
from posewright.solve.environment import Environment

# Assumptions.
ROLL_SECONDS = 0.8  # A foot that is on its heel or toes for longer is meant to be.
LEVEL, MEANT_TILT, STEEPEST = np.radians([1.5, 12, 45])  # A sole is flat; is tilted on purpose; cannot be laid flat
FLATTEN_SECONDS = 0.25
EARLY_SECONDS = 0.075  # A foot is flat this long before it is alone.
MOST_TWIST, MOST_SHIFT = np.radians(20), 0.06  # Radians and legs, that a leg takes up rather than its foot be lifted
STRAIN = 2.5  # It takes this many times as much if nothing else can bear the weight.
SOFT_LANDING = 11.5  # Metres a second squared, at most, towards and away from the ground
SKID, SKID_SECONDS = 0.1, 0.12  # Legs a second along the ground, as a foot meets it; and the time to slow down
HOVERING = 0.025  # Legs
CLEAR = 0.006  # Metres. A foot that moves is at least this high...
SKIMMING_SECONDS = 0.006  # ...and as high as it goes far in this time, or the least error would trip it.


def replanted(plant: Plant, contacts: Contacts, fps: float, environment: Environment) -> Contacts:
    """The contacts with their feet where they should be."""
    contacts = _seated(plant, contacts, fps, environment)
    feet, placed = np.searchsorted(contacts.links, plant.feet).tolist(), contacts.placed.copy()
    bears = _without_drags(plant, contacts, feet, fps)
    landing = np.minimum(*distances(bears.sum(axis=1) == 0)) < FLATTEN_SECONDS * fps
    for at, sole in zip(feet, plant.soles, strict=True):
        alone = distances(landing | ~np.delete(bears, at, axis=1).any(axis=1))[1] <= EARLY_SECONDS * fps
        turns, normals = matrices_of(placed[:, at]), contacts.normals[:, at]
        free = blur(np.where(contacts.tips[:, at], 0.0, 1.0), EARLY_SECONDS * fps)
        axes = tangents_of(turns, normals) * free[..., None]
        tilts = (axes.swapaxes(1, 2) @ axes @ to_vector(swing(turns @ sole, normals))[..., None])[..., 0]
        _flatten(placed[:, at], tilts, contacts.nearest[:, at], normals, bears[:, at], alone, fps)
    flat = retouched(plant, replace(contacts, placed=placed, bears=bears), feet, fps, environment)
    for side, at in enumerate(feet):
        (changes, excess), start, down = _undone(plant, flat, at, bears[:, at]), placed[:, at, :3].copy(), bears[:, at]
        _move(placed, _lower_leg(plant, contacts, side), changes / np.maximum(excess / STRAIN, 1)[:, None], down, fps)
        placed[:, at, 2::-2] += _without_skids(plant, flat, at, down, fps)
        seconds, normals = np.minimum(np.minimum(*distances(down)), len(down)) / fps, flat.normals[:, at]
        speeds = np.linalg.norm(np.gradient(placed[:, at, 2::-2], axis=0), axis=1) * fps
        wanted = np.maximum(contacts.gaps[:, at], SKIMMING_SECONDS * speeds)
        wanted = np.minimum(wanted, size_of(plant) * SOFT_LANDING / 2 * seconds**2).clip(size_of(plant) * CLEAR) * ~down
        gaps = flat.gaps[:, at] + ((placed[:, at, :3] - start) * normals).sum(axis=1)
        placed[:, at, 1] += (wanted - gaps) * (normals[:, 1] > UPWARD) / normals[:, 1].clip(UPWARD)
    return with_feet_apart(
        plant, replace(flat, moved=contacts.moved | _moved(contacts.placed, placed)), fps, environment
    )


def with_feet_apart(plant: Plant, contacts: Contacts, fps: float, environment: Environment) -> Contacts:
    """A footfall that overlaps the other foot's, or a prop, is moved as a whole: a planted foot cannot give way."""
    feet, placed = np.searchsorted(contacts.links, plant.feet).tolist(), contacts.placed.copy()
    placed[:, feet, :3] -= np.minimum(contacts.gaps[:, feet, None], 0) * contacts.normals[:, feet]
    own = [_lower_leg(plant, contacts, side) for side in (0, 1)]
    solids, sides = plant.solids.between(contacts.links[[*own[0], *own[1]]]), np.repeat([0, 1, -1], [*map(len, own), 1])
    low = np.c_[contacts.gaps[:, feet] < 2 * CLEAR, np.ones(len(placed), bool)]
    for _ in range(3):
        found = solids.gaps(np.ascontiguousarray(placed[:, [*own[0], *own[1]]]), 0.0)
        links = solids.links_of(found)
        found = found[(links[1] >= 0) | np.isin(links[0], (0, len(own[0])))]  # A shin can lean away from a prop.
        one, other = sides[solids.links_of(found)]
        pushes = -found["gap"] * (low[found["frame"], one] & low[found["frame"], other]) / np.where(other < 0, 1, 2)
        for side, at in enumerate(feet if pushes.any() else ()):
            ways = (pushes * ((one == side) * 1.0 - (other == side)))[:, None] * found["out"][:, [2, 0]]
            changes, bears = np.zeros((len(placed), 3)), contacts.bears[:, at]
            for first, last in runs(bears):
                during = (first - 1 <= found["frame"]) & (found["frame"] <= last + 1)
                changes[first : last + 1, 1:] = 1.2 * ways[(during * np.abs(ways).sum(axis=1)).argmax()] * during.any()
            _move(placed, own[side], changes, bears, fps)
    moved = contacts.moved | _moved(contacts.placed, placed)
    return retouched(plant, replace(contacts, placed=placed, moved=moved), feet, fps, environment)


def _seated(plant: Plant, contacts: Contacts, fps: float, environment: Environment) -> Contacts:
    """Hips that hover just over a seat come down on it, and then do not slip.

    They were planned as ball joints, which is not quite the shape that a robot's have.
    """
    own = np.isin(contacts.links, plant.seat) & (contacts.normals[..., 1] > UPWARD)
    own &= carried(contacts.placed, contacts.nearest)[..., 1] - contacts.gaps > environment.ground.floor + plant.leg / 5
    gaps = np.where(own, contacts.gaps, plant.leg).min(axis=1) - TOUCHING * min(plant.leg / USUAL_LEG, 1)
    shares = 1 - ramp(gaps := gaps.clip(0), HOVERING * plant.leg, 2 * HOVERING * plant.leg)
    if not shares.any():
        return contacts
    seat, placed = np.flatnonzero(np.isin(contacts.links, plant.seat)), contacts.placed.copy()
    placed[:, seat, 1] -= np.minimum(blur(gaps * shares, EARLY_SECONDS * fps / 2), gaps)[:, None]
    changes, excess = _undone(
        plant, contacts, seat[contacts.gaps[shares > 0][:, seat].mean(axis=0).argmin()], shares > 0.5
    )
    changes = bridge(changes / np.maximum(excess / STRAIN, 1)[:, None] ** 2, shares > 0.5, 2 * FLATTEN_SECONDS * fps)
    placed[:, seat, 2::-2] += changes[:, None, 1:]
    lowered = replace(contacts, placed=placed, moved=_moved(contacts.placed, placed))
    return retouched(plant, lowered, seat.tolist(), fps, environment, anew=True)


def _lower_leg(plant: Plant, contacts: Contacts, side: int) -> list[int]:
    """Among the contacts' links: a foot, and then what is near the ground of its shin and ankle."""
    links = [
        plant.feet[side],
        *(each for each in plant.shins[side] if each in contacts.links and each != plant.feet[side]),
    ]
    return list(np.searchsorted(contacts.links, links))


def _moved(before: Floats, after: Floats) -> Bools:
    return np.asarray(np.abs(after[..., :7] - before[..., :7]).max(axis=2) > 2e-3)


def _slips(contacts: Contacts, at: int) -> tuple[Floats, Floats]:
    """Since the frame before: a foot's twist (frames,), and where its pivot was and is (2, frames), complex."""
    placed, frames = contacts.placed[:, at], np.arange(len(contacts.placed))
    both = np.stack([np.maximum(frames - 1, 0), frames])
    twists = to_vector(rotations.multiply(placed[:, 3:7], rotations.inverse(placed[both[0], 3:7])))[:, 1]
    # Of the lowest points of the two frames, it turns on the one that stays lower.
    paths = carried(placed[both][:, None], contacts.nearest[both, at][None])
    heights = (paths * contacts.normals[:, at]).sum(axis=3).sum(axis=0)
    path = paths[:, heights.argmin(axis=0), frames]
    return twists, path[..., 2] + 1j * path[..., 0]


def _undone(plant: Plant, contacts: Contacts, at: int, bears: Bools) -> tuple[Floats, Floats]:
    """The changes (frames, 3) in heading, Z and X that take all slip out of each footfall, and each one's excess.

    A person turns on the ball of a foot, but a robot's sole would grind. So its leg takes the twist.
    """
    (twists, (before, after)), placed = _slips(contacts, at), contacts.placed[:, at]
    changes, excess, origins = np.zeros((len(placed), 3)), np.zeros(len(placed)), placed[:, 2] + 1j * placed[:, 0]
    for first, last in runs(bears & (contacts.normals[:, at, 1] > UPWARD)):
        span = slice(first, last + 1)
        headings = _centred(-twists[span].cumsum())
        turns = np.exp(1j * headings)
        slips = np.r_[0, turns[:-1] * before[span][1:] - turns[1:] * after[span][1:]]
        shifts = slips.cumsum() + (turns - 1) * origins[span]
        changes[span] = np.c_[headings, _centred(shifts.real), _centred(shifts.imag)]
        excess[span] = np.abs(changes[span] / (MOST_TWIST, MOST_SHIFT * plant.leg, MOST_SHIFT * plant.leg)).max()
    return changes, excess


def _without_skids(plant: Plant, contacts: Contacts, at: int, bears: Bools, fps: float) -> Floats:
    """Shifts (frames, 2) along Z and X that slow a foot as it lands and lifts. Between two frames it would skid."""
    _, (before, after) = _slips(contacts, at)
    excess = (after - before) * (1 - SKID * plant.leg / fps / (np.abs(after - before) + 1e-9)).clip(0)
    shifts, frames = np.zeros(len(bears), complex), np.arange(len(bears))
    for apart, way in zip(distances(bears), (-1, 1), strict=True):
        near = (apart > 0) & (apart <= SKID_SECONDS * fps)
        edges = frames[near] + way * apart[near].astype(int) + (way < 0)
        shifts[near] += way * excess[edges] * (1 - ease((apart[near] - 1) / (SKID_SECONDS * fps)))
    return np.column_stack([shifts.real, shifts.imag])


def _centred(values: Floats) -> Floats:
    return np.asarray(values - (values.min() + values.max()) / 2)


def _without_drags(plant: Plant, contacts: Contacts, feet: list[int], fps: float) -> Bools:
    """`bears`, less the frames in which a foot is dragged further than its leg takes up, while something else bears."""
    bears, speeds = contacts.bears.copy(), np.zeros(contacts.bears.shape)
    for at in feet:
        twists, (before, after) = _slips(contacts, at)
        speeds[:, at] = np.abs(twists) / MOST_TWIST + np.abs(after - before) / (MOST_SHIFT * plant.leg)
    for at in feet * 3:
        relieved = (bears & (speeds < speeds[:, at, None])).sum(axis=1) > 0
        for first, last in runs(_undone(plant, contacts, at, bears[:, at])[1] > 1):
            own = (speeds[:, at] * relieved)[span := slice(first, last + 1)]
            if own.sum() > 0.5:
                since, until = distances(own > own.max() / 4)
                bears[span, at] &= ~(relieved[span] & (since + until < FLATTEN_SECONDS * fps))
    return bears


def _flatten(
    placed: Floats, tilts: Floats, nearest: Floats, normals: Floats, bears: Bools, alone: Bools, fps: float
) -> None:
    """Turn a foot's placements about their lowest points, to lie flat where it rolls on to or off its sole alone.

    An ankle's motor may be too weak to hold the body on the toes, and on an edge no controller can correct a fall.
    tilts: (frames, 3), the rotation vectors that would lay it flat.
    """
    angles, wanted = np.linalg.norm(tilts, axis=1), np.zeros(len(placed), bool)
    ends = np.minimum(*distances(~bears))
    for first, last in runs(bears & (angles > LEVEL)):
        span = slice(first, last + 1)
        rolls = (last - first < ROLL_SECONDS * fps) | (ends[span] < ROLL_SECONDS * fps / 2)
        wanted[span] = (alone[span] & rolls & (angles[span].min() < STEEPEST)) | (angles[span].max() < MEANT_TILT)
    wanted |= ~bears & (np.minimum(*distances(wanted)) <= EARLY_SECONDS * fps / 2)
    shares = np.maximum(nearness(wanted, FLATTEN_SECONDS * fps), 1 - ramp(angles, LEVEL, 3 * LEVEL))
    shares *= normals[:, 1] > UPWARD
    _turn(placed, from_vector(shares[:, None] * tilts), carried(placed, nearest))


def _move(placed: Floats, leg: list[int], changes: Floats, bears: Bools, fps: float) -> None:
    """A lower leg, by changes as `_undone` gives them for its foot. They are eased from one footfall to the next."""
    changes, pivots = bridge(changes, bears, 2 * FLATTEN_SECONDS * fps), placed[:, leg[0], :3].copy()
    for at in leg:
        _turn(placed[:, at], rotations.about(UP, changes[:, 0]), pivots)
        placed[:, at, 2::-2] += changes[:, 1:]


def _turn(placed: Floats, turns: Floats, pivots: Floats) -> None:
    placed[:, :3] = pivots + rotations.rotate(turns, placed[:, :3] - pivots)
    placed[:, 3:7] = rotations.multiply(turns, placed[:, 3:7])
    placed[:, 7:] = rotations.to_matrix(placed[:, 3:7]).reshape(-1, 9)
