"""A scene made ready to play: its instances with their targets on the actor, its boxes and its cubes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from posewright.core import rotations, srgb
from posewright.core.errors import PosewrightError, naming
from posewright.core.humanoid import INDEX, SIDES
from posewright.core.props import Block, Prop
from posewright.scene.actor import Actor, Reel, Target
from posewright.scene.behaviors import Behavior, behavior_named
from posewright.scene.boxes import Box, Grid
from posewright.scene.documents import Cube, Primitive, Scene, Sequence, Transform
from posewright.scene.pivot import Approach, align
from posewright.solve.body.placing import place_of
from posewright.solve.environment import FLAT_FLOOR, Environment

PROBE_REACH, CUBE_REACH = 4.0, 10.0  # Legs: the furthest that the probe, and the look ahead for cubes, can go

Opener = Callable[[str], tuple[Primitive, Path]]  # From an instance's reference to its primitive and that one's folder


@dataclass(frozen=True, eq=False)
class Kit:
    """A primitive on the actor. All its instances share it."""

    primitive: Primitive
    folder: Path
    targets: Mapping[int, Target]  # By node
    reels: dict[str, Reel] = field(default_factory=dict)  # By the name that a behaviour gives


@dataclass(eq=False)
class Site:
    """One instance."""

    name: str
    kit: Kit
    behavior: type[Behavior]
    placement: Transform
    aligned: dict[int, Transform] = field(default_factory=dict)  # By pivot: where its last alignment left it

    def transforms(self) -> dict[int, Transform]:
        return self.kit.primitive.world_transforms(self.placement, self.aligned)

    def aligned_for(self, sequence: Sequence, approach: Approach) -> dict[int, Transform]:
        """What `aligned` becomes when a sequence starts."""
        primitive = self.kit.primitive
        if (key := sequence.pivot_node_id) is None or not (pivot := primitive.nodes[key].pivot):
            return self.aligned
        authored = primitive.world_transforms(self.placement)[key]
        return self.aligned | {key: align(pivot, authored, approach, self.aligned.get(key))}

    def entrance(self, actor: Actor, approach: Approach) -> tuple[complex, float] | None:
        """Of the first sequence's first target: where on the floor its feet would be, and how high its top."""
        primitive = self.kit.primitive
        if (sequence := next((each for each in primitive.sequences if each.node_ids), None)) is None:
            return None
        key = sequence.node_ids[0]
        world = primitive.world_transforms(self.placement, self.aligned_for(sequence, approach))[key]
        poses = actor.placed(self.kit.targets[key].poses[:1], world)
        ankles = actor.joints(poses[0])[[INDEX[f"ankle_{side}"] for side in SIDES]]
        return place_of(ankles.mean(axis=0)), actor.height_in(poses)


