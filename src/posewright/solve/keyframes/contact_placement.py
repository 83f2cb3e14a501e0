"""Where a key pose stands: which supports keep their places, and where the others go.

Lengths are metres for the standard body.
"""

import math
from dataclasses import replace

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.humanoid import INDEX, SIDES
from posewright.solve.body.joints import LIMB_CHANNELS, LIMBS, SOLVED, STIFFNESS, TOE_CHANNELS
from posewright.solve.body.kinematic_tree import HEADING, X, Y, Z
from posewright.solve.environment.props import FAR, FLOOR
from posewright.solve.keyframes.draft import ELBOWS, FEET, HANDS, TRUNK, UNMOVED, Key, KeyDraft
from posewright.solve.keyframes.supports import Support, rotation, size_of
from posewright.solve.plan import CLEARANCE, FORWARD

# How far the pose may want a support from its place before it is moved there, rather than the limb bent to hold it.
FOOT_TOLERANCE = 0.07
ONLY_FOOT_TOLERANCE = 0.55  # The one foot that the body travels over
LYING_FOOT_TOLERANCE = 0.33
BRACED_TOLERANCE = 0.8  # A locked foot or knee across from locked hands: the hips fold, as from a plank to a pike.
CROUCHING_KNEE = math.radians(75)  # Such a leg has stepped in, and has not only folded.
_TOLERANCES = {"hand": 0.35, "elbow": 0.2, "knee": 0.2, "pelvis": 0.3, "chest": math.inf, "head": math.inf}
WIDEST_PIVOT = math.radians(50)  # Two planted feet step round a turn that is wider.
SLIGHTEST_PIVOT = math.radians(10)
BEARING_REACH = 0.25  # From under the hip
NEAR_HOME = 0.12  # A part that lands this near to its first place lands on it.
TRAVEL_STIFFNESS = 60.0

_ANKLES = [INDEX["ankle_left"], INDEX["ankle_right"]]
FLAT = np.array([1.0, 0, 1])


def line_up(draft: KeyDraft) -> None:
    """Slide the pose along the floor, to where it travels or else onto the supports that it already has."""
    on_props = [each for each in draft.supports.values() if each.anchor is not FLOOR and each.style != "touch"]
    held_by_floor = any(each.rank == 2 and each.anchor is FLOOR for each in draft.supports.values())
    if not held_by_floor and any(each.rank == 2 or each.effector.kind == "pelvis" for each in on_props):
        return
    carried = [(support, way) for support, way in _ways_back(draft) if support.bears_weight]
    if draft.previous and _rocks_onto_or_off_shoulders(draft):
        chest = Support(draft.body.effectors["chest"], "roll", FLOOR, np.zeros(3))
        draft.shift(_rolled_way(draft, draft.previous.placed, chest) * FLAT)
    elif draft.request.travels and not draft.low:
        draft.shift((draft.request.pose[:3] - draft.pose[:3]) * FLAT - draft.forward * _feet_ahead(draft))
        draft.shift(_overstride(draft))
    elif carried:
        foremost = max(_precedence(support) for support, _ in carried)
        draft.shift(_shared_way(draft, [each for each in carried if _precedence(each[0]) == foremost]))
    elif draft.previous and (lingering := _lingering(draft, draft.previous)):
        draft.shift((draft.previous.placed[lingering, :3] - draft.placed[lingering, :3]).mean(0) * FLAT)
    elif draft.previous and draft.previous.low:
        draft.shift((draft.previous.pose[:3] - draft.pose[:3]) * FLAT)
    else:
        draft.shift((draft.request.pose[:3] - draft.pose[:3]) * FLAT - draft.forward * _feet_ahead(draft))


def keep_clear_of_props(draft: KeyDraft) -> None:
    """A trunk or a leg that would be in the wall moves the whole body forward. A start pose on the floor moves forward
    or back, as little as takes it out of every block."""
    starts_low, wall = draft.low and draft.bed is FLOOR and not draft.previous, draft.layout.anchors.get("wall")
    if not (wall or (starts_low and len(draft.layout.blocks))):
        return
    arms = np.isin(draft.body.probes["link"], [*LIMBS["arm_left"], *LIMBS["arm_right"]])
    z = draft.body.points(draft.placed)[~arms | starts_low, Z]
    behind = np.sort([[-FAR * wall.normal[Z], wall.point[Z]]] if wall else [[-FAR, -FAR]])
    blocked = draft.layout.blocks[:, [Z, 3 + Z]] if starts_low else behind
    blocked = blocked - (z.max() + CLEARANCE, z.min() - CLEARANCE)  # The shifts that are not allowed
    free = [by for by in (0.0, *blocked.ravel()) if not ((blocked[:, 0] < by) & (by < blocked[:, 1])).any()]
    draft.shift(FORWARD * min(free, key=abs))


