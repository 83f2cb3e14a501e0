"""What a robot's motion asks of the ground and of its motors, by inverse dynamics. SI units, in the world."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls

from posewright.core import rotations
from posewright.core.arrays import Bools, Floats, Ints
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.euler import from_vector, to_vector
from posewright.core.hinges import hinge_angles, hinge_rotations, lapped
from posewright.core.humanoid import SIDES
from posewright.core.jumps import GRAVITY
from posewright.core.robot import Robot, with_edges
from posewright.core.signals import blur
from posewright.core.vectors import unit
from posewright.gates.geometry.surfaces import Surfaces, surfaces_of

# Assumptions.
FRICTION = 0.8
TOUCHING, GRIPPING = 0.01, 0.025  # Metres from a surface, and from a rod, within which a point may bear on it
SMOOTHING_SECONDS = 0.03  # No motor follows anything quicker.
LEVER = 0.25  # Metres, for a robot of the usual height or more: a moment counts as a force at this distance.
USUAL_HEIGHT = 1.2
_THRIFT = 0.003  # Of the forces that explain a frame, those that ask least of the motors are taken.
_INSTANT = 1e-3  # Seconds
_FRAMES_AT_ONCE = 512
_AROUND = np.array([(np.cos(angle), np.sin(angle)) for angle in np.pi / 4 * np.arange(8) + 0.1])


class Loads(NamedTuple):
    """The first and last frames have no acceleration to explain, so they are not measured, and theirs are zero."""

    force: Floats  # (frames,): what no contact can give, in body weights
    moment: Floats  # (frames,): likewise, in body weights at the lever
    torques: Floats  # (frames, hinges), newton metres
    lever: float  # Metres
    measured: Bools  # (frames,)


class _Touches(NamedTuple):
    frames: Ints  # (points,)
    bones: Ints
    points: Floats  # (points, 3)
    edges: Floats  # (points, 4, 3), of each one's friction cone


def loads_of(character: Character, clip: Clip, cycle: bool, most_frames: int | None = None) -> Loads:
    """most_frames: measure only about so many, in spans that are spread over the clip."""
    robot, count = character.robot, clip.frame_count
    assert robot is not None
    lever = LEVER * min(max(points[:, 1].max() for _, points in robot.shapes) / USUAL_HEIGHT, 1)
    spare = cycle * (int(3 * SMOOTHING_SECONDS * clip.fps) + 2)
    rates = _rates(robot, lapped(clip, -spare, count - 1 + spare) if cycle else clip)
    speeds, accelerations = (each[spare : spare + count] for each in rates)
    left, measured = np.zeros((count, 6 + len(robot.names))), np.zeros(count, bool)
    for first in range(0, count, _FRAMES_AT_ONCE * max(count // (most_frames or count), 1)):
        span = slice(first, first + _FRAMES_AT_ONCE)
        part = replace(clip, offsets=clip.offsets[span], rotations=clip.rotations[span])
        left[span] = _left_over(character, part, _efforts(robot, part, speeds[span], accelerations[span]), lever)
        measured[span] = True
    left[[0, -1]], measured[[0, -1]] = 0, False
    moment, force = np.linalg.norm(left[:, :6].reshape(-1, 2, 3), axis=2).T / (GRAVITY * robot.masses.sum())
    return Loads(force, moment / lever, left[:, 6:], lever, measured)


def _left_over(character: Character, clip: Clip, efforts: tuple[Floats, Floats, Floats], lever: float) -> Floats:
    """(frames, 6 + hinges): the moment and the force that the contacts cannot give, and then the motors' torques."""
    robot, (centres, forces, spins) = character.robot, efforts
    assert robot is not None
    count, weight = len(robot.masses), GRAVITY * robot.masses.sum()
    places, turns = clip.skeleton.world(clip.offsets, clip.rotations)
    carries = np.eye(len(clip.skeleton.names))
    for bone, parent in enumerate(clip.skeleton.parents[1:], 1):
        carries[:, bone] += carries[:, parent]
    axes, pivots = rotations.rotate(turns[:, 1:count], robot.axes), places[:, 1:count] - places[:, :1]
    # A row for each of the whole body's moments and forces, and each hinge; a wrench is taken about the pelvis.
    screws = np.concatenate([np.tile(np.eye(6), (len(axes), 1, 1)), np.dstack([axes, np.cross(pivots, axes)])], axis=1)
    carries = np.r_[np.ones((6, len(carries))), carries[1:count]]
    wrenches = np.dstack([spins + np.cross(centres - places[:, :1], forces), forces])
    left = (screws * (carries[:, :count] @ wrenches)).sum(axis=2)
    scales = np.r_[[1 / (weight * lever)] * 3, [1 / weight] * 3, _THRIFT / np.minimum(robot.torques, weight * lever)]
    found = [*_touches(character, places, turns, surfaces_of(clip.props).near(places, 0.5))]
    frames, bones, points, edges = map(np.concatenate, zip(*found, strict=True))
    pushes = np.dstack([np.cross((points - places[frames, 0])[:, None], edges), edges])
    for frame in np.unique(frames).tolist():
        own = frames == frame
        rows = screws[frame] @ pushes[own].reshape(-1, 6).T * carries[:, bones[own].repeat(4)]
        left[frame] -= rows @ nnls(rows * scales[:, None], left[frame] * scales, maxiter=20000)[0]
    return np.asarray(left)


