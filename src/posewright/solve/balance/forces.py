"""The contact forces and motor torques that explain a motion best, and what they leave unexplained.

They are unknowns of each frame alone, so each Newton step eliminates them, and leaves a cost on the poses.
"""

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.signals import blur, nearness
from posewright.solve.balance.barriers import Bounded
from posewright.solve.balance.contacts import Contacts, tangents_of
from posewright.solve.balance.mechanics import Mechanics, carried, matrices_of

# Assumptions.
EFFORT = 0.8  # Of a motor's torque, which leaves a controller some room
FLEETING = 0.07  # Body weights, along each edge of the friction cone of a corner that is landing or lifting
RESPONSE_SECONDS = 0.02  # A motor is loaded by the accelerations of about this long, and not by one frame's.
LEVER = 0.3  # Legs. A moment counts as a force at this distance.
WEIGHT, TOLERANCE = 400.0, 0.04  # What is unexplained costs its square within the tolerance, and linearly beyond it.
RIGOUR = 3.0  # A machine's counts this many times, since a person only has to look balanced.
THRIFT = 0.03  # The cost of a motor's whole effort, squared. Contacts share the load so that the sum is least.
OVERLOAD, SOFTNESS = 180.0, 0.04  # The cost of going past that effort, squared, which sets in over this share of it
CALM = 0.2  # The cost of a squared g of the centre of mass, which spreads a push over the time that there is
STEADY = 1.0  # The same for a machine...
SMOOTH, SMOOTH_SECONDS = 8.0, 0.04  # ...and for the part of its acceleration that is briefer than this
CUT_SECONDS, CUT_INSET = 0.08, 0.15  # From either end; and the share of a lone foot that is used there
LEAP_SECONDS = 0.35  # Before and after a flight
_EDGES = np.array([[1.0, 0], [-1, 0], [0, 1], [0, -1]])