def choose_places(draft: KeyDraft) -> None:
    ways = _ways_back(draft)
    feet = [(support, way) for support, way in ways if support.style == "sole"]
    for support, way in ways:
        if size_of(way) <= _tolerance(draft, support, way, feet) * draft.body.scale:
            _keep_place(draft, support, way)
    for support in draft.supports.values():
        if support.contact and support.contact.at and not support.stays:
            support.place, support.placed = _written_place(draft, support), True
        elif support.place is None and not support.slides:
            _choose_new_place(draft, support)
    stance = [each for each in draft.supports.values() if each.style == "sole" and each.place is not None]
    if len(stance) == 2 and not draft.low and any(each.placed and not each.using for each in stance):
        # The hips go between the feet. A leg that is too long would otherwise swing out, and not bend.
        draft.shift(np.mean([each.spot - each.position(draft.placed) for each in stance], axis=0) * FLAT)
        draft.stiffness[[X, Z]] = TRAVEL_STIFFNESS * (0.1 + 3 * draft.leftward[[X, Z]] ** 2)
    if draft.displaced:  # The stride is longer than it was written, so a heel may lift.
        draft.stiffness[TOE_CHANNELS] = STIFFNESS[TOE_CHANNELS]
    if draft.request.travels and not draft.low:
        draft.stiffness[[X, Z]] = TRAVEL_STIFFNESS


def correct_places(draft: KeyDraft) -> bool:
    """A part that has turned on its way to a written place is aimed at it again, and one whose lowest skin hangs
    over an edge is let down on to the prop. Returns whether there is any."""
    written = [each for each in draft.supports.values() if each.contact and each.contact.at and not each.stays]
    for support in written:
        support.place = _written_place(draft, support)
    for support in (each for each in draft.supports.values() if each.style == "roll" and each.anchor is not FLOOR):
        skin = draft.body.points(draft.placed)[np.isin(draft.body.probes["link"], support.effector.touching)]
        if support.bears_weight and CLEARANCE / 2 < (gap := draft.layout.gap_under(skin)) < 5 * CLEARANCE:
            lower = (np.subtract(each, (0, gap, 0)) for each in (support.anchor.point, support.anchor.low))
            support.anchor = replace(support.anchor, point=next(lower), low=next(lower))
            written.append(support)
    return bool(written)


def _written_place(draft: KeyDraft, support: Support) -> Floats:
    """Where its site goes, to put a flat foot's ankle on the place, or the point on which any other part rests."""
    assert support.contact and support.contact.at
    at = meant = support.position(draft.placed)
    if support.style == "roll":
        meant = draft.lowest(support.effector.name)
    elif support.style == "sole" and not support.using:
        meant = draft.placed[support.effector.link - 1, :3]
    return support.anchor.nearest(np.array(support.contact.at) * draft.request.scale + (at - meant) * FLAT)


def release_place(support: Support) -> None:
    support.stays, support.place, support.site = False, None, support.effector.site


def _rocks_onto_or_off_shoulders(draft: KeyDraft) -> bool:
    """Whether a lying body's weight leaves its pelvis or comes back to it, with no hands to place it."""
    changes = ("pelvis" in draft.supports) != (draft.before("pelvis") is not None)
    on_hands = draft.of_kind("hand", "elbow") or any(draft.before(name) for name in (*HANDS, *ELBOWS))
    return changes and draft.was_lying and (not on_hands or bool(draft.of_kind("chest")))


def _lingering(draft: KeyDraft, previous: Key) -> list[int]:
    """The links of old supports that are still near the floor, as the feet are when the knees take over."""
    floored = (each.effector for each in previous.supports.values() if each.anchor is FLOOR and each.bears_weight)
    return [effector.link for effector in floored if draft.height(effector.name) < 0.3]


def _precedence(support: Support) -> tuple[bool, int, bool]:
    """Of two equal supports, locked hands stay and the feet come to them; a reaching hand goes to the feet."""
    arm = support.effector.kind in ("hand", "elbow")
    return support.effector.kind in TRUNK, support.rank, arm == (support.rank == 2)