def _efforts(robot: Robot, clip: Clip, speeds: Floats, accelerations: Floats) -> tuple[Floats, Floats, Floats]:
    """(frames, links, 3) each: the links' centres of mass, the forces on them, and the moments about them."""
    angles, roots, count = hinge_angles(clip.skeleton, robot, clip.rotations), clip.rotations[:, 0], len(robot.masses)
    centres, turns = [], []
    for instant in (-_INSTANT, 0, _INSTANT):  # Each pose is played for a moment at its smoothed rates.
        moves, offsets = speeds * instant + accelerations * instant**2 / 2, clip.offsets.copy()
        offsets[:, 0] += moves[:, :3]
        root = rotations.multiply(roots, from_vector(moves[:, 3:6]))
        places, facings = clip.skeleton.world(
            offsets, hinge_rotations(clip.skeleton, robot, root, angles + moves[:, 6:])
        )
        centres.append(places[:, :count] + rotations.rotate(facings[:, :count], robot.mass_centres))
        turns.append(facings[:, :count])
    before, after = (to_vector(rotations.multiply(b, rotations.inverse(a))) / _INSTANT for a, b in pairwise(turns))
    matrices, spins = rotations.to_matrix(turns[1]), (before + after) / 2
    inertias = matrices @ robot.inertias @ matrices.swapaxes(2, 3)
    momenta, moments = ((inertias @ each[..., None])[..., 0] for each in (spins, (after - before) / _INSTANT))
    forces = (np.diff(centres, 2, axis=0)[0] / _INSTANT**2 + (0, GRAVITY, 0)) * robot.masses[:, None]
    return centres[1], forces, moments + np.cross(spins, momenta)


def _rates(robot: Robot, clip: Clip) -> tuple[Floats, Floats]:
    """Speeds and accelerations (frames, 6 + hinges): the root's, its turn's about its own axes, and the hinges'."""
    roots = clip.rotations[:, 0]
    turns = to_vector(rotations.multiply(rotations.inverse(roots[:-1]), roots[1:]))
    angles = hinge_angles(clip.skeleton, robot, clip.rotations)
    steps = clip.fps * np.c_[np.diff(clip.offsets[:, 0], axis=0), turns, np.diff(angles, axis=0)]
    changes = blur(np.pad(np.diff(steps, axis=0), ((1, 1), (0, 0)), "edge"), SMOOTHING_SECONDS * clip.fps)
    steps = blur(np.pad(steps, ((1, 1), (0, 0)), "edge"), SMOOTHING_SECONDS * clip.fps)
    return (steps[1:] + steps[:-1]) / 2, clip.fps * changes


