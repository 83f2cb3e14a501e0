"""Move a sketch from the level floor of its source on to the ground: footsteps, then swings, then the pelvis."""

from dataclasses import dataclass, replace

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Bools, Floats
from posewright.core.errors import PosewrightError
from posewright.core.euler import from_euler, from_vector, swing
from posewright.core.humanoid import INDEX, SIDES, euler_order
from posewright.core.signals import blur, distances, ease, runs
from posewright.solve.body.body_model import UP
from posewright.solve.body.kinematic_tree import X, Y, Z
from posewright.solve.body.skin import stance_pose
from posewright.solve.plan import ACROSS, FORWARD
from posewright.solve.stages import pelvis
from posewright.solve.stages.footsteps import HIGHEST_RISE, Footprint, plan_footsteps, too_high, whereabouts
from posewright.solve.stages.swing import carried, clear_swings, swing_phases
from posewright.solve.tracing.body_clearance import clear_carried_items, clear_trunk
from posewright.solve.tracing.legs import Knee, aim, clearance, swing_targets
from posewright.solve.tracing.sketch import Sketch
from posewright.solve.tracing.soles import Foot, Surface, from_ball, placed

# Assumptions.
STAIR = 0.1  # Legs. A step that rises this much more than its slope does is taken as on stairs.
PUSH_OFF = 0.55  # The share of a foot's pitch that is left on the way up stairs
TOES_FIRST = np.radians(20)  # The pitch at which a foot lands on the way down
TOES_FIRST_SECONDS = 0.25, 0.15  # In which it takes that pitch, and loses it
MOST_DORSIFLEXION = np.radians(25)  # Past this, or its source's, a bearing foot lifts its heel.
STRAIGHTEST_KNEE = np.radians(14)  # That the ground may ask for
LOWEST_SWING = 0.4  # Of its source's height
SWING_SLACK = 0.015  # Legs by which later stages may lower a swing
TRUNK_RADIUS = 0.1  # Legs
TRAVELS = 0.2  # Legs that the hips go, round a footfall, if they are not just swaying


@dataclass(frozen=True, eq=False)
class _Track:
    """What the ground does to one foot. Arrays have frames first, and are in world metres."""

    foot: Foot  # On the level floor...
    ankles: Floats  # (frames, 3) ...with its path there, swings included
    shifts: Floats  # (frames, 3)
    surface: Surface
    stairs: Floats  # 1 on the way up stairs, -1 on the way down, and 0 on level ground or a slope
    stretches: Floats  # Of the stride


def adapt_to_ground(sketch: Sketch, feet: list[Foot]) -> list[Foot]:
    """The feet's plans on the ground. The sketch's wanted poses become those that suit them."""
    if sketch.environment.is_bare:
        return feet
    if not any(foot.held.any() for foot in feet) or len(sketch.poses) < 3:
        raise PosewrightError("it has no footfalls to put on the ground; give a motion that steps on a level floor")
    level, tracks = sketch.poses.copy(), _tracks(sketch, feet)
    shift = pelvis.pelvis_shift(np.array([track.shifts for track in tracks]), sketch.fps)
    way, grade = pelvis.travel_of(level[:, :3] * (1, 0, 1) + shift, sketch.leg, sketch.fps)
    shift += pelvis.weight_shift(way, grade, sketch.leg)
    hips, _ = sketch.placed(*(f"hip_{side}" for side in SIDES))
    lengths = np.linalg.norm(hips - [track.ankles for track in tracks], axis=2)
    flexed = [_dorsiflexion(sketch, foot.side) for foot in feet]
    pitches = [_stair_pitch(track, way, sketch.fps) for track in tracks]
    if sketch.shown is None:
        _require_room(sketch, tracks, hips.mean(axis=0) + shift)
    slopes = np.cross(way, UP) * grade[:, None]
    for _ in range(2):  # The first round shows which heels must rise.
        sketch.poses[:] = level
        sketch.poses[:, :3] += shift
        _lean(sketch, pelvis.trunk_lean(way, grade))
        feet = _posed(sketch, tracks, pitches, lengths, slopes)
        for foot, pitch, own in zip(feet, pitches, flexed, strict=True):
            excess = np.maximum(_dorsiflexion(sketch, foot.side) - np.maximum(own, MOST_DORSIFLEXION), 0)
            pitch += blur(excess * foot.surface.rolls, 0.05 * sketch.fps)
    if sketch.is_gait:
        _calm_arms(sketch, np.mean([track.stretches for track in tracks], axis=0))
    clear_carried_items(sketch, slopes)
    sketch.wanted[:] = sketch.poses
    return feet


