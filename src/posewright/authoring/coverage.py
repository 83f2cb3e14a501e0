"""Play a Smart Primitive from many approaches, and say which work and why the others fail."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from posewright.api.scenes import Behaviors, SceneRun, actor_for, recorded, spaces_for
from posewright.core.character import Character
from posewright.core.errors import PosewrightError
from posewright.gates.geometry.block_depth import block_depth_of
from posewright.gates.geometry.skin import Skin
from posewright.outputs.encoders import Progress
from posewright.scene.behaviors import Behavior, Interaction, behavior_for, behaviors_from
from posewright.scene.documents import Cube, Instance, Primitive, Scene, Transform
from posewright.scene.documents.scene import CharacterStart
from posewright.scene.layout import Layout
from posewright.scene.locomotion.step_clearance import is_a_wall
from posewright.scene.pivot import Approach, align
from posewright.scene.runtime.running import World
from posewright.scene.targets import RATE
from posewright.sources.characters import load_character

MISS_CM, PIN_CM, INSIDE_CM, SLIDE_CM_A_SECOND = 3.0, 1.0, 2.0, 2.0
ALLOWED_DIRECTIONS, OTHER_DIRECTIONS, OFFSETS = 12, 8, (0.0, -0.4, 0.4)
LONGEST = 25.0  # Seconds of one trial
_HOLD = 0.7  # Seconds in a loop, before Interact is pressed


@dataclass(frozen=True)
class Way:
    """One approach, in the primitive's own space."""

    degrees: float  # Of travel, anticlockwise from +X
    offset: float = 0.0  # Metres to the left of the line through the pivot
    run: bool = False


@dataclass(frozen=True, eq=False)
class Trial:
    way: Way
    allowed: bool  # Whether the pivot can turn to meet it, and no wall is in its way
    faults: tuple[str, ...]
    path: Sequence[tuple[float, float]]  # The root's x and y in each frame
    figures: dict[str, float]  # miss_cm, pin_cm, inside_cm and slide_cm_a_second
    aligned: dict[int, Transform]  # Each node's world transform, once the pivot has aligned
    motion: SceneRun | None = None

    @property
    def works(self) -> bool:
        return not self.faults