def _touches(character: Character, places: Floats, turns: Floats, surfaces: Surfaces) -> Iterator[_Touches]:
    """For each bone, the outermost of its points that are on a surface."""
    assert character.robot is not None
    rest_places, rest_turns = character.skeleton.world()
    feet = [bone for side in SIDES for bone in character.robot.joints[f"ankle_{side}"]]
    yield _Touches(np.zeros(0, int), np.zeros(0, int), np.zeros((0, 3)), np.zeros((0, 4, 3)))  # It may all be aloft.
    for bone in sorted({bone for bone, _ in character.robot.shapes}):
        shapes = [points for each, points in character.robot.shapes if each == bone]
        if bone in feet and len(surfaces.halves):  # A step's edge may lie between a sole's corners.
            shapes = [*map(with_edges, shapes)]
        own = np.concatenate(shapes) - rest_places[bone]
        own = rotations.rotate(rotations.inverse(rest_turns[bone]), own)
        near = np.flatnonzero(_gaps(places[:, bone], surfaces) < np.linalg.norm(own, axis=1).max() + GRIPPING)
        if not len(near):
            continue
        points = places[near, None, bone] + own @ rotations.to_matrix(turns[near, bone]).swapaxes(1, 2)
        gaps, holds = _gaps(points, surfaces), _holds(points, surfaces)
        bears = (gaps < TOUCHING) | holds
        kept = bears.any(axis=1)
        near, points, bears, holds = near[kept], points[kept], bears[kept], holds[kept]
        rows = np.arange(len(near))[:, None]
        lowest = np.where(bears, points[..., 1], np.inf).argmin(axis=1)
        around = _AROUND @ _tangents(_normals(points[rows[:, 0], lowest], surfaces))
        reach = np.where(bears[..., None], points @ around.swapaxes(1, 2), -np.inf)
        chosen = points[rows, reach.argmax(axis=1)].reshape(-1, 3)
        tangents = _tangents(normals := _normals(chosen, surfaces))  # A foot may be on a tread and against its riser.
        edges = normals[:, None] + FRICTION * np.hstack([tangents, -tangents])
        edges[:, ::2] *= np.where(holds.any(axis=1), -1, 1).repeat(len(_AROUND))[:, None, None]  # A grip pulls too.
        yield _Touches(near.repeat(len(_AROUND)), np.full(len(chosen), bone), chosen, edges)


def _tangents(normals: Floats) -> Floats:
    """(points, 2, 3)."""
    first = unit(np.cross(normals, np.where(np.abs(normals[:, :1]) < 0.7, (1.0, 0, 0), (0, 0, 1.0))))
    return np.stack([first, np.cross(normals, first)], axis=1)


def _gaps(points: Floats, surfaces: Surfaces) -> Floats:
    return np.minimum(points[..., 1] - surfaces.floor, surfaces.distances(points))


def _holds(points: Floats, surfaces: Surfaces) -> Bools:
    if not len(surfaces.rods):
        return np.zeros(points.shape[:-1], bool)
    return (
        surfaces._replace(turns=surfaces.turns[:0], centres=surfaces.centres[:0], halves=surfaces.halves[:0]).distances(
            points
        )
        < GRIPPING
    )


def _normals(points: Floats, surfaces: Surfaces) -> Floats:
    """(points, 3). The steps are long enough to leave a solid that a point has sunk a little way into."""
    around = _gaps(points[:, None, None] + TOUCHING * np.array([np.eye(3), -np.eye(3)]), surfaces).clip(0)
    return unit(around[:, 0] - around[:, 1] + (0, 1e-9, 0))