def _ways_back(draft: KeyDraft) -> list[tuple[Support, Floats]]:
    """Each support that the key before had too, with the way from where it is posed to where it was."""
    ways = []
    for name, support in draft.supports.items():
        earlier = draft.before(name)
        written = support.contact and support.contact.at
        was = earlier.contact.at if earlier and earlier.contact else None
        tapped = earlier is not None and was and earlier.using not in ("", support.using)  # A tap is no new stance.
        if support.slides or (written and written != was) or (tapped and not written):
            continue
        if draft.previous and earlier and earlier.place is not None and support.continues(earlier):
            if "roll" in (support.style, earlier.style):
                way = _rolled_way(draft, draft.previous.placed, support)
            elif support.style in ("touch", "grip"):
                way = np.zeros(3)
            else:
                way = earlier.place - support.position(draft.placed)
            ways.append((support, way - support.anchor.normal * way.dot(support.anchor.normal)))
    return ways


def _rolled_way(draft: KeyDraft, placed_before: Floats, support: Support) -> Floats:
    """A part that rolls moves along by its turn times its radius."""
    link, normal = support.effector.link, support.anchor.normal
    on_thighs = link == 0 and not draft.posture.lies  # Sitting, it is the thighs that lie on the surface.
    rolling = [INDEX["hip_left"], INDEX["hip_right"]] if on_thighs else [link]
    turns = np.array([rotation(draft.placed, each) @ rotation(placed_before, each).T for each in rolling])
    shares = 1 / (3.001 - turns.trace(axis1=1, axis2=2))  # A thigh that is lifted leaves the weight to the other.
    turn = np.average(turns, axis=0, weights=shares)
    before, now = (placed[rolling, :3].mean(0) for placed in (placed_before, draft.placed))
    sine = np.array([turn[2, 1] - turn[1, 2], turn[0, 2] - turn[2, 0], turn[1, 0] - turn[0, 1]]) / 2
    size = size_of(sine)
    x, y, z = sine * (math.atan2(size, (turn.trace() - 1) / 2) / max(size, 1e-9))
    radius = (before + now) @ normal / 2 - support.anchor.level
    rolled = radius * np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]]) @ normal
    return np.asarray(before + rolled - now)


def _shared_way(draft: KeyDraft, ways: list[tuple[Support, Floats]]) -> Floats:
    """Two feet that cannot both stay share the move if it is even and sideways. Otherwise the quieter one stays."""
    mean = np.asarray(sum(way for _, way in ways) / len(ways))
    if len(ways) != 2 or draft.low or draft.request.jumps or ways[0][0].style != "sole" or draft.previous is None:
        return mean
    if abs(draft.heading - draft.previous.heading) > WIDEST_PIVOT:  # It turns about its ankles.
        return np.asarray((draft.previous.placed[_ANKLES, :3] - draft.placed[_ANKLES, :3]).mean(0) * FLAT)
    spread = (ways[0][1] - ways[1][1]) / 2
    if any(support.rank == 2 and _was_placed(draft, support) for support, _ in ways):
        return mean
    if size_of(spread) < FOOT_TOLERANCE * draft.body.scale or _keeps_its_stance(draft, [each for each, _ in ways]):
        return mean
    unrest = []
    for support, _ in ways:
        leg = LIMB_CHANNELS[str(support.effector.limb)]
        earlier, first = draft.before(support.effector.name), _at_home(draft, support)
        astray = size_of(earlier.spot - first.spot) if earlier and first else 0
        unrest.append(np.abs(draft.request.pose[leg] - draft.previous.pose[leg]).sum() + 3 * astray)
    sideways = abs(spread @ draft.leftward) > abs(spread @ draft.forward)
    return mean if sideways and abs(unrest[0] - unrest[1]) < 0.15 else ways[int(np.argmin(unrest))][1]


def _keeps_its_stance(draft: KeyDraft, feet: list[Support]) -> bool:
    """Whether both feet are locked, and the step neither spreads the legs nor moves one without the other."""
    if (
        draft.request.travels
        or any(foot.rank < 2 for foot in feet)
        or not draft.previous
        or draft.previous.asked is None
    ):
        return False
    left, right = ((draft.request.pose - draft.previous.asked)[LIMB_CHANNELS[f"leg_{side}"]] for side in SIDES)
    return bool(max(abs(left[Z]), abs(right[Z]), abs(left[X] - right[X]), abs(left[3] - right[3])) < UNMOVED)