class Rehearsal:
    """One primitive alone at the origin.

    cubes: its obstacles, in its own space. behavior: a name; by default the one that suits its sequences' names.
    """

    def __init__(
        self,
        primitive: Primitive,
        folder: Path,
        character: Character | None = None,
        cubes: Sequence[Cube] = (),
        behavior: str | None = None,
        behaviors: Behaviors = (),
    ) -> None:
        self.primitive, self.cubes, self._folder = primitive, tuple(cubes), folder
        self._actor = actor_for(character or load_character(primitive.rig), primitive.rig)
        self._spaces, self._known, self._skin = (
            spaces_for(self._actor),
            behaviors_from(behaviors),
            Skin(self._actor.character),
        )
        self._depth = block_depth_of(self._actor.character)
        self._behavior = behavior or behavior_for(primitive)
        self._authored = primitive.world_transforms(Transform())
        keys = (each.pivot_node_id for each in primitive.sequences if each.pivot_node_id is not None)
        self._pivot = primitive.nodes[next(keys, primitive.root.id)]
        self._middle = complex(*self._authored[self._pivot.id].translation[:2])

    def ways(self) -> Iterator[Way]:
        """Directions spread over all that the pivot allows, at each offset; and a few that it does not, head on."""
        allowed = [degrees / 2 for degrees in range(720) if self.allows(degrees / 2)]
        ends = len(allowed) < 720  # A cone is tried right up to its edges.
        if ends and allowed:
            gap = next(
                k for k in range(len(allowed)) if (allowed[k] - allowed[k - 1]) % 360 != 0.5 or len(allowed) == 1
            )
            allowed = allowed[gap:] + allowed[:gap]
        picks = np.linspace(0, len(allowed) - ends, ALLOWED_DIRECTIONS, endpoint=ends).round().astype(int)
        others = [360 * k / OTHER_DIRECTIONS for k in range(OTHER_DIRECTIONS)]
        for run in (False, True):
            for degrees in dict.fromkeys(allowed[pick] for pick in picks if allowed):
                yield from (Way(degrees, offset, run) for offset in OFFSETS)
            yield from (Way(degrees, 0.0, run) for degrees in others if not self.allows(degrees))

    def allows(self, degrees: float) -> bool:
        """Without a pivot that turns, every direction is as good as another: the character walks to the first pose."""
        if (pivot := self._pivot.pivot) is None or pivot.rotation_axis == "none":
            return True
        way, authored = cmath.rect(1, math.radians(degrees)), self._authored[self._pivot.id]
        velocity = (way.real, way.imag, 0.0)
        x, y, _ = align(pivot, authored, Approach(authored.translation, velocity, authored.translation)).turn(
            pivot.motion_direction
        )
        return abs(cmath.phase(complex(x, y) / way)) < 0.003

    def trial(self, way: Way, sequence: str | None = None, keep_motion: bool = False) -> Trial:
        """sequence: play this one, whatever the behaviour would choose."""
        along = cmath.rect(1, math.radians(way.degrees))
        world = self._world(way, along, sequence)
        move, frames, poses, began, ended, held = (
            self._actor.on_the_floor(along.real, along.imag),
            [],
            [],
            None,
            None,
            0,
        )
        walled = any(is_a_wall(cube, self._actor.leg) for cube in world.cubes_before(world.layout.sites[0]))
        while world.seconds < LONGEST and (ended is None or world.seconds < ended + 0.5):
            held = (held + 1) * bool(world.interaction and world.interaction.target is None)
            frames.append(world.step(move, way.run, "forward", held == round(_HOLD * RATE), None))
            poses.append(world.pose)
            if world.interaction is not None:
                began, world.auto_interact = began or len(frames), False
                move = 0j if held else move
            elif began is not None:
                ended = ended or world.seconds
            elif ((complex(*frames[-1].position[:2]) - self._middle) / along).real > self._reach or (
                world.state == "idle" and len(frames) > 1
            ):
                break
        motion = recorded(self.primitive.name, world, frames, np.array(poses))
        stops = (f'the character is blocked by "{each.name}"' for each in motion.events if each.event == "blocked")
        cause = "a wall is in the way" if walled else next(stops, "the probe meets no interaction box")
        figures, faults = self._measured(motion, began) if began else ({}, [f"it never starts: {cause}"])
        faults += [f"it has not ended after {LONGEST:g} s"] * (began is not None and ended is None)
        path, aligned = [frame.position[:2] for frame in frames], world.layout.sites[0].transforms()
        return Trial(
            way,
            self.allows(way.degrees) and not walled,
            tuple(faults),
            path,
            figures,
            aligned,
            motion if keep_motion else None,
        )

    def fan(self, progress: Progress | None = None) -> list[Trial]:
        ways, trials = list(self.ways()), []
        for done, way in enumerate(ways):
            if progress:
                progress(done, len(ways))
            trials.append(self.trial(way))
        return trials

    def boxes(self) -> list[tuple[Transform, tuple[float, float, float]]]:
        """The interaction boxes: each one's place, and its sizes."""
        boxes = [(key, node.interaction_box) for key, node in self.primitive.nodes.items()]
        return [(self._authored[key], (box.width, box.depth, box.height)) for key, box in boxes if box]

    @property
    def _reach(self) -> float:
        """Metres from the pivot to the furthest corner of any interaction box."""
        corners = (
            abs(complex(*at.translation[:2]) - self._middle) + math.hypot(*sizes[:2]) / 2 for at, sizes in self.boxes()
        )
        return min(max(corners, default=1.0), 12.0)

    def _world(self, way: Way, along: complex, sequence: str | None) -> World:
        start = self._middle + along * complex(-self._reach - (4.2 if way.run else 1.6), way.offset)
        unturned = complex(*self._actor.in_the_scene(1)[:2])
        place = Transform(
            (start.real, start.imag, 0.0), Transform.about((0, 0, 1), cmath.phase(along / unturned)).rotation
        )
        cubes = tuple(replace(cube, id=key, parent_id=None) for key, cube in enumerate(self.cubes, 3))
        instance = Instance(2, self.primitive.name or "Primitive", reference="-", behavior=self._behavior)
        scene = Scene(
            rig=self.primitive.rig,
            character_start=CharacterStart(1, place),
            smart_primitives=(instance,),
            solid_cubes=cubes,
        )
        known = self._known if sequence is None else {self._behavior: _playing(sequence)}
        return World(
            self._actor, Layout(scene, self._actor, lambda _: (self.primitive, self._folder), known), self._spaces, True
        )

    def _measured(self, motion: SceneRun, began: int) -> tuple[dict[str, float], list[str]]:
        clip = replace(
            motion.clip, offsets=motion.clip.offsets[began - 1 :], rotations=motion.clip.rotations[began - 1 :]
        )
        reached, faults = [event for event in motion.events if event.event == "target_reached"], []
        inside = [float(self._depth.inside(prop, clip).max()) for prop in clip.props]
        figures = {
            "miss_cm": max((event.miss_cm or 0.0 for event in reached), default=0.0),
            "pin_cm": max((event.pin_cm or 0.0 for event in reached), default=0.0),
            "inside_cm": max(inside, default=0.0),
            "slide_cm_a_second": float(self._skin.support(clip).drags.sum(axis=0).max()) / max(clip.seconds, 1),
        }
        for event in reached:
            faults += [f'"{event.name}" is too hard to reach in its tokens: {event.impossible}'] * bool(
                event.impossible
            )
            faults += [f'"{event.name}" is missed by {event.miss_cm} cm'] * ((event.miss_cm or 0) > MISS_CM)
            faults += [f'a pin of "{event.name}" is missed by {event.pin_cm} cm'] * ((event.pin_cm or 0) > PIN_CM)
        for prop, depth in zip(clip.props, inside, strict=True):
            faults += [f'the body goes {depth:.1f} cm into "{prop.kind}"'] * (depth > INSIDE_CM)
        if figures["slide_cm_a_second"] > SLIDE_CM_A_SECOND:
            faults.append(f"the feet slide {figures['slide_cm_a_second']:.1f} cm a second")
        return figures, faults


def rehearsal_in(
    scene: Scene,
    instance: Instance,
    primitive: Primitive,
    folder: Path,
    character: Character | None = None,
    behaviors: Behaviors = (),
) -> Rehearsal:
    """A primitive as one instance of it plays: with that instance's behaviour, among the cubes nested in it."""
    if not instance.behavior:
        raise PosewrightError(f'nothing starts, for the instance "{instance.name}" has no behaviour; choose one for it')
    return Rehearsal(primitive, folder, character, cubes_of(scene, instance), instance.behavior, behaviors)


def cubes_of(scene: Scene, instance: Instance) -> list[Cube]:
    """The cubes that are nested in an instance, in its own space."""
    world = scene.world_transforms()
    nested = (cube for cube in scene.solid_cubes if instance.id in scene.ancestors(cube.id))
    return [replace(cube, transform=world[instance.id].inverse() @ world[cube.id]) for cube in nested]


def _playing(sequence: str) -> type[Behavior]:
    class Playing(Behavior):
        def on_enter(self, interaction: Interaction) -> None:
            interaction.play(sequence)

    return Playing
