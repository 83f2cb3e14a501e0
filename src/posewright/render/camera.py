"""Where to stand to see a whole clip."""

from dataclasses import dataclass

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.look import VIEWS, View
from posewright.core.prop_mesh import prop_part
from posewright.core.props import GROUND
from posewright.core.vectors import unit

Size = tuple[int, int]  # Width and height, in pixels

_MARGIN = 0.07  # Of the picture, at each edge
_LONG_TRAVEL = 1.6  # Body heights. Past it, a still camera would leave the body too small.
_LONG_CLIMB = 0.6  # The same, on stairs, a slope or terrain
_FOLLOW_SECONDS = 0.5  # The camera's path is the body's, smoothed over about this long.
_MOST_FRAMES = 400  # Looked at, spread over the clip


@dataclass(frozen=True, eq=False)
class Camera:
    target: Floats  # (3,), world metres, at the picture's centre
    azimuth: float  # degrees: 0 looks from +Z, 90 from +X
    elevation: float  # degrees above the horizon
    distance: float  # metres
    span: float  # metres that the picture's height covers at the target
    path: Floats | None = None  # (frames, 3), added to `target` when the camera follows the body

    def target_at(self, frame: int) -> Floats:
        return self.target if self.path is None else self.target + self.path[frame]

    def eye_at(self, frame: int) -> Floats:
        return np.asarray(self.target_at(frame) + self.distance * direction(self.azimuth, self.elevation))

    def view(self, frame: int, size: Size) -> Floats:
        """(3, 4): takes a world point to (x · depth, y · depth, depth), with x and y in pixels from the top left."""
        right, up, back = _axes(self.azimuth, self.elevation)
        focal = size[1] * self.distance / self.span
        turn = np.array([focal * right - size[0] / 2 * back, -focal * up - size[1] / 2 * back, -back])
        return np.ascontiguousarray(np.c_[turn, -turn @ self.eye_at(frame)])


@dataclass(frozen=True, eq=False)
class Shot:
    """What must be in the picture, and the side from which it reads best."""

    points: Floats  # (points, 3), world metres, less `path`
    azimuth: float  # degrees
    elevation: float  # degrees
    path: Floats | None

    @property
    def aspect(self) -> float:
        """Width over height of what is seen."""
        width, height, _ = np.ptp(_axes(self.azimuth, self.elevation) @ self.points.T, axis=1)
        return float(width / max(height, 1e-6))

    def camera(self, size: Size) -> Camera:
        axes = _axes(self.azimuth, self.elevation)
        seen = (axes @ self.points.T).T  # Stored axis by axis, which is ten times quicker to search
        centre = (seen.min(axis=0) + seen.max(axis=0)) / 2
        distance = 3.0 * max(float(np.ptp(seen, axis=0).max()), 0.1)  # A long lens, as for portraits
        for _ in range(3):
            flat = (seen[:, :2] - centre[:2]) * distance / (distance - seen[:, 2:] + centre[2])
            centre[:2] += (flat.min(axis=0) + flat.max(axis=0)) / 2
        width, height = np.ptp(flat, axis=0)
        span = max(height, width * size[1] / size[0], 0.01) / (1 - 2 * _MARGIN)
        return Camera(centre @ axes, self.azimuth, self.elevation, distance, float(span), self.path)


def direction(azimuth: float, elevation: float) -> Floats:
    """The unit vector (3,) towards a bearing given in degrees."""
    around, above = np.radians([azimuth, elevation])
    return np.array([np.sin(around) * np.cos(above), np.sin(above), np.cos(around) * np.cos(above)])


def plan_shot(character: Character, clip: Clip, azimuth: float | None = None, view: View = None) -> Shot:
    """azimuth: a bearing in the world. view: one from the figure's own front, as `look.parse_view` gives it."""
    frames = np.unique(np.linspace(0, clip.frame_count - 1, _MOST_FRAMES).round().astype(int))
    matrices = clip.skeleton.skinning_matrices(clip.offsets[frames], clip.rotations[frames])
    body = outline_of(character, matrices)
    height = float(np.ptp(np.concatenate([part.positions[:, 1] for part in character.parts])))
    low = float(np.clip(2 - 2.5 * np.ptp(body[..., 1], axis=1).mean() / max(height, 1e-6), 0, 1))  # 1 when lying
    on_ground = any(prop.kind == GROUND for prop in clip.props)
    centres = (body.min(axis=1) + body.max(axis=1)) / 2 * (1, on_ground, 1)
    if azimuth is None:
        heading, side, best = _bearings(character, clip, matrices, height)
        if view is None:
            azimuth = _across_the_climb(heading + side * best, centres[-1] - centres[0], height)
        else:
            azimuth = heading + (side * VIEWS[view] if isinstance(view, str) else view)
    path = None
    if np.linalg.norm(np.ptp(centres, axis=0)) > (_LONG_CLIMB if on_ground else _LONG_TRAVEL) * height:
        path = _smooth_path(np.stack([np.interp(np.arange(clip.frame_count), frames, c) for c in centres.T], 1), clip)
        body = body - path[frames, None]
    under = body.mean(axis=1)  # The floor under a hanging body is in view too.
    under[:, 1] = body[..., 1].min(axis=1) - 0.08 * height if on_ground else 0
    points = [body.reshape(-1, 3), under]
    for prop in clip.props if path is None and not on_ground else ():
        corners = prop_part(prop).positions
        if prop.kind == "wall":  # A backdrop: it may run out of the picture.
            corners = corners.clip(points[0].min(axis=0) - 0.1 * height, points[0].max(axis=0) + 0.05 * height)
        points.append(corners)
    for item in clip.items if path is None else ():  # What is thrown may leave the picture.
        own, moves = np.concatenate([part.positions[::7] for part in item.parts]), item.matrices(frames.tolist())
        kept = item.scales[frames].all(axis=1) & (item.held[frames] | (frames == 0) | bool(item.worn_on))
        points.append((own @ moves[kept, :, :3].swapaxes(1, 2) + moves[kept, None, :, 3]).reshape(-1, 3))
    return Shot(np.concatenate(points), azimuth, 11 + 9 * max(low, on_ground), path)