def _tracks(sketch: Sketch, feet: list[Foot]) -> list[_Track]:
    hips = sketch.placed(*(f"hip_{side}" for side in SIDES))[0].mean(axis=0)[:, ::2]
    falls = sorted(((k, *span) for k, foot in enumerate(feet) for span in runs(foot.held)), key=lambda f: f[1] + f[2])
    extents = [_sole_extent(sketch, foot.side) for foot in feet]
    prints = [_footprint(sketch, feet[k], extents[k], hips, first, last) for k, first, last in falls]
    prints = [_kept(sketch, each, *fall) for each, fall in zip(prints, falls, strict=True)]
    holds = plan_footsteps(sketch.environment, prints, sketch.leg, sketch.sole_roll, refuses=sketch.shown is None)

    places = np.array([np.insert(each.ball, Y, 0) + hold.shift for each, hold in zip(prints, holds, strict=True)])
    normals = np.array([hold.normal for hold in holds])
    unexplained = (np.diff(places, axis=0) * (normals[1:] + normals[:-1])).sum(axis=1) / (2 * STAIR * sketch.leg)
    stairs = np.clip(np.r_[unexplained[:1].sum(), unexplained], -1, 1)  # A lone footfall is on no stair.
    values = np.zeros((len(feet), len(hips), 12))
    for (k, first, last), hold, place, stair in zip(falls, holds, places, stairs, strict=True):
        values[k, first : last + 1] = np.r_[hold.shift, hold.normal, place, stair, hold.stretch, hold.rolls]
        if sketch.footholds is not None:
            sketch.footholds[first : last + 1, k] = place
    guides = [k if foot.held.any() else 1 - k for k, foot in enumerate(feet)]  # In a hop, one foot follows the other.
    return [_track(sketch, foot, values[k], feet[k].held) for foot, k in zip(feet, guides, strict=True)]


def _track(sketch: Sketch, foot: Foot, values: Floats, known: Bools) -> _Track:
    """values: (frames, 12), where they are `known`: a foothold's shift, normal, place, stairs, stretch and roll."""
    ankles = swing_targets(sketch, foot, sketch.placed(f"ankle_{foot.side}")[0][0])
    balls = (ankles - rotations.rotate(foot.turns, from_ball(sketch, foot.side)))[:, ::2]
    frames, held = np.arange(len(balls)), np.flatnonzero(known)
    gone = np.r_[0, np.linalg.norm(np.diff(balls, axis=0), axis=1).cumsum()] + 1e-3 * sketch.leg * frames / sketch.fps
    in_time = np.maximum.accumulate(known.cumsum() + ease(swing_phases(known)))
    shifts, normals, places, others = np.split(carried(values, known, in_time), 4, axis=1)
    stairs, stretches, rolls = others.T
    shifts[:, ::2] = carried(values[:, [X, Z]], known, gone)
    # A swing that the motion's start or end cuts short goes on as its neighbour did, over the ground that is there.
    for edge, cut in ((held[0], frames < held[0]), (held[-1], frames > held[-1])):
        if cut.any():
            shifts[cut, ::2] += (min(stretches[edge], 1) - 1) * (balls[cut] - balls[edge])
            under = np.insert(balls + shifts[:, ::2], Y, shifts[edge, Y] + sketch.leg, axis=1)
            rises = np.clip((sketch.environment.under(under)[0] - shifts[edge, Y]) / sketch.leg, -0.4, 0.4) * cut
            shifts[cut, Y] += (
                sketch.leg * (blur(rises, 0.1 * sketch.fps) * ease(abs(frames - edge) / (0.25 * sketch.fps)))[cut]
            )
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    surface = Surface(
        swing(np.broadcast_to(UP, normals.shape), normals), normals, (normals * places).sum(axis=1), shifts[:, Y], rolls
    )
    return _Track(foot, ankles, shifts, surface, stairs, stretches)


