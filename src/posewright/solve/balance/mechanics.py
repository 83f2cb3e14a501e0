"""Inverse dynamics over many frames at once, and how it changes with the pose.

A screw is a turn and then a velocity, and a wrench is a moment and then a force. Each is taken at its frame's centre
of mass, along the world's axes. Masses sum to 1 and forces are in body weights, so a moment is in metres.
"""

from dataclasses import dataclass, field

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats, Ints
from posewright.core.euler import to_vector
from posewright.core.signals import blur
from posewright.solve.balance.solids import Solids
from posewright.solve.body.articulated import ArticulatedBody


@dataclass(frozen=True, eq=False)
class Plant:
    """A body, and what the balance stage needs to know of it besides."""

    body: ArticulatedBody
    solids: Solids
    leg: float  # Metres from the floor to the hips
    gravity: float  # Metres a second squared
    inertias: Floats  # (links with a mass, 3, 3): about its centre, in its own space, for a body of 1 kg
    torques: Floats  # (channels,): the most that each hinge can give, over the body's weight; or infinite
    drives: Floats  # (channels, 2): each motor's own inertia and damping, over the body's weight
    stiffness: Floats  # (channels,): the cost of a squared radian, or leg, of change. An infinite one is never changed.
    lower: Floats  # (channels,). A range stretches to the motion as it is given.
    upper: Floats
    feet: tuple[int, ...]  # Links
    crouches: Floats  # (legs, channels): what bends each knee by a radian, over its foot. It may have none.
    friction: float
    inset: float  # The share of each contact's patch that its centre of pressure keeps to
    tolerance: float  # The most that a frame may lack, as `Forces.shortfalls` has it, and be left as it is
    leeway: float = np.inf  # Metres. A change that would move a link further is faded out, by the square of its excess.
    thighs: tuple[tuple[int, ...], ...] = ()  # Of a machine: for each foot, the links from its hip to its knee...
    shins: tuple[tuple[int, ...], ...] = (), ()  # ...and those below its knee
    hands: tuple[int, ...] = ()
    soles: Floats = field(default_factory=lambda: np.eye(3)[[1, 1]])  # (feet, 3): up, in a flat foot's space
    ankles: tuple[tuple[int, int], ...] = ()  # For each foot, the channels that roll and pitch it, or -1
    motorised: bool = False  # Its hinges are spared jolts, and a foot that lands or pushes off does so flat and softly.

    @property
    def seat(self) -> tuple[int, ...]:
        """The links that a machine sits on, the pelvis first."""
        return sum(self.thighs, (0,) * self.motorised)


def cross(a: Floats, b: Floats) -> Floats:
    """As `np.cross`, in half the time."""
    (ax, ay, az), (bx, by, bz) = ((each[..., 0], each[..., 1], each[..., 2]) for each in (a, b))
    return np.stack([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx], axis=-1)


def matrices_of(placed: Floats) -> Floats:
    return placed[..., 7:].reshape(*placed.shape[:-1], 3, 3)


def carried(placed: Floats, points: Floats) -> Floats:
    """Points (..., 3) of links' spaces, in the world."""
    x, y, z = points[..., 0], points[..., 1], points[..., 2]
    rows = ((placed[..., k], *(placed[..., 7 + 3 * k + each] for each in range(3))) for k in range(3))
    return np.stack([at + a * x + b * y + c * z for at, a, b, c in rows], axis=-1)


class Linkage:
    """The channels that may change, in the tree's order: the root's three slides, and then hinges."""

    def __init__(self, plant: Plant, bearing: Ints) -> None:
        """bearing: the links that are held. A hinge that moves none of them, and little mass, is left out."""
        body, tree = plant.body, plant.body.tree
        counts = (tree.links["end"] - tree.links["first"]).astype(int)
        owners, channels = np.arange(len(counts)).repeat(counts), tree.hinges["channel"].astype(int)
        below = np.array([np.isin(np.arange(len(counts)), chain) for chain in tree.chains]).T
        matters = below[:, bearing].any(axis=1) | (below[:, : len(body.masses)] @ body.masses > _LIGHT)
        hinges = np.flatnonzero(
            (np.isfinite(plant.stiffness) & (plant.lower < plant.upper))[channels] & matters[owners]
        )
        self.plant, self.hinges = plant, hinges
        self.channels, self.owners = np.r_[:3, channels[hinges]], np.r_[0, 0, 0, owners[hinges]]
        self.moves: Floats = below[self.owners].astype(float)  # (unknowns, links)
        self.leads = np.triu(self.moves[:, self.owners])  # Whether one unknown is, or carries, another
        self._last = tree.links["end"][owners[hinges]].astype(int) - 1

    def axes(self, poses: Floats, placed: Floats) -> Floats:
        """(frames, hinges, 3), in the world. Each is found from its link, by undoing the hinges after it."""
        hinges, turns = self.plant.body.tree.hinges, placed[:, self.owners[3:], 3:7]
        for back in range((self._last - self.hinges).max()):
            own = np.flatnonzero(self._last - back > self.hinges)
            undone = hinges[self._last[own] - back]
            turns[:, own] = rotations.multiply(
                turns[:, own], rotations.about(undone["axis"], -poses[:, undone["channel"]])
            )
        return rotations.rotate(turns, hinges["axis"][self.hinges])


_LIGHT = 0.03  # Of the body's mass