def _axes(azimuth: float, elevation: float) -> Floats:
    """Rows: the camera's right, up and back."""
    return np.array([direction(azimuth + 90, 0), direction(azimuth, elevation + 90), direction(azimuth, elevation)])


def outline_of(character: Character, matrices: Floats) -> Floats:
    """(frames, points, 3): the vertices that stand out farthest from each bone, moved with it."""
    positions = np.concatenate([part.positions for part in character.parts])
    owners = np.concatenate([p.bones[np.arange(len(p.bones)), p.weights.argmax(axis=1)] for p in character.parts])
    outwards = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1], [1, 1, -1], [1, -1, 1], [-1, 1, 1]]).T
    moved = []
    for bone in np.unique(owners):
        own = positions[owners == bone]
        reach = own @ outwards
        extremes = own[np.unique(np.r_[reach.argmin(axis=0), reach.argmax(axis=0)])]
        moved.append(extremes @ matrices[:, bone, :, :3].transpose(0, 2, 1) + matrices[:, bone, None, :, 3])
    return np.concatenate(moved, axis=1)


def _bearings(character: Character, clip: Clip, matrices: Floats, height: float) -> tuple[float, int, float]:
    """The azimuth of the figure's front; the side that moves more, 1 for its left or -1; and the best view from there.

    That is a three-quarter view, in degrees from the front: nearer the side for bending and lying.
    """
    limbs = [f"{joint}_{side}" for side in ("left", "right") for joint in ("hip", "knee", "ankle", "elbow", "wrist")]
    if not all(joint in character.bones for joint in (*limbs, "head")):
        return 0.0, 1, 30.0
    bones = [character.bones[joint] for joint in (*limbs, "head", "head")]
    rest = clip.skeleton.world()[0][bones]
    joints = np.einsum("fjab,jb->fja", matrices[:, bones], np.c_[rest, np.ones(len(rest))])
    hips = joints[:, 0] - joints[:, 5]
    # Lying on one side, the hips are one above the other, and the way to the head says where the front is.
    upwards = joints[:, -1] - (joints[:, 0] + joints[:, 5]) / 2
    on_a_side = np.abs(hips[:, 1:2]) > 0.7 * np.linalg.norm(hips, axis=1, keepdims=True)
    hips = np.where(on_a_side, -hips[:, 1:2] * unit(upwards), hips)
    leftwards = (hips.mean(axis=0) + 0.2 * hips[0]) * (1, 0, 1) + (1e-3 * height, 0, 0)  # A full turn keeps its start.
    heading = np.degrees(np.arctan2(-leftwards[2], leftwards[0]))
    pose = (joints - joints.mean(axis=1, keepdims=True)) @ _axes(heading, 0).T / height
    moving = pose.var(axis=0)
    across, _, along = 0.5 * (pose**2).mean(axis=(0, 1)) + 2 * moving.mean(axis=0)
    side = -1 if moving[5:10].sum() > 1.3 * moving[:5].sum() + 1e-6 else 1
    return float(heading), side, float(22 + 46 * along / (along + across + 1e-9))


def _across_the_climb(azimuth: float, travel: Floats, height: float) -> float:
    """Higher ground would hide the feet, so a climb (3,) is seen from its side, and a little from below."""
    if abs(travel[1]) < 0.05 * height:
        return azimuth
    uphill = np.degrees(np.arctan2(travel[0], travel[2])) + 180 * (travel[1] < 0)
    return float(uphill + 105 * (1 if np.sin(np.radians(azimuth - uphill)) > -1e-6 else -1))


def _smooth_path(centres: Floats, clip: Clip) -> Floats:
    """centres: (frames, 3). The ends are continued, not held, so that a steady walk is followed steadily."""
    radius = max(1, round(2 * _FOLLOW_SECONDS * clip.fps))
    window = np.hanning(2 * radius + 1)
    padded = np.pad(centres, ((radius, radius), (0, 0)), "reflect", reflect_type="odd")
    return np.stack([np.convolve(column, window / window.sum(), "valid") for column in padded.T], axis=1)