def _overstride(draft: KeyDraft) -> Floats:
    """A pose that strides further from its one support than it travels, as a lunge may, is not cut short."""
    pushing = [(each, way) for each, way in _ways_back(draft) if each.rank == 2]
    if len(pushing) != 1 or draft.previous is None:
        return np.zeros(3)
    journey = (draft.pose[:3] - draft.previous.pose[:3]) * FLAT
    length = size_of(journey)
    beyond = pushing[0][1] @ journey / max(length, 1e-9)
    far = min(beyond, length) > 0.15 * draft.body.scale and journey @ draft.forward > 0.7 * length
    return journey * (beyond / length) if far else np.zeros(3)


def _feet_ahead(draft: KeyDraft) -> float:
    """How far both feet are ahead of the pelvis: travel moves the place where a body stands, even as it squats."""
    feet = [support for support in draft.supports.values() if support.style == "sole"]
    if len(feet) < 2 or draft.low:
        return 0.0
    stance = draft.body.tree.stance
    standing = stance[INDEX["ankle_left"], Z] - stance[0, Z]
    ahead = sorted((draft.placed[each.effector.link - 1, :3] - draft.pose[:3]) @ draft.forward for each in feet)
    return float(min(max(0, ahead[0] - standing), ahead[1] - standing))


def _tolerance(draft: KeyDraft, support: Support, way: Floats, feet: list[tuple[Support, Floats]]) -> float:
    if support.style in ("palm", "fist") and not draft.moves(SOLVED):  # A hold keeps its hands where they are.
        return math.inf
    if support.effector.kind == "knee" and support.contact and support.contact.hold == "ground-lock":
        return BRACED_TOLERANCE
    if support.effector.kind != "foot":
        return _TOLERANCES[support.effector.kind] if support.rank == 2 or support.style == "roll" else 0.15
    if support.contact and (support.contact.at or (support.rank == 2 and _was_placed(draft, support))):
        return math.inf
    if draft.low or support.style != "sole":
        braced = support.rank == 2 and any(each.rank == 2 for each in draft.of_kind("hand", "elbow"))
        inward = way @ (draft.pose[:3] - support.position(draft.placed)) < 0  # The pose wants it nearer the hands.
        straight = draft.request.pose[LIMB_CHANNELS[str(support.effector.limb)][3]] < CROUCHING_KNEE
        return BRACED_TOLERANCE if braced and inward and straight else LYING_FOOT_TOLERANCE
    others = [each for each in feet if each[0] is not support]
    if support.rank == 2 and not any(each.rank == 2 for each in draft.supports.values() if each is not support):
        return ONLY_FOOT_TOLERANCE
    if support.rank == 2 and any(_was_placed(draft, each) for each, _ in others):
        return math.inf
    if others and draft.previous and abs(draft.heading - draft.previous.heading) > WIDEST_PIVOT:
        return -1.0
    if others and size_of(way + others[0][1]) < FOOT_TOLERANCE and _keeps_its_stance(draft, [support, others[0][0]]):
        return math.inf
    own = next(size_of(way) for each, way in feet if each is support)
    if draft.request.travels and others and size_of(others[0][1]) > own + 0.2 * draft.body.scale:
        return 0.25  # A stride or a lunge: one foot makes the journey.
    if draft.of_kind("knee", "pelvis"):
        return 0.15
    return FOOT_TOLERANCE


def _was_placed(draft: KeyDraft, support: Support) -> bool:
    """Whether a line put a foot where it is, and this step neither travels nor turns away from there."""
    earlier, turns = draft.before(support.effector.name), draft.previous and abs(draft.heading - draft.previous.heading)
    return bool(earlier and earlier.placed and not draft.request.travels and (turns or 0) <= WIDEST_PIVOT)


def _keep_place(draft: KeyDraft, support: Support, way: Floats) -> None:
    earlier = draft.before(support.effector.name)
    assert earlier
    support.stays, support.placed = True, earlier.placed
    rolls, first = "roll" in (support.style, earlier.style), _at_home(draft, support)
    support.place = support.position(draft.placed) + way if rolls else earlier.place
    if rolls and support.style == "sole":
        if (
            first
            and first.style == "sole"
            and size_of((first.spot - support.spot) * FLAT) < FOOT_TOLERANCE * draft.body.scale
        ):
            support.place = first.place
    elif support.style != "sole" or _slight_pivot(support.bearing, earlier.bearing):
        support.bearing = earlier.bearing


def _slight_pivot(bearing: Floats | None, other: Floats | None) -> bool:
    return bearing is not None and other is not None and float(bearing @ other) > math.cos(SLIGHTEST_PIVOT)


def _at_home(draft: KeyDraft, support: Support) -> Support | None:
    first = draft.home.supports.get(support.effector.name) if draft.home else None
    return first if support.continues(first) else None