def _sole_extent(sketch: Sketch, side: str) -> Floats:
    body = sketch.body
    skin = sketch.skin(body.effectors[f"foot_{side}"], stance_pose(body.tree)[None])[0].T
    skin = skin - body.place(stance_pose(body.tree))[INDEX[f"ankle_{side}"], :3] + from_ball(sketch, side)
    return np.array([skin.min(axis=0), skin.max(axis=0)])[:, ::2]


def _footprint(sketch: Sketch, foot: Foot, extent: Floats, hips: Floats, first: int, last: int) -> Footprint:
    flattest = first + int(np.abs(foot.pitch[first : last + 1]).argmin())
    turn = foot.turns[flattest]
    ball = (foot.ankles[flattest] - rotations.rotate(turn, from_ball(sketch, foot.side)))[::2]
    forward = np.cross(rotations.rotate(turn, ACROSS), UP)[::2]
    over, way = hips[(first + last) // 2], hips[min(last + 2, len(hips) - 1)] - hips[max(first - 2, 0)]
    if first == 0 or last == len(hips) - 1:  # It is cut short, so its middle is not where the hips pass it.
        over = over + way * ((foot.ankles[flattest, ::2] - over) @ way) / (way @ way + (0.01 * sketch.leg) ** 2)
    forward, around = forward / (np.linalg.norm(forward) + 1e-9), round(sketch.fps / 2)
    way = hips[min(last + around, len(hips) - 1)] - hips[max(first - around, 0)]
    way = way / np.linalg.norm(way) if np.linalg.norm(way) > TRAVELS * sketch.leg else forward
    return Footprint(sketch.seconds_at(first), ball, forward, extent, over, way)


def _kept(sketch: Sketch, footprint: Footprint, side: int, first: int, last: int) -> Footprint:
    """A footfall that has been shown stays where it was."""
    if sketch.shown is None or sketch.footholds is None or first >= len(sketch.shown):
        return footprint
    places = sketch.footholds[first : min(last + 1, len(sketch.shown)), side]
    places = places[np.isfinite(places[:, Y])]
    return replace(footprint, place=places[-1] if len(places) else np.insert(footprint.ball, Y, 0))


def _stair_pitch(track: _Track, way: Floats, fps: float) -> Floats:
    """(frames,): the change of a foot's pitch. On stairs nobody lands on a heel, and going down the toes come first."""
    pitch, held, up, down = track.foot.pitch, track.foot.held, track.stairs.clip(0), (-track.stairs).clip(0)
    short = np.maximum(up + down, 1 - np.minimum(track.stretches, 1))
    change = -np.minimum(pitch, 0) * short - np.maximum(pitch, 0) * (1 - PUSH_OFF) * np.maximum(up, short / 2)
    since, until = distances(held & ~np.r_[True, held[:-1]])
    landing = 1 - ease(np.minimum(until / TOES_FIRST_SECONDS[0], since / TOES_FIRST_SECONDS[1]) / fps)
    ahead = (np.cross(rotations.rotate(track.foot.turns, ACROSS), UP) * way).sum(axis=1).clip(0)
    change += np.maximum(TOES_FIRST - np.maximum(pitch + change, 0), 0) * landing * down * ahead
    return np.asarray(change - (1 - track.surface.rolls) * (pitch + change))


def _posed(sketch: Sketch, tracks: list[_Track], pitches: list[Floats], lengths: Floats, slopes: Floats) -> list[Foot]:
    """Plan the feet, then fit the pelvis and the legs to them. lengths: (feet, frames), of the legs on the level."""
    feet, paths = zip(*(_stepped(sketch, *each) for each in zip(tracks, pitches, strict=True)), strict=True)
    knees = [Knee(sketch, foot.side) for foot in feet]
    own = np.array([knee.length_at(knee.angles)[0] for knee in knees])
    spare = np.maximum([knee.length_bent(STRAIGHTEST_KNEE) for knee in knees] - own, 0)
    legs = sketch.placed(*(f"hip_{side}" for side in SIDES))[0] - paths
    drop = pelvis.pelvis_drop(legs, lengths + spare, sketch.fps)
    sketch.poses[:, Y] -= drop
    clear_trunk(sketch, slopes)
    legs = sketch.placed(*(f"hip_{side}" for side in SIDES))[0] - paths
    changes = np.minimum(np.linalg.norm(legs, axis=2) - lengths, spare)
    for foot, path, knee, length, change in zip(feet, paths, knees, own, changes, strict=True):
        knee.angles[:] += blur(knee.angle_for(length + change) - knee.angle_for(length), sketch.fps / 40)
        aim(sketch, foot, path)
    return list(feet)


def _stepped(sketch: Sketch, track: _Track, pitch: Floats) -> tuple[Foot, Floats]:
    """A foot's plan on the ground, and its ankle's whole path (frames, 3)."""
    level, lever = track.foot, from_ball(sketch, track.foot.side)
    turns = rotations.multiply(track.surface.tilts, rotations.multiply(level.turns, rotations.about(ACROSS, pitch)))
    balls = track.ankles - rotations.rotate(level.turns, lever)
    balls[:, Y] *= np.where(level.held, 1, track.stretches.clip(LOWEST_SWING, 1))  # A shorter step is a lower one.
    near = balls + track.shifts + rotations.rotate(turns, lever)
    foot = placed(sketch, level.side, level.rise, turns, near, track.surface)
    effector, (ankles,) = sketch.body.effectors[f"foot_{foot.side}"], sketch.placed(f"ankle_{foot.side}")[0]
    skin = np.concatenate(
        [sketch.skin(effector, sketch.poses[span]) - ankles[span, :, None] for span in sketch.spans()]
    )
    path, room = swing_targets(sketch, foot, near), clearance(sketch, foot)
    path, gaps = clear_swings(sketch.environment, path, skin, foot.held, room, sketch.leg, sketch.fps)
    floors = path[:, Y] - foot.depth - np.minimum(gaps, room + SWING_SLACK * sketch.leg)
    return replace(foot, surface=replace(track.surface, floors=floors)), path


def _dorsiflexion(sketch: Sketch, side: str) -> Floats:
    """(frames,), radians."""
    toes = rotations.rotate(from_euler(sketch.angles(f"ankle_{side}"), euler_order(f"ankle_{side}")), FORWARD)
    return np.asarray(np.arctan2(toes[:, Y], toes[:, Z]))


def _lean(sketch: Sketch, lean: Floats) -> None:
    """Lean the trunk by world rotation vectors (frames, 3). The neck takes half back, and the arms still hang."""
    joints = {"neck": ("chest", -0.5), "spine": ("pelvis", 0.4)}
    for joint, (parent, share) in joints.items():
        own = rotations.rotate(rotations.inverse(sketch.placed(parent)[1][0]), share * lean)
        sketch.turn(joint, rotations.multiply(from_vector(own), from_euler(sketch.angles(joint), euler_order(joint))))
    sketch.turn("pelvis", rotations.multiply(from_vector(0.6 * lean), sketch.placed("pelvis")[1][0]))


def _calm_arms(sketch: Sketch, stretches: Floats) -> None:
    """Arms swing less over a shorter stride."""
    kept = blur(np.sqrt(np.clip(stretches, 0.3, 1)), 0.4 * sketch.fps)
    for side in SIDES:
        swings = sketch.angles(f"shoulder_{side}")[:, X]
        swings -= (1 - kept) * (swings - swings.mean())


def _require_room(sketch: Sketch, tracks: list[_Track], hips: Floats) -> None:
    """Refuse a wall or a hurdle that lies between footholds. hips: (frames, 3), about where they will pass."""
    leg, ground = sketch.leg, sketch.environment
    for track in tracks:
        path = track.ankles + track.shifts
        since, until = (np.nan_to_num(each, posinf=0).astype(int) for each in distances(track.foot.held))
        frames = np.arange(len(path))
        higher = np.maximum(track.shifts[frames - since, Y], track.shifts[frames + until, Y])
        rises = ground.under(np.insert(path[:, ::2], Y, higher + leg, axis=1))[0] - higher
        if rises.max() > HIGHEST_RISE * leg:
            frame = int((rises > HIGHEST_RISE * leg).argmax())
            raise too_high(rises[frame], whereabouts(sketch.seconds_at(frame), path[frame, ::2]), leg)
    trunk = hips[:, None] + np.outer([0.1, 0.3, 0.5], UP) * leg
    blocked = (ground.distances(trunk, TRUNK_RADIUS * leg) < TRUNK_RADIUS * leg).any(axis=1)
    if blocked.any():
        frame = int(blocked.argmax())
        where = whereabouts(sketch.seconds_at(frame), hips[frame, ::2])
        raise PosewrightError(f"the body runs into the terrain {where}; move what is in the way, or shorten the motion")