class Mechanics:
    """Of poses (frames, channels). Its rows are the whole body's moment and force, and then some hinges' torques."""

    def __init__(self, linkage: Linkage, poses: Floats) -> None:
        self.linkage, body = linkage, linkage.plant.body
        self.placed, self._values = body.tree.place(poses), poses[:, linkage.channels]
        self._centres = carried(self.placed[:, : len(body.masses)], body.mass_centres)
        self.centre = (body.masses @ self._centres)[:, None]  # (frames, 1, 3)
        self._origins = self.placed[:, linkage.owners, :3] - self.centre
        self.screws = np.zeros((len(poses), len(linkage.channels), 6))
        self.screws[:, :3, 3:], self.screws[:, 3:, :3] = np.eye(3), linkage.axes(poses, self.placed)
        self.screws[:, 3:, 3:] = cross(self._origins[:, 3:], self.screws[:, 3:, :3])

    def wrenches(self, points: Floats, forces: Floats) -> Floats:
        """(frames, n, 6), of forces at points (frames, n, 3) in the world."""
        return np.concatenate([cross(points - self.centre, forces), forces], axis=-1)

    def slopes(self, wrenches: Floats, links: Ints) -> Floats:
        """(frames, n, unknowns): the work that wrenches on some links (n,) do, for a unit of each unknown."""
        return np.asarray(wrenches @ self.screws.swapaxes(1, 2) * self.linkage.moves[:, links].T)

    def rows(self, wrenches: Floats, links: Ints, motors: Ints) -> Floats:
        """(frames, rows, n): what wrenches on some links count for. motors: unknowns."""
        own = wrenches.swapaxes(1, 2)
        return np.concatenate([own, self.screws[:, motors] @ own * self.linkage.moves[motors][:, links]], axis=1)

    def needs(self, fps: float, motors: Ints, felt: float) -> tuple[Floats, Floats]:
        """(frames, rows): what the motion takes; and the same with its accelerations blurred over `felt` seconds.

        The first and last frames accelerate as their neighbours do.
        """
        plant, links = self.linkage.plant, np.arange(self._centres.shape[1])
        turns, quaternions = matrices_of(self.placed[:, links]), self.placed[:, links, 3:7]
        self._inertias = turns @ plant.inertias @ turns.swapaxes(2, 3)
        spins = to_vector(rotations.multiply(quaternions[1:], rotations.inverse(quaternions[:-1])))
        momenta = np.einsum("flij,flj->fli", self._inertias[1:] + self._inertias[:-1], spins) / 2
        rates = np.concatenate([np.diff(momenta, axis=0), np.diff(self._centres, 2, axis=0)], axis=2)
        rates = np.concatenate([rates[:1], rates, rates[-1:]]) * fps**2 / plant.gravity + (0, 0, 0, 0, 1, 0)
        rates[..., 3:] *= plant.body.masses[:, None]
        self._forces, found, angles = rates[..., 3:], [], self._values[:, motors]
        inertias, dampings = plant.drives[self.linkage.channels[motors]].T
        losses = inertias * np.diff(angles, 2, axis=0) * fps**2 + dampings * (angles[2:] - angles[:-2]) * fps / 2
        losses = np.concatenate([losses[:1], losses, losses[-1:]])
        for each, lost in ((rates, losses), (blur(rates, felt * fps), blur(losses, felt * fps))):
            wrenches = self.wrenches(self._centres, each[..., 3:])
            wrenches[..., :3] += each[..., :3]
            torques = (self.screws[:, motors] * (self.linkage.moves[motors][:, links] @ wrenches)).sum(axis=2)
            found.append(np.c_[wrenches.sum(axis=1), torques + lost])
        return found[0], found[1]

    def changes(self, motors: Ints, points: Floats, pushes: Floats, links: Ints) -> tuple[Floats, Floats]:
        """After `needs`: the mass matrix, and the stiffness matrix under some contact forces; (frames, rows, unknowns).

        The terms in the velocities are left out, which costs a step some accuracy and the result none.
        """
        masses, moves = self.linkage.plant.body.masses, self.linkage.moves
        arms, own, count = self._centres - self.centre, moves[:, : len(masses)], len(self.placed)
        squares = masses[:, None, None] * arms[..., None] * arms[..., None, :]
        about_centre = self._inertias - squares + np.einsum("flii->fl", squares)[..., None, None] * np.eye(3)
        inertias, levers = (own @ about_centre.reshape(count, -1, 9)).reshape(count, -1, 3, 3), own * masses @ arms
        spin, drift = self.screws[..., :3], self.screws[..., 3:]
        angular = np.einsum("fuij,fuj->fui", inertias, spin) + cross(levers, drift)
        momenta = np.concatenate([angular, (own @ masses)[:, None] * drift + cross(spin, levers)], axis=2)

        at, forces = np.hstack([arms, points - self.centre]), np.hstack([self._forces, -pushes])
        loaded = np.c_[own, moves[:, links]]
        loads = (loaded @ (at[..., None] * forces[..., None, :]).reshape(count, -1, 9)).reshape(count, -1, 3, 3)
        loads -= self._origins[..., None] * (loaded @ forces)[..., None, :]
        tipping = np.zeros_like(momenta)
        tipping[..., :3] = np.einsum("fuij,fuj->fui", loads, spin) - np.einsum("fuii->fu", loads)[..., None] * spin
        return self._coupled(momenta, motors), self._coupled(tipping, motors)

    def _coupled(self, wrenches: Floats, motors: Ints) -> Floats:
        """(frames, rows, unknowns), from the wrench (frames, unknowns, 6) that each causes in all that it moves."""
        own, leads = wrenches.swapaxes(1, 2), self.linkage.leads
        further = self.screws[:, motors] @ own * leads[motors]
        nearer = wrenches[:, motors] @ self.screws.swapaxes(1, 2) * np.triu(leads, 1).T[motors]
        return np.concatenate([own, further + nearer], axis=1)
