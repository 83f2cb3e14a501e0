"""Which of a robot's links are its pelvis, chest, head and the parts of its limbs."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.errors import PosewrightError, unknown
from posewright.core.humanoid import SIDES
from posewright.core.robot import Mechanism
from posewright.core.vectors import unit
from posewright.rig.mapping.bone_map import BoneMap
from posewright.rig.mesh.orientation import AXES

LIMBS = {"pelvis": ("hip", "knee", "ankle"), "chest": ("shoulder", "elbow", "wrist")}  # By what they hang from
ABOVE = {"chest": "pelvis", "head": "chest"} | {
    f"{joint}_{side}": f"{limb[index - 1]}_{side}" if index else trunk
    for trunk, limb in LIMBS.items()
    for side in SIDES
    for index, joint in enumerate(limb)
}
_FEWEST_HINGES = 2  # Of a limb
# Assumptions, as shares of a limb's length: where its knee or elbow is, and the least lever that it has to either end.
_MIDDLE, _LEVER = 0.45, 0.1
_UPS = "+Z", "+Y", "+X", "-X", "-Y", "-Z"
_WAY_OUT = 'name its links with --map, as "posewright probe --toml" prints them for a robot that is understood'


@dataclass(frozen=True)
class Layout:
    """A joint's link is the one after its last hinge. It is that of the joint above if it has no hinge."""

    links: dict[str, int]  # By the pelvis, and the joints of `ABOVE`
    frame: Floats  # (3, 3): its left, its up and its front, in the file's world


class Tree:
    """A mechanism's links, which may be walked from any of them."""

    def __init__(self, mechanism: Mechanism) -> None:
        self.mechanism, self._chains = mechanism, list[list[int]]()
        for link, parent in enumerate(mechanism.parents.tolist()):
            self._chains.append([*(self._chains[parent] if parent >= 0 else []), link])
        self.points = [  # Each link's hinge, and its shapes' corners
            np.concatenate([[anchor], *(p for at, p in (*mechanism.colliders, *mechanism.covers) if at == link)])
            for link, anchor in enumerate(mechanism.anchors)
        ]

    def path(self, start: int, end: int) -> list[int]:
        """The links from one to another, with both."""
        one, other = self._chains[start], self._chains[end]
        shared = len(set(one) & set(other))
        return one[: shared - 1 : -1] + other[shared - 1 :]

    def hinges(self, start: int, end: int) -> list[int]:
        """Those on the way, each as the link that it turns in the file."""
        path = self.path(start, end)
        return list(map(max, path, path[1:]))

    def fork(self, start: int, one: int, other: int) -> int:
        """The last link that the ways to two others share."""
        return [a for a, b in zip(self.path(start, one), self.path(start, other), strict=False) if a == b][-1]

    def beyond(self, start: int, link: int) -> list[int]:
        """A link, and all that are reached through it."""
        return [each for each in range(len(self.points)) if link in self.path(start, each)]


def layout_of(tree: Tree, bone_map: BoneMap) -> Layout:
    """Unless the map says which way is up, that is the first of `_UPS` along which the robot stands."""
    for up in () if bone_map.up else _UPS:
        with suppress(PosewrightError):
            if _stands(tree, layout := _layout(tree, bone_map, AXES[up])):
                return layout
    return _layout(tree, bone_map, AXES[bone_map.up or _UPS[0]])


def _stands(tree: Tree, layout: Layout) -> bool:
    """Whether its legs hang down, and its arms from higher up."""
    up, links = layout.frame[1], layout.links
    for side in SIDES:
        hip, shoulder = (
            tree.mechanism.anchors[tree.hinges(links["pelvis"], links[f"{joint}_{side}"])[-1]]
            for joint in ("hip", "shoulder")
        )
        leg = unit(hip - tree.points[links[f"ankle_{side}"]].mean(axis=0))
        if min(leg @ up, unit(shoulder - hip) @ up) < np.sqrt(0.5):
            return False
    return True