class Layout:
    def __init__(self, scene: Scene, actor: Actor, opener: Opener, behaviors: Mapping[str, type[Behavior]]) -> None:
        world, kits, boxes = scene.world_transforms(), {}, []
        self.start, self.sites = world[scene.character_start.id], []
        for instance in scene.smart_primitives:
            with naming(f'the instance "{instance.name}"'):
                if instance.reference not in kits:
                    kits[instance.reference] = kit_of(*opener(instance.reference), actor)
                kit = kits[instance.reference]
                if not instance.behavior:  # It is only scenery.
                    continue
                site = Site(instance.name, kit, behavior_named(instance.behavior, behaviors), world[instance.id])
                _equip(kit, site.behavior, actor)
            self.sites.append(site)
            for key, transform in site.transforms().items():
                if box := kit.primitive.nodes[key].interaction_box:
                    boxes.append((actor.box(transform, (box.width, box.depth, box.height)), site))
        self.boxes: Grid[Site] = Grid(boxes, PROBE_REACH * actor.leg)
        self.solids = [(actor.box(world[cube.id], _sizes(cube)), cube) for cube in scene.solid_cubes]
        self.cubes: Grid[Cube] = Grid(self.solids, CUBE_REACH * actor.leg)
        self.overhead: Grid[Cube] = Grid((each for each in self.solids if each[0].heights[0] > 0), actor.leg)
        self._scene = scene
        self._by_key = {cube.id: (box, cube, actor.turn_of(world[cube.id])) for box, cube in self.solids}
        self._scenery, self._arms_reach = lru_cache(64)(self._environment), actor.reach

    def named(self, box: Box) -> tuple[str, str]:
        """The name of a solid's cube, and that of the instance which it is nested in, if any."""
        cube = next(cube for solid, cube in self.solids if solid is box)
        instances = {each.id: each.name for each in self._scene.smart_primitives}
        return cube.name, next((instances[key] for key in self._scene.ancestors(cube.id) if key in instances), "")

    def props(self) -> tuple[Prop, ...]:
        """The cubes, to be drawn."""
        return tuple(_prop(*solid) for solid in self._by_key.values())

    def scenery_between(self, start: complex, end: complex) -> Environment:
        """The cubes that a body could touch, or reach with what it holds, on its way between two places."""
        middle, reach = (start + end) / 2, abs(end - start) / 2 + self._arms_reach
        near = tuple(cube.id for box, cube in self.cubes.near(middle) if box.way_out(middle)[0] < reach)
        return self._scenery(near) if near else FLAT_FLOOR

    def _environment(self, keys: tuple[int, ...]) -> Environment:
        return Environment([_prop(*self._by_key[key]) for key in keys], bounded=False)


def kit_of(primitive: Primitive, folder: Path, actor: Actor) -> Kit:
    """Only the targets that some sequence uses need a clip."""
    if primitive.rig != actor.rig:
        raise PosewrightError(f"its primitive is for the rig {primitive.rig}, and the scene's is {actor.rig}")
    targets = {}
    for key in dict.fromkeys(key for sequence in primitive.sequences for key in sequence.node_ids):
        node = primitive.nodes[key]
        assert node.target_pose
        with naming(f'the node "{node.name}"'):
            targets[key] = actor.target(node.target_pose, folder)
    return Kit(primitive, folder, targets)


def reel_of(kit: Kit, clip: str, actor: Actor) -> Reel:
    """clip: the name of a node with a Target Pose, for that one's clip; or any source, from the primitive's folder."""
    if clip not in kit.reels:
        own = (node.target_pose.clip for node in kit.primitive.nodes.values() if node.name == clip and node.target_pose)
        kit.reels[clip] = actor.reel(actor.footage(next(own, None) or clip, kit.folder))
    return kit.reels[clip]


def _equip(kit: Kit, behavior: type[Behavior], actor: Actor) -> None:
    """All that a behaviour needs is checked and solved now, so that no frame waits for it."""
    steps = {sequence.name: sequence.node_ids for sequence in kit.primitive.sequences}
    for name in (*behavior.sequences, *behavior.holds):
        if not steps.get(name):
            raise PosewrightError(f'{behavior.__name__} needs a sequence named "{name}", with at least one step')
    for clip in (*behavior.clips, *(kit.primitive.nodes[steps[name][-1]].name for name in behavior.holds)):
        reel_of(kit, clip, actor)


def _sizes(cube: Cube) -> tuple[float, float, float]:
    return cube.dimensions.width, cube.dimensions.depth, cube.dimensions.height


def _prop(box: Box, cube: Cube, turn: tuple[float, float, float, float]) -> Prop:
    centre = rotations.rotate(rotations.inverse(np.array(turn)), box.centre)
    low, high = (tuple((centre + way * box.half).tolist()) for way in (-1, 1))
    red, green, blue = srgb.to_linear(np.array(cube.color[:3])).tolist()
    return Prop(cube.name, (Block(low, high),), turn=turn, colour=(red, green, blue))
