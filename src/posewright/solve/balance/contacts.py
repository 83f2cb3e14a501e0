"""Where a motion's links meet the floor and the props, found from its poses alone. World metres."""

from dataclasses import dataclass, fields, replace

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Bools, Floats, Ints
from posewright.core.robot import with_edges
from posewright.core.signals import runs
from posewright.core.vectors import unit
from posewright.solve.balance.mechanics import Plant, carried, cross, matrices_of
from posewright.solve.body.skin import points_of
from posewright.solve.environment import Environment

# Assumptions. Lengths are for the usual legs, and grow with longer ones.
USUAL_LEG = 0.7
TOUCHING = 0.004  # A link that is this near to a surface, and still, bears on it...
PATCH = 0.008  # ...wherever its skin is this near.
SETTLED = 0.009  # It takes little load unless it is this near in the frames before and after.
GRIPPING = 0.02  # A hand that is this near to a rod holds it.
UPWARD = np.sqrt(0.5)  # Of the normal of a surface that can be stood on
STOPPED = np.radians(1)  # From the end of an ankle's range
STILL = 0.4  # Metres a second
WATCHED = 0.08  # No link is expected to come further than this to a surface.
SMALL_LEG, SMALLEST = 0.5, 0.6  # They shrink with a machine's shorter ones, to this share, or it would step in jolts.
_FRAMES_AT_ONCE = 1024
_CORNERS = np.array([[1.0, 1], [1, -1], [-1, -1], [-1, 1]])
UP = np.array([0, 1.0, 0])


@dataclass(frozen=True, eq=False)
class Contacts:
    """For each frame, and each link that comes near to a surface."""

    links: Ints  # (links,)
    skins: tuple[Floats, ...]  # For each (probes, 3), in its own space
    placed: Floats  # (frames, links, PLACEMENT): where it is to be...
    moved: Bools  # (frames, links): ...and whether that is not where the poses have it
    tips: Bools  # (frames, links, 2): it is a foot that has to roll, and to pitch, with its shin.
    gaps: Floats  # (frames, links), to the nearest surface
    nearest: Floats  # (frames, links, 3): the point of its own space that has that gap
    normals: Floats  # (frames, links, 3), of the surface
    corners: Floats  # (frames, links, 4, 3): of the patch that touches, in its own space
    bears: Bools  # (frames, links)
    grips: Bools  # (frames, links): it may pull as well as push.
    settled: Bools  # (frames, links, 4): a corner is on its surface in the frames before and after too.
    rim: Floats  # (frames, links, 4, 3): the corners of its underside, whether they touch or not...
    rim_gaps: Floats  # (frames, links, 4): ...and their gaps

    def without(self, freed: Bools) -> "Contacts":
        """With some links (frames, links), or (links,), neither bearing nor held."""
        return replace(self, bears=self.bears & ~freed, gaps=np.where(freed, WATCHED / 2, self.gaps))

    def at(self, frames: slice | Ints, kept: Bools | slice = slice(None)) -> "Contacts":
        links, skins, *arrays = (getattr(self, field.name) for field in fields(self))
        skins = tuple(skins[at] for at in np.arange(len(links))[kept])
        return Contacts(links[kept], skins, *(each[frames][:, kept] for each in arrays))


def contacts_of(plant: Plant, poses: Floats, fps: float, environment: Environment) -> Contacts:
    body, size = plant.body, size_of(plant)
    placed = body.tree.place(poses)
    patches = body.patches
    reach = _gaps(environment, carried(placed[:, patches["link"]], patches["centre"]), plant.leg) - patches["radius"]
    links = np.union1d(patches["link"][reach.min(axis=0) < WATCHED * size], plant.feet).astype(np.int64)
    skins = tuple(_skin(plant, link, placed) for link in links)
    if plant.motorised and not environment.is_bare:  # A step's edge may lie between a sole's corners.
        skins = tuple(with_edges(skin) if link in plant.feet else skin for link, skin in zip(links, skins, strict=True))
    placed = placed[:, links]
    found = [_touches(plant, link, skins[at], placed[:, at], environment, fps) for at, link in enumerate(links)]
    tips = np.zeros((*placed.shape[:2], 2), bool)
    for at, (roll, pitch) in zip(np.searchsorted(links, plant.feet), plant.ankles, strict=False):
        stopped = np.minimum(poses[:, roll] - plant.lower[roll], plant.upper[roll] - poses[:, roll]) < STOPPED
        stopped &= sum(each[4] for each in found) > 1  # On one foot, the body can lean until that lies flat.
        for first, last in runs(found[at][4]):
            tips[max(first - 2, 0) : last + 3, at, 0] |= stopped[first : last + 1].mean() > 0.5
        tips[:, at] |= roll < 0, pitch < 0
    arrays = (np.stack(each, axis=1) for each in zip(*found, strict=True))
    contacts = Contacts(links, skins, placed, np.zeros(placed.shape[:2], bool), tips, *arrays)
    legs = np.isin(links, np.setdiff1d([*plant.seat[1:], *sum(plant.shins, ())], plant.feet))
    return contacts.without(legs & (contacts.normals[..., 1] < UPWARD))  # They only brush the side of a prop.


def retouched(
    plant: Plant, contacts: Contacts, moved: list[int], fps: float, environment: Environment, anew: bool = False
) -> Contacts:
    """With all that follows from some of its links' placements found again. anew: even when they bear."""
    arrays = {field.name: getattr(contacts, field.name).copy() for field in fields(contacts)[5:]}
    for at in moved:
        own = contacts.links[at], contacts.skins[at], contacts.placed[:, at], environment, fps
        for array, values in zip(
            arrays.values(), _touches(plant, *own, None if anew else contacts.bears[:, at]), strict=True
        ):
            array[:, at] = values
    return replace(contacts, **arrays)