def _layout(tree: Tree, bone_map: BoneMap, up: Floats) -> Layout:
    stated = _stated(tree.mechanism, bone_map.bones)
    feet = _feet(tree, up, stated)
    pelvis = stated.get("pelvis", tree.fork(0, *feet))
    feet = [_without_toes(tree, pelvis, foot, up) for foot in feet]
    apart = tree.points[feet[0]].mean(axis=0) - tree.points[feet[1]].mean(axis=0)
    front = AXES[bone_map.facing] if bone_map.facing else _front(tree, pelvis, feet, np.cross(apart, up))
    if abs(front @ up) > 0.5:
        raise PosewrightError("in the bone map, it cannot face along its up axis")
    left = np.cross(up, front)
    feet = feet if apart @ left > 0 else feet[::-1]
    in_legs = {each for foot in feet for link in tree.path(pelvis, foot)[1:2] for each in tree.beyond(pelvis, link)}
    upper = [link for link in range(len(tree.points)) if link not in in_legs and link != pelvis]
    hands = [_hand(tree, pelvis, upper, way * left, stated, side) for way, side in zip((1, -1), SIDES, strict=True)]
    links = {"pelvis": pelvis, "chest": stated.get("chest", tree.fork(pelvis, *hands))}
    for side, foot, hand in zip(SIDES, feet, hands, strict=True):
        links |= _limb(tree, links["pelvis"], foot, [f"{joint}_{side}" for joint in LIMBS["pelvis"]], stated)
        links |= _limb(tree, links["chest"], hand, [f"{joint}_{side}" for joint in LIMBS["chest"]], stated)
    links["head"] = _head(tree, links, upper, up)
    for joint, above in ABOVE.items():
        links[joint] = links[above] if bone_map.bones.get(joint) == "" else stated.get(joint, links[joint])
    _require_order(tree, links)
    return Layout(links, np.array([left, up, front]))


def _stated(mechanism: Mechanism, names: Mapping[str, str]) -> dict[str, int]:
    """A link is named by any of its bodies, or by its hinge."""
    known = {name: hinge + 1 for hinge, name in enumerate(mechanism.hinges)}
    known |= dict(zip(mechanism.bodies.names, mechanism.bodies.bones.tolist(), strict=True))
    for joint, name in names.items():
        if joint not in ("pelvis", *ABOVE):
            raise PosewrightError(f"in the bone map, {unknown(joint, ['pelvis', *ABOVE], 'joint of a robot')}")
        if name and name not in known:
            raise PosewrightError(f"in the bone map, for {joint}: {unknown(name, known, 'link')}")
    return {joint: known[name] for joint, name in names.items() if name}


def _feet(tree: Tree, up: Floats, stated: Mapping[str, int]) -> list[int]:
    """The lowest link, and the lowest that is on another limb."""
    named = [stated[f"ankle_{side}"] for side in SIDES if f"ankle_{side}" in stated]
    ends = sorted(set(range(len(tree.points))) - set(tree.mechanism.parents.tolist()))
    lowest, *others = [*named, *sorted(ends, key=lambda link: (tree.points[link] @ up).min())]
    for other in others:
        fork = tree.fork(0, lowest, other)
        if min(len(tree.hinges(fork, end)) for end in (lowest, other)) > _FEWEST_HINGES:
            return [lowest, other]
    raise PosewrightError("it does not have two legs of three hinges or more; name a humanoid's model")


def _without_toes(tree: Tree, pelvis: int, foot: int, up: Floats) -> int:
    """A toe's hinge lies further along the floor from the hinge before it than that one is above the sole."""
    path, anchors, sole = tree.path(pelvis, foot), tree.mechanism.anchors, (tree.points[foot] @ up).min()
    for above, link in zip(path[-3:], path[-2:], strict=False):
        along = np.linalg.norm(np.cross(anchors[link] - anchors[above], up))
        if along > anchors[above] @ up - sole and (tree.points[above] @ up).min() - sole < along / 4:
            return above
    return foot


def _front(tree: Tree, pelvis: int, feet: list[int], either: Floats) -> Floats:
    """Where the feet plainly reach further; or else where the knees plainly go; or else +X, as is usual."""
    front = max(AXES.values(), key=lambda axis: abs(axis @ either) + 1e-9 * axis.sum())
    reach = np.concatenate([(tree.points[foot] - tree.mechanism.anchors[foot]) @ front for foot in feet])
    if max(reach.max(), -reach.min()) > 1.3 * min(reach.max(), -reach.min()):
        return np.asarray(front * np.sign(reach.max() + reach.min()))
    mechanism, joints = tree.mechanism, [f"{joint}_left" for joint in LIMBS["pelvis"]]
    knee = tree.hinges(pelvis, _limb(tree, pelvis, feet[0], joints, {})[joints[1]])[-1]
    shin = tree.points[feet[0]].mean(axis=0) - mechanism.anchors[knee]
    folded = mechanism.limits[knee - 1].mean() * np.cross(mechanism.axes[knee - 1], unit(shin))
    return np.asarray(-front if folded @ front > 0.5 else front)