def _within_a_stride(draft: KeyDraft, support: Support, at: Floats) -> Floats | None:
    """A foot that the body is about to travel onto lands near enough to bear it."""
    bearing_next = [contact.effector for contact in draft.request.coming if contact.hold != "reach"]
    ahead = draft.request.bound_for
    if ahead is None or support.style != "sole" or bearing_next != [support.effector.name]:
        return None
    x, _, z = draft.body.tree.stance[support.effector.link] - draft.body.tree.stance[0]
    cosine, sine = math.cos(ahead[HEADING]), math.sin(ahead[HEADING])
    under = np.array([ahead[X] + cosine * x + sine * z, 0, ahead[Z] + cosine * z - sine * x])
    if support.anchor is not FLOOR:
        return under
    off = (at - under) * FLAT
    return np.asarray(under + off / max(size_of(off) / (BEARING_REACH * draft.body.scale), 1))


def _clear_of_blocks(draft: KeyDraft, support: Support, at: Floats) -> Floats | None:
    """A foot whose place on the floor is under a low block goes on past it, or stops short. None if it is clear."""
    heel, toes = 0.9 * draft.body.foot_front, 0.45 * draft.body.foot_front
    for low, high in draft.layout.blocks.reshape(-1, 2, 3) if support.effector.kind == "foot" else ():
        ends = low[Z] - toes, high[Z] + heel + high[Y] / 4  # The calf passes over its edge.
        if (
            low[X] < at[X] < high[X]
            and low[Z] < at[Z] < ends[1]
            and draft.forward[Z] > 0.7
            and high[Y] < 0.4 * draft.body.scale
        ):
            return np.array([at[X], at[Y], min(ends, key=lambda z: abs(z - at[Z]))])
    return None


def _leave_room_beside(draft: KeyDraft, support: Support) -> None:
    """The first foot on to a prop goes far enough from its side for the other, if that follows."""
    others = [each for each in draft.request.coming if each.effector in {*FEET} - {support.effector.name}]
    if any(each.target == support.anchor.name for each in others):
        outward = draft.leftward[X] * (1 if support.effector.name.endswith("left") else -1)
        room = outward * (draft.body.tree.stance[_ANKLES[0], X] - draft.body.tree.stance[_ANKLES[1], X])
        low, high = support.anchor.low[X] + max(room, 0), support.anchor.high[X] + min(room, 0)
        support.spot[X] = min(max(support.spot[X], low), high)


def _choose_new_place(draft: KeyDraft, support: Support) -> None:
    """Anywhere on the floor, but for a part that lands near its first place: that saves it a move at the end."""
    at = support.position(draft.placed)
    first = _at_home(draft, support)
    if support.anchor is not FLOOR:
        place = _within_a_stride(draft, support, at)
        support.place = support.anchor.nearest(at if place is None else place)
        if support.style == "sole":  # With room for the heel
            support.place[Z] = max(support.place[Z], support.anchor.low[Z] + 0.6 * draft.body.foot_front)
            _leave_room_beside(draft, support)
        elif support.using == "heel":
            heel = draft.lowest(support.effector.name)
            support.place = support.anchor.nearest(heel) + (at - heel) * FLAT
        elif support.effector.kind == "foot":  # On its instep, with the shin clear of the edge
            support.place[Z] = max(support.place[Z], support.anchor.high[Z] - 0.5 * draft.body.foot_front)
    elif (place := _clear_of_blocks(draft, support, at)) is not None:
        support.place, draft.displaced = place, True
    elif support.effector.kind in TRUNK:
        home = first.spot if first and draft.before(support.effector.name) is None else at
        support.place = home if size_of((home - at) * FLAT) < NEAR_HOME * draft.body.scale else at
    elif (offset := draft.hand_offsets.get(support.effector.name)) is not None:
        support.place, support.loose = draft.placed[support.effector.root, :3] + offset, True
    elif support.style == "sole":
        if (place := _within_a_stride(draft, support, at)) is not None:
            support.place, support.loose, at = place, True, place
        near = (FOOT_TOLERANCE if support.continues(draft.before(support.effector.name)) else NEAR_HOME) * (
            1 + draft.low
        )
        near = 2 * NEAR_HOME if draft.of_kind("hand") and not draft.low else near
        near *= draft.request.bound_for is None or support.loose  # If the next step travels, it moves again anyway.
        if first and size_of((first.spot - at) * FLAT) < near * draft.body.scale:
            support.place, support.loose = first.place, False
            if _slight_pivot(support.bearing, first.bearing):
                support.bearing = first.bearing
