"""Props sized and placed to suit a body, and the surfaces on them that a contact can name."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.humanoid import INDEX, SIDES
from posewright.core.props import STAIRS, Block, Point, Prop, PropSize, Rod
from posewright.solve.body.body_model import UP, BodyModel
from posewright.solve.body.kinematic_tree import X, Y, Z, channel
from posewright.solve.body.posing import share_with_clavicles
from posewright.solve.body.skin import stance_pose
from posewright.solve.environment.environment import Environment

FAR = 1e6
SEAT_HEIGHT = 0.44  # Metres: an assumption


@dataclass(frozen=True, eq=False)
class Anchor:
    """A flat patch, or a place on a rod. World metres."""

    name: str
    point: Floats  # (3,), where a body that is pinned to it goes
    normal: Floats  # (3,)
    low: Floats  # (3,), the corners of the patch, or the ends of the rod's axis
    high: Floats
    rod: Floats | None = None  # (3,), the rod's direction

    @cached_property
    def level(self) -> float:
        return float(self.point @ self.normal)

    def nearest(self, point: Floats) -> Floats:
        return np.minimum(np.maximum(point, self.low), self.high)


FLOOR = Anchor("floor", np.zeros(3), UP, np.array([-FAR, 0, -FAR]), np.array([FAR, 0, FAR]))


@dataclass(frozen=True, eq=False)
class PropLayout:
    props: tuple[Prop, ...]
    anchors: dict[str, Anchor]
    blocks: Floats  # (blocks, 6): low and high corners of solids that stand on the floor, too thick to pass through
    rods: tuple[Rod, ...]

    @cached_property
    def environment(self) -> Environment:
        return Environment([prop for prop in self.props if prop.kind != "mat"], bounded=False)

    def height_under(self, point: Floats) -> float:
        """Of the floor, or of the highest block that is under a point (3,)."""
        tops = self.blocks[self._around(point), 3 + Y]
        return float(tops[tops <= point[Y] + 0.1].max(initial=0.0))

    def gap_under(self, points: Floats) -> float:
        """The least by which any of some points (points, 3) is over a block or a ball."""
        low, high = self.blocks[:, None, :3], self.blocks[:, None, 3:]
        over = ((low < points) & (points < high))[..., ::2].all(axis=2) & (points[:, Y] > high[..., Y] - 0.1)
        balls = (rod for rod in self.rods if rod.start == rod.end)
        gaps = [(np.linalg.norm(points - ball.start, axis=1) - ball.radius).min() for ball in balls]
        return float(min([(points[:, Y] - high[..., Y])[over].min(initial=np.inf), *gaps]))

    def is_inside(self, point: Floats) -> bool:
        return bool((self.blocks[self._around(point), 3 + Y] > point[Y]).any())

    def _around(self, point: Floats) -> Bools:
        return np.asarray(((self.blocks[:, :3] < point) & (point < self.blocks[:, 3:]))[:, ::2].all(axis=1))


Layout = tuple[Prop, list[Anchor], list[Block]]


@lru_cache(maxsize=64)
def prop_layout(body: BodyModel, kinds: tuple[str, ...], scale: float, sizes: tuple[PropSize, ...] = ()) -> PropLayout:
    """scale: of the props, against those for the standard body."""
    usual = {kind: _LAYOUTS[kind](body, scale) for kind in kinds}
    layouts = [*(usual | {size.kind: _resized(usual[size.kind], size, scale) for size in sizes}).values()]
    props = tuple(prop for prop, _, _ in layouts)
    anchors = {anchor.name: anchor for _, own, _ in layouts for anchor in own}
    blocks = np.array([(*block.low, *block.high) for _, _, solids in layouts for block in solids], float).reshape(-1, 6)
    return PropLayout(props, anchors | {"floor": FLOOR}, blocks, tuple(rod for prop in props for rod in prop.rods))


def _resized(layout: Layout, size: PropSize, scale: float) -> Layout:
    """Stretched along each axis, and moved. One that is given no place keeps the side that faces the body."""
    prop, anchors, solids = layout
    ends = [(each.low, each.high) for each in prop.blocks] + [(each.start, each.end) for each in prop.rods]
    low, high = np.min(ends, axis=(0, 1)), np.max(ends, axis=(0, 1))
    spans = high - low
    spans[Y] = anchors[0].high[Y] if anchors and prop.kind != "door" else high[Y] * bool(anchors)
    wanted = size.width, size.height, size.depth
    stretch = np.array([new * scale / old if new and old else 1 for new, old in zip(wanted, spans, strict=True)])
    fixed = moved = np.clip(0, low, high) * (1, 0, 1)
    if size.place:
        fixed, moved = (low + high) / 2 * (1, 0, 1), np.array([size.place[0], 0, size.place[1]]) * scale
        if prop.kind in ("wall", "ball") and size.place[1] > 0:  # It is turned to face the body.
            stretch[Z], anchors = -stretch[Z], [replace(each, normal=each.normal * (1, 1, -1)) for each in anchors]

    def at(point: Point | Floats) -> Floats:
        return np.asarray((point - fixed) * stretch + moved)

    def block(each: Block) -> Block:
        low, high = np.sort([at(each.low), at(each.high)], axis=0).tolist()
        return Block(tuple(low), tuple(high))

    def rod(each: Rod) -> Rod:
        radius = each.radius * (stretch[Y] if each.start == each.end else 1)
        return Rod(tuple(at(each.start).tolist()), tuple(at(each.end).tolist()), radius)

    def anchor(each: Anchor) -> Anchor:
        low, high = np.sort([at(each.low), at(each.high)], axis=0)
        return replace(each, point=at(each.point), low=low, high=high)

    prop = replace(prop, blocks=tuple(map(block, prop.blocks)), rods=tuple(map(rod, prop.rods)))
    return prop, [*map(anchor, anchors)], [*map(block, solids)]


def _block(scale: float, x: tuple[float, float], y: tuple[float, float], z: tuple[float, float]) -> Block:
    return Block((scale * x[0], scale * y[0], scale * z[0]), (scale * x[1], scale * y[1], scale * z[1]))


def _top(name: str, block: Block, z: float, rim: float) -> Anchor:
    low, high = np.add(block.low, rim), np.subtract(block.high, rim)
    low[Y] = high[Y] = block.high[Y]
    return Anchor(name, np.array([0, low[Y], z]), UP, low, high)


def _rear(body: BodyModel, below: float = np.inf) -> float:
    """How far back the standing body comes, under some height."""
    points = body.points(body.place(stance_pose(body.tree)))
    return float(points[points[:, Y] - body.floor < below, Z].min())


def _seat_height(body: BodyModel, scale: float) -> float:
    """For the standard body. It is lower where it would press into the thighs, and lift the feet off the floor.

    It is higher for hips that cannot bend enough to reach it.
    """
    if scale != body.scale:
        return SEAT_HEIGHT
    pose, bends = stance_pose(body.tree), np.array([channel(f"hip_{side}", X) for side in SIDES])
    reach = np.inf if body.limits is None else -body.limits[0][bends].max()
    pose[bends] = -min(np.pi / 2, reach)
    pose[[channel(f"knee_{side}", X) for side in SIDES]] = -pose[bends]
    heights = body.points(body.place(pose))[:, Y]
    thighs = heights[np.isin(body.probes["link"], body.effectors["pelvis"].touching)]
    highest = np.inf if reach < np.radians(100) else SEAT_HEIGHT
    return float(np.clip((thighs.min(initial=np.inf) - heights.min()) / scale + 0.01, 0.7 * SEAT_HEIGHT, highest))


def _chair(body: BodyModel, scale: float) -> Layout:
    """The seat is just behind the calves."""
    top = _seat_height(body, scale)
    front = min(-0.15, _rear(body, top * scale) / scale - 0.03)
    back = min(front - 0.42, -0.44 + _rear(body) / scale - 0.04)
    hips = body.points(body.place(stance_pose(body.tree)))[
        np.isin(body.probes["link"], body.effectors["pelvis"].touching)
    ]
    half = max(
        0.23, min(2.2 * body.tree.stance[INDEX["hip_left"], X], hips[:, X].max(initial=0) + 0.04 * scale) / scale
    )
    seat = _block(scale, (-half, half), (top - 0.04, top), (back - 0.04, front))
    legs = [
        _block(scale, (x, x + 0.04), (0, rise), (z, z + 0.04))
        for x in (-half, half - 0.04)
        for z, rise in ((front - 0.04, top - 0.04), (back - 0.04, top + 0.24))
    ]
    rest = _block(scale, (-half, half), (top + 0.24, top + 0.44), (back - 0.04, back))
    solids = [
        _block(scale, (-half, half), (0, top), (back - 0.04, front)),
        _block(scale, (-half, half), (0, top + 0.44), (back - 0.3, back)),
    ]
    used = back + max(0.19, 0.04 - _rear(body) / scale)  # A deep back, or a pack, needs more room.
    return Prop("chair", (seat, rest, *legs)), [_top("seat", seat, used * scale, 0.03 * scale)], solids


def _wall(body: BodyModel, scale: float) -> Layout:
    face = min(-0.29 * scale, _rear(body) - 0.05 * scale)
    half, top = 0.9 * scale, max(2.3 * scale, 1.25 * body.height)
    wall = Block((-half, 0, face - 0.08 * scale), (half, top, face))
    corners = np.array([[-half, 0, face], [half, top, face]])
    anchor = Anchor("wall", np.array([0, 0.9 * scale, face]), np.array([0.0, 0, 1]), *corners)
    return Prop("wall", (wall,)), [anchor], [Block((-top, 0, face - top), (top, 2 * top, face))]


def _box(body: BodyModel, scale: float) -> Layout:
    near = body.foot_front / scale + 0.04
    box = _block(scale, (-0.28, 0.28), (0, 0.26), (near, near + 0.42))
    return Prop("box", (box,)), [_top("box", box, (near + 0.2) * scale, 0.05 * scale)], [box]


def _on_legs(kind: str, scale: float, half: float, top: float, z: tuple[float, float], used: float) -> Layout:
    """A board on four legs. Lengths are for the standard body. used: the Z of its anchor."""
    board = _block(scale, (-half, half), (top - 0.04, top), z)
    corners = [(x, at) for x in (-half, half - 0.04) for at in (z[0], z[1] - 0.04)]
    legs = [_block(scale, (x, x + 0.04), (0, top - 0.04), (at, at + 0.04)) for x, at in corners]
    solid = _block(scale, (-half, half), (0, top), z)
    return Prop(kind, (board, *legs)), [_top(kind, board, used * scale, 0.03 * scale)], [solid]


def _bench(body: BodyModel, scale: float) -> Layout:
    front = min(-0.15, _rear(body, SEAT_HEIGHT * scale) / scale - 0.03)
    return _on_legs("bench", scale, 0.55, _seat_height(body, scale), (front - 0.4, front), front - 0.2)


def _table(body: BodyModel, scale: float) -> Layout:
    near = body.foot_front / scale + 0.15
    return _on_legs("table", scale, 0.6, 0.76, (near, near + 0.7), near + 0.12)


def _mat(body: BodyModel, scale: float) -> Layout:
    """It is let into the floor, so that nothing stands any higher for it."""
    return Prop("mat", (_block(scale, (-0.36, 0.36), (-0.004, 0.001), (-0.98, 0.98)),)), [], []


def mat_under(layout: PropLayout, points: Floats) -> tuple[Prop, ...]:
    """The props, with a mat that has no place of its own moved under some points (points, 3)."""
    low, high = points.min(axis=0), points.max(axis=0)
    middle, props = (low + high) / 2 * (1, 0, 1), []
    for prop in layout.props:
        if prop.kind == "mat" and prop.blocks[0].low[::2] == tuple(-each for each in prop.blocks[0].high[::2]):
            corners = np.array([prop.blocks[0].low, prop.blocks[0].high])
            corners = corners[:, :: -1 if high[X] - low[X] > 1.5 * (high[Z] - low[Z]) else 1] + middle
            prop = replace(prop, blocks=(Block(*map(tuple, corners.tolist())),))
        props.append(prop)
    return tuple(props)


def _ball(body: BodyModel, scale: float) -> Layout:
    radius = 0.27 * scale
    centre, top = (0.0, radius, _rear(body, 2 * radius) - radius - 0.02 * scale), radius * np.array([0.4, 0, 0.05])
    out = np.array([0, np.cos(0.2), np.sin(0.2)])  # A body sits a little forward, where its thighs slope.
    point = np.array(centre) + out * 0.98 * radius  # It gives a little.
    return Prop("ball", rods=(Rod(centre, centre, radius),)), [Anchor("ball", point, out, point - top, point + top)], []


def _stairs(body: BodyModel, scale: float) -> Layout:
    near, rise, tread = body.foot_front / scale + 0.04, 0.17, 0.29
    edges = near + tread * np.arange(STAIRS + 1)
    steps = [_block(scale, (-0.45, 0.45), (0, rise * (at + 1)), (edges[at], edges[at + 1])) for at in range(STAIRS)]
    tops = [_top(f"stair_{at + 1}", step, (edges[at] + 0.19) * scale, 0.06 * scale) for at, step in enumerate(steps)]
    return (
        Prop("stairs", tuple(steps)),
        tops,
        [replace(step, high=(*step.high[:2], steps[-1].high[Z])) for step in steps],
    )


def _door(body: BodyModel, scale: float) -> Layout:
    """It is shut, and its lever is before the right hand."""
    near, height = body.foot_front / scale + 0.35, 1.02 * scale
    leaf = _block(scale, (-0.3, 0.55), (0, 2.05), (near, near + 0.04))
    jambs = [_block(scale, (x, x + 0.07), (0, 2.12), (near - 0.02, near + 0.06)) for x in (-0.37, 0.55)]
    lintel = _block(scale, (-0.3, 0.55), (2.05, 2.12), (near - 0.02, near + 0.06))
    root, end = np.array([-0.25, 0, near - 0.075]) * scale + UP * height, np.array([0.15 * scale, 0, 0])
    ends = (root, root + end), (root + np.array([0, 0, 0.075 * scale]), root)
    rods = tuple(Rod(tuple(a.tolist()), tuple(b.tolist()), 0.7 * body.rod_radius) for a, b in ends)
    handle = Anchor("handle", root + 0.55 * end, UP, root, root + end, rod=np.array([1.0, 0, 0]))
    solid = _block(scale, (-0.37, 0.62), (0, 2.12), (near, near + 1))
    return Prop("door", (leaf, *jambs, lintel), rods), [handle], [solid]


def _grips(name: str, left: Floats, along: Floats, half_length: float, shared: bool) -> list[Anchor]:
    anchors = []
    for side, point in (("left", left), ("right", left * [-1, 1, 1])):
        middle = point * [0, 1, 1] if shared else point
        ends = middle - half_length * along, middle + half_length * along
        anchors.append(Anchor(f"{name}_{side}", point, UP, *ends, rod=along))
    return anchors


def _post(x: float, top: float, z: float, radius: float) -> Rod:
    return Rod((x, 0, z), (x, top, z), 1.3 * radius)


def _bar(body: BodyModel, scale: float) -> Layout:
    """At the height that the body can just reach on tiptoe, so that it needs no leap and hangs clear of the floor."""
    pose = stance_pose(body.tree)
    pose[channel("shoulder_left", X)] = -np.pi
    share_with_clavicles(pose)
    wrist = body.place(pose)[INDEX["wrist_left"]]
    height = wrist[Y] - body.grips["hand_left"][Y] - body.floor + 0.4 * body.foot_front
    height = max(height, body.height + 0.06 * scale) * scale / body.scale
    grip = np.array([body.tree.stance[INDEX["shoulder_left"], X] * 1.2, height, 0.03 * scale])
    half, radius = max(0.6 * scale, 2.5 * grip[X]), body.rod_radius
    bar = Rod((-half, height, grip[Z]), (half, height, grip[Z]), radius)
    posts = [_post(x, height + 2 * radius, grip[Z], radius) for x in (-half, half)]
    return Prop("bar", rods=(bar, *posts)), _grips("bar", grip, np.array([1.0, 0, 0]), half, shared=True), []


def _dip_bars(body: BodyModel, scale: float) -> Layout:
    """Just outside the hanging arms, and high enough that a dip with bent knees clears the floor."""
    points = body.points(body.place(stance_pose(body.tree)))
    wrist = body.tree.stance[INDEX["wrist_left"]]
    height = (wrist[Y] + body.grips["hand_left"][Y] - body.floor) * scale / body.scale + 0.16 * scale
    beside = points[np.abs(points[:, Y] - body.floor - height) < 0.08 * scale, X]
    grip = np.array([beside.max(initial=wrist[X]) + body.rod_radius + 0.07 * scale, height, 0])
    half, rods = 0.45 * scale, []
    for x in (grip[X], -grip[X]):
        rods.append(Rod((x, height, -half), (x, height, half), body.rod_radius))
        rods += [_post(x, height + body.rod_radius, z, body.rod_radius) for z in (-half, half)]
    return Prop("dip-bars", rods=tuple(rods)), _grips("bars", grip, np.array([0.0, 0, 1]), half, shared=False), []


_LAYOUTS = {"chair": _chair, "wall": _wall, "box": _box, "bar": _bar, "dip-bars": _dip_bars}
_LAYOUTS |= {"bench": _bench, "table": _table, "mat": _mat, "ball": _ball, "stairs": _stairs, "door": _door}