class Forces:
    def __init__(self, contacts: Contacts, now: Mechanics, fps: float, barrier: float) -> None:
        linkage = now.linkage
        plant, own = linkage.plant, contacts.at(slice(None), contacts.bears.sum(axis=0) > 0)
        self._contacts, self._fps, self._links = own, fps, own.links.repeat(16)
        middles = own.corners.mean(axis=2, keepdims=True)
        # A clip that is cut in mid-stride does not say how it accelerates there, so a controller gets the most room.
        frames = np.arange(len(middles))
        cut = (np.minimum(frames, frames[::-1]) <= CUT_SECONDS * fps) & (own.bears.sum(axis=1) == 1) & plant.motorised
        self._corners = middles + np.where(cut, CUT_INSET, plant.inset)[:, None, None, None] * (own.corners - middles)
        edges = own.normals[:, :, None] + plant.friction * _EDGES @ tangents_of(matrices_of(own.placed), own.normals)
        edges = edges[:, :, None] * (own.bears[..., None] * np.where(own.settled, 1, FLEETING))[..., None, None]
        edges[..., ::2, :] *= np.where(own.grips, -1, 1)[
            ..., None, None, None
        ]  # Two edges that pull, and two that push
        self._edges = edges.reshape(len(edges), -1, 3)
        self._motors = np.flatnonzero(np.isfinite(plant.torques[linkage.channels]))
        self._scales = (
            1 / np.r_[[LEVER * plant.leg] * 3, 1, 1, 1, EFFORT * plant.torques[linkage.channels[self._motors]]]
        )
        # (frames, 1): the nearness of a flight, before and after which a push has to be abrupt
        self.leaps: Floats = nearness(own.bears.sum(axis=1) == 0, LEAP_SECONDS * fps)[:, None]
        self._smooth = SMOOTH * (1 - self.leaps) * plant.motorised
        self._weight, self._calm = (RIGOUR * WEIGHT, STEADY) if plant.motorised else (WEIGHT, CALM)
        self.measure(now)
        even = 1 / (16 * own.bears.sum(axis=1, keepdims=True) + 4)
        self._amounts = Bounded(np.tile(even, (1, len(self._links))), 0.0, 1.0, barrier)
        self._left = np.zeros_like(self._needs)  # What the last step expected to leave: for a motor, its torque

    def measure(self, now: Mechanics) -> None:
        self._points = carried(now.placed[:, self._contacts.links, None], self._corners).reshape(len(now.placed), -1, 3)
        self._needs, self._felt = (each * self._scales for each in now.needs(self._fps, self._motors, RESPONSE_SECONDS))
        wrenches = now.wrenches(self._points.repeat(4, axis=1), self._edges)
        self._pushes = now.rows(wrenches, self._links, self._motors) * self._scales[:, None]

    def slopes(self, now: Mechanics) -> Floats:
        """(frames - 2, rows, 3 * unknowns): of each inner frame's rows, with the frame before, itself and the next."""
        pushes = (self._amounts.values[..., None] * self._edges).reshape(len(self._edges), -1, 4, 3).sum(axis=2)
        masses, stiffness = now.changes(self._motors, self._points, pushes, self._links[::4])
        plant, own = now.linkage.plant, (6 + np.arange(len(self._motors)), self._motors)
        masses, drags = masses * (self._fps**2 / plant.gravity), np.zeros(masses.shape[1:])
        inertias, dampings = plant.drives[now.linkage.channels[self._motors]].T
        masses[:, own[0], own[1]] += inertias * self._fps**2
        drags[own] = dampings * self._fps / 2
        slopes = np.concatenate([masses[:-2] - drags, stiffness[1:-1] - 2 * masses[1:-1], masses[2:] + drags], axis=2)
        return np.asarray(slopes * self._scales[:, None])

    def cost(self, barrier: float) -> tuple[Floats, Floats]:
        """Its curvature (frames, rows, rows) and gradient (frames, rows), with the best forces for any change."""
        curvature, pull = self._model = self._amounts.model(barrier)
        errors = self._needs - np.einsum("frk,fk->fr", self._pushes, self._amounts.values + pull / curvature)
        self._gives = np.full_like(errors, 1 / THRIFT)
        self._gives[:, :6] = (
            np.maximum(np.linalg.norm(self._left[:, :6], axis=1, keepdims=True) / TOLERANCE, 1) / self._weight
        )
        gives = (self._pushes / curvature[:, None]) @ self._pushes.swapaxes(1, 2)
        np.einsum("frr->fr", gives)[:] += self._gives
        self._weights = np.linalg.inv(gives)
        self._multipliers = np.einsum("frs,fs->fr", self._weights, errors)

        slopes, torques = self._weights[:, 6:] / THRIFT, self._multipliers[:, 6:] / THRIFT
        torques = torques + np.einsum("fmr,fr->fm", slopes, self._felt - self._needs)
        self._torques, width = torques, RESPONSE_SECONDS * self._fps
        over = SOFTNESS * np.logaddexp(0, (np.abs(torques) - 1) / SOFTNESS)
        costs = OVERLOAD / np.maximum(over / (2 * TOLERANCE), 1)
        rising = costs * -np.expm1(-over / SOFTNESS)
        weights = self._weights + blur(slopes.swapaxes(1, 2) @ (rising[..., None] * slopes), width)
        urges = self._multipliers + blur(np.einsum("fmr,fm->fr", slopes, costs * over * np.sign(torques)), width)
        push = self._needs[:, 3:6]
        np.einsum("frr->fr", weights)[:, 3:6] += self._calm + self._smooth
        brief = push - blur(push, SMOOTH_SECONDS * self._fps)
        urges[:, 3:6] += self._calm * (push - (0, 1, 0)) + self._smooth * brief
        return weights, urges

    def advance(self, changes: Floats | float, barrier: float) -> None:
        """changes: (frames, rows), of what the motion takes, since `cost`."""
        (curvature, pull), changes = self._model, np.broadcast_to(changes, self._needs.shape)
        multipliers = self._multipliers + np.einsum("frs,fs->fr", self._weights, changes)
        self._amounts.advance((np.einsum("frk,fr->fk", self._pushes, multipliers) + pull) / curvature, barrier)
        self._left = multipliers * self._gives

    @property
    def shortfalls(self) -> Floats:
        """(frames,): what is unexplained or, if that is more, the share by which a motor is past its effort."""
        overload = np.abs(self._torques).max(axis=1, initial=0) - 1
        return np.asarray(np.maximum(np.linalg.norm(self._left[:, :6], axis=1), overload))