def _hand(tree: Tree, pelvis: int, upper: list[int], outward: Floats, stated: Mapping[str, int], side: str) -> int:
    """The end of the longest chain on one side of the body, short of where it branches into fingers."""
    if f"wrist_{side}" in stated:
        return stated[f"wrist_{side}"]
    anchors, through = tree.mechanism.anchors, stated.get(f"elbow_{side}", stated.get(f"shoulder_{side}", pelvis))
    middle = anchors[[hinge for link in upper for hinge in tree.hinges(pelvis, link)[-1:]] or [0]].mean(axis=0)
    aside = {
        link: float(np.sum((anchors[tree.hinges(pelvis, link)] - middle) @ outward))
        for link in upper
        if through in tree.path(pelvis, link)
    }
    if not aside or max(aside.values()) <= 0:
        raise PosewrightError(f"no {side} arm was found; {_WAY_OUT}")
    path = tree.path(pelvis, max(aside, key=aside.__getitem__))
    for link, after in pairwise(path):
        rest = set(tree.beyond(pelvis, link)) - set(tree.beyond(pelvis, after)) - {link}
        on_one_side = all(aside.get(each, 0) > 0 for each in rest)
        if rest and on_one_side and link != pelvis and len(tree.hinges(pelvis, link)) > _FEWEST_HINGES:
            return link
    return path[-1]


def _limb(tree: Tree, trunk: int, end: int, joints: list[str], stated: Mapping[str, int]) -> dict[str, int]:
    """The hinge that best folds it in two is its knee or elbow. Those before and after make the other two joints."""
    end = stated.get(joints[2], end)
    path, hinges, mechanism = tree.path(trunk, end), tree.hinges(trunk, end), tree.mechanism
    if len(hinges) < _FEWEST_HINGES:
        raise PosewrightError(f"no limb of two hinges or more was found for {joints[0]}; {_WAY_OUT}")
    anchors, axes = mechanism.anchors[hinges], mechanism.axes[np.array(hinges) - 1]
    tip = tip_of(np.concatenate([tree.points[link] for link in tree.beyond(trunk, end)]), anchors[-1])
    along = np.linalg.norm(np.diff([*anchors, tip], axis=0), axis=1).cumsum()
    levers = np.linalg.norm(np.cross(axes, [anchors - anchors[0], anchors - tip]), axis=2).min(axis=0)
    costs = np.abs(np.r_[0, along[:-1]] / along[-1] - _MIDDLE) + (levers < _LEVER * along[-1])
    middle = stated.get(joints[1], path[2 + int(costs[1:].argmin())])
    if joints[2] not in stated:  # Three hinges give any rotation, so a further one is a gripper's or a toe's.
        end = tree.path(middle, end)[: 1 + 3][-1]
    return dict(zip(joints, (tree.path(trunk, middle)[-2:][0], middle, end), strict=True))


def tip_of(points: Floats, anchor: Floats) -> Floats:
    """The far end of a limb's last piece, along its middle."""
    direction = unit((points.min(axis=0) + points.max(axis=0)) / 2 - anchor)
    return np.asarray(anchor + direction * ((points - anchor) @ direction).max())


def _head(tree: Tree, links: dict[str, int], upper: list[int], up: Floats) -> int:
    """The highest link that hangs from the chest, above the shoulders, and is in no arm."""
    pelvis, chest = links["pelvis"], links["chest"]
    tops = [tree.path(chest, links[f"wrist_{side}"])[1] for side in SIDES]
    others = [link for link in upper if chest in tree.path(pelvis, link)[:-1] and tree.path(chest, link)[1] not in tops]
    highest = max(others, key=lambda link: (round((tree.points[link] @ up).max(), 2), link), default=chest)
    return highest if (tree.points[highest] @ up).max() > tree.mechanism.anchors[tops[0]] @ up else chest


def _require_order(tree: Tree, links: dict[str, int]) -> None:
    taken: dict[int, str] = {}
    for joint, above in ABOVE.items():
        hinges = tree.hinges(links[above], links[joint])
        if links[above] not in tree.path(links["pelvis"], links[joint]):
            raise PosewrightError(f"the link of {joint} does not hang from that of {above}; {_WAY_OUT}")
        if not hinges and joint.startswith(("hip", "knee", "shoulder", "elbow")):
            raise PosewrightError(f"{joint} has no hinge between its link and that of {above}; {_WAY_OUT}")
        for hinge in hinges:
            if taken.setdefault(hinge, joint) != joint:
                name = tree.mechanism.hinges[hinge - 1]
                raise PosewrightError(f'"{name}" would turn both {taken[hinge]} and {joint}; {_WAY_OUT}')
            if hinge - 1 in tree.mechanism.coupled:
                name = tree.mechanism.hinges[hinge - 1]
                raise PosewrightError(f'"{name}" is tied by an equality constraint; use a model whose limbs are serial')