def size_of(plant: Plant) -> float:
    small = min(max(plant.leg / SMALL_LEG, SMALLEST), 1) if plant.motorised else 1
    return max(plant.leg / USUAL_LEG, 1) * small


def _skin(plant: Plant, link: int, placed: Floats) -> Floats:
    """(probes, 3), in the link's space. Skin that bends is taken as it is in the first frame."""
    points = points_of(plant.body.probes[plant.body.probes["link"] == link], placed[0])
    return (
        np.asarray((points - placed[0, link, :3]) @ matrices_of(placed[0, link])) if len(points) else np.zeros((1, 3))
    )


def _gaps(environment: Environment, points: Floats, reach: float) -> Floats:
    gaps = points[..., 1] - environment.ground.floor if environment.is_bare else environment.distances(points, reach)
    return np.minimum(gaps, _rod_gaps(environment, points))


def _rod_gaps(environment: Environment, points: Floats) -> Floats:
    gaps = np.full(points.shape[:-1], np.inf)
    for prop in environment.props:
        for rod in prop.rods:
            start, end = rotations.rotate(np.array(prop.turn or rotations.IDENTITY), np.array([rod.start, rod.end]))
            along = np.clip((points - start) @ (end - start) / ((end - start) @ (end - start) + 1e-12), 0, 1)
            gaps = np.minimum(
                gaps, np.linalg.norm(points - start - along[..., None] * (end - start), axis=-1) - rod.radius
            )
    return gaps


def _touches(
    plant: Plant,
    link: int,
    skin: Floats,
    placed: Floats,
    environment: Environment,
    fps: float,
    bears: Bools | None = None,
) -> tuple[Floats, Floats, Floats, Floats, Bools, Bools, Bools, Floats, Floats]:
    """One link's share of `Contacts`, from its gaps on."""
    if len(placed) > _FRAMES_AT_ONCE:  # In halves, with the two frames that each needs of the other
        half, parts = len(placed) // 2, []
        for span, own in ((slice(half + 2), slice(half)), (slice(half - 2, None), slice(2, None))):
            found = _touches(plant, link, skin, placed[span], environment, fps, None if bears is None else bears[span])
            parts.append([each[own] for each in found])
        return tuple(map(np.concatenate, zip(*parts, strict=True)))  # type: ignore[return-value]
    frames, turns, size = np.arange(len(placed)), matrices_of(placed), size_of(plant)
    # A machine's hinges are fitted to leave what it sits or lies on a few millimetres off.
    near = SETTLED if plant.motorised and link not in plant.feet else TOUCHING
    points = placed[:, None, :3] + skin @ turns.swapaxes(1, 2)
    if stands := link in plant.feet and not environment.is_bare:  # Whatever it may brush, it stands on what is below.
        heights, slopes, _ = environment.under(points)
        gaps = (points[..., 1] - heights) * slopes[..., 1]
        gaps[gaps < -GRIPPING * size] = WATCHED * size
    else:
        gaps = _gaps(environment, points, WATCHED * size)
    closest = gaps.argmin(axis=1)
    gap, at = gaps[frames, closest], points[frames, closest]
    normals = slopes[frames, closest] if stands else np.tile(UP, (len(placed), 1))
    if environment.props and not stands:
        around = _gaps(environment, at[:, None, None] + 1e-3 * np.array([np.eye(3), -np.eye(3)]), 2 * WATCHED * size)
        normals = unit(around[:, 0] - around[:, 1] + 1e-9 * UP)
    grips = _rod_gaps(environment, points).min(axis=1) < GRIPPING * size
    before, after = placed[np.maximum(frames - 1, 0)], placed[np.minimum(frames + 1, len(placed) - 1)]
    if bears is None:
        slips = np.array([cross(carried(each, skin[closest]) - at, normals) for each in (before, after)])
        slips[0, 0], slips[1, -1] = slips[1, 0], slips[0, -1]
        bears = ((gap < near * size) | grips) & (fps * np.linalg.norm(slips, axis=2).min(axis=0) < STILL * size)
    reach = (points - at[:, None]) @ (_CORNERS @ tangents_of(turns, normals)).swapaxes(1, 2)
    patch = PATCH * (
        min(plant.leg / USUAL_LEG, 1) if plant.motorised and link in plant.feet else size
    )  # A sole does not give.
    outside = gaps > np.maximum(gap, np.where(grips, 2 * GRIPPING * size, patch))[:, None]
    chosen = (reach - (3 * gaps + outside)[..., None]).argmax(axis=1)
    corners, now = skin[chosen], points[frames[:, None], chosen]
    rises = [((carried(each[:, None], corners) - now) * normals[:, None]).sum(axis=2) for each in (before, after)]
    steady = bears[np.maximum(frames - 1, 0)] & bears[np.minimum(frames + 1, len(placed) - 1)]
    settled = (gaps[frames[:, None], chosen] + np.maximum(*rises) < SETTLED * size) & steady[:, None] | grips[:, None]
    rim = (reach - gaps[..., None]).argmax(axis=1)
    rim[frames, gaps[frames[:, None], rim].argmin(axis=1)] = closest
    return gap, skin[closest], normals, corners, bears, grips, settled, skin[rim], gaps[frames[:, None], rim]


def tangents_of(turns: Floats, normals: Floats) -> Floats:
    """(..., 2, 3): along and across a link, on a surface. turns: (..., 3, 3), the link's."""
    ahead = cross(turns[..., 0], normals)
    ahead = unit(np.where((ahead**2).sum(axis=-1, keepdims=True) > 0.25, ahead, cross(turns[..., 1], normals)))
    return np.stack([ahead, cross(normals, ahead)], axis=-2)
