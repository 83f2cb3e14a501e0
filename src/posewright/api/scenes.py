"""Play a scene: a frame at a time, or along a route."""

import json
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np

from posewright.api.motion import Motion, plan_for
from posewright.api.primitives import load_footage
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.clip import Clip, Marker
from posewright.core.dense_motion import DenseMotion, footfalls_of
from posewright.core.errors import PosewrightError, naming
from posewright.core.report import Report
from posewright.core.solution import Solution
from posewright.formats.atomic import write_atomically
from posewright.gates.subject import Subject
from posewright.motion.inbetween.network import BUILT_IN, read_weights
from posewright.outputs.encoders import Progress
from posewright.scene import documents
from posewright.scene.actor import Actor
from posewright.scene.behaviors import Behavior, behaviors_from, installed_names
from posewright.scene.documents import PRIMITIVE_SUFFIX, Mode, Primitive, Rig, Route, Scene
from posewright.scene.layout import Layout, Opener
from posewright.scene.locomotion.blending import DOCUMENTS, BlendSpace, blend_spaces
from posewright.scene.runtime.failures import blockage, warnings_of
from posewright.scene.runtime.interacting import Event
from posewright.scene.runtime.running import Frame, World
from posewright.scene.targets import RATE
from posewright.solve.posing import bone_tracks
from posewright.sources.characters import load_character
from posewright.sources.documents import document_file
from posewright.sources.inputs import files_of_document, files_of_runtime
from posewright.sources.names import Source
from posewright.sources.requests import Options, Request

File = str | os.PathLike[str]
Behaviors = Iterable[str | Path | type[Behavior]]
Tracks = tuple[Floats, Floats]  # Bones' offsets (poses, bones, 3) and rotations (poses, bones, 4)
Document = TypeVar("Document", Scene, Route)


@dataclass(frozen=True, eq=False)
class Overlays:
    """What the runtime is working from, to be drawn. It is in the character's space, Y up, like a frame's bones."""

    context: Tracks  # The last four poses
    targets: Tracks | None  # Those that an interaction is generating toward
    blend: Tracks | None  # Those that locomotion is
    probe: Floats  # (8, 3), the corners of the probe box


class Runtime:
    """A character in a scene, stepped thirty times a second. The scene is scaled to the character's legs.

    scene: a .scene.json file or `example:NAME`; or a scene's value, with the `folder` that its references start from.
    character: by default the scene's rig.
    behaviors: your own Behavior classes, or Python files that hold them.
    locomotion: a folder with your own versions of any of the four locomotion documents.
    weights: as for `inbetween`.
    """

    def __init__(
        self,
        scene: Source | Scene,
        character: Character | File | None = None,
        *,
        behaviors: Behaviors = (),
        auto_interact: bool = True,
        folder: File | None = None,
        locomotion: File | None = None,
        weights: File | None = None,
    ) -> None:
        document, home = _opened(scene, Scene)
        body = character if isinstance(character, Character) else load_character(character or document.rig)
        self.scene: Scene = document
        self.character: Character = body
        actor, known = actor_for(body, document.rig, weights), behaviors_from(behaviors)
        with naming(document.name if isinstance(scene, Scene) else scene):
            layout = Layout(document, actor, _opener(home if folder is None else Path(folder)), known)
        self._world = World(actor, layout, spaces_for(actor, locomotion), auto_interact)

    @property
    def scale(self) -> float:
        """The character's metres in one of the scene's."""
        return self._world.actor.scale

    @property
    def auto_interact(self) -> bool:
        return self._world.auto_interact

    @auto_interact.setter
    def auto_interact(self, on: bool) -> None:
        self._world.auto_interact = on

    def step(
        self,
        move: tuple[float, float] = (0.0, 0.0),
        run: bool = False,
        mode: Mode = "forward",
        interact: bool = False,
        speed: float | None = None,
    ) -> Frame:
        """The next frame.

        move: a direction on the scene's ground. One that is shorter than 1 is slower, as a stick's is.
        interact: whether the button is down. A press counts once, when there is something for it to do.
        speed: the scene's metres a second, in place of the mode's own.
        """
        return self._world.step(self._world.actor.on_the_floor(*move), run, mode, interact, speed)

    def overlays(self) -> Overlays:
        world = self._world
        aims = (world.interaction.target if world.interaction else None, world.blend)
        targets, blend = (None if poses is None else bone_tracks(self.character, poses, RATE) for poses in aims)
        return Overlays(
            bone_tracks(self.character, np.array(world.history), RATE), targets, blend, world.probe().corners
        )


class SceneRun(Motion):
    """A route through a scene, as a motion whose props are the cubes. `run_scene` makes one."""

    def __init__(self, subject: Subject, request: Request, events: Iterable[Event]) -> None:
        super().__init__(subject, request, subject.clip)
        self.events: tuple[Event, ...] = tuple(events)
        self.warnings: tuple[str, ...] = warnings_of(self.events, self.clip.seconds)  # What went wrong, in words

    @cached_property
    def measured(self) -> Report:
        """As any motion's, with a verdict on whether cubes blocked the character."""
        report = super().measured
        return replace(report, verdicts=(*report.verdicts, blockage(self.events, self.clip.seconds)))

    def save_events(self, path: File) -> None:
        """Write the events as a .json list."""
        plan_for([self]).claim(path, [".json"])
        rows = [{key: value for key, value in asdict(event).items() if value is not None} for event in self.events]
        text = json.dumps([row | {"at": round(row["at"], 4)} for row in rows], indent=2, ensure_ascii=False)
        write_atomically(Path(path), f"{text}\n".encode())


def run_scene(
    scene: Source | Scene,
    route: Source | Route,
    character: Character | File | None = None,
    *,
    behaviors: Behaviors = (),
    folder: File | None = None,
    locomotion: File | None = None,
    weights: File | None = None,
    progress: Progress | None = None,
) -> SceneRun:
    """Drive a character through a scene. route: a .route.json file or `example:NAME`. The rest is as for `Runtime`."""
    plan, behaviors = _opened(route, Route)[0], list(behaviors)
    runtime = Runtime(
        scene,
        character,
        behaviors=behaviors,
        auto_interact=plan.auto_interact,
        folder=folder,
        locomotion=locomotion,
        weights=weights,
    )
    world, count, frames, poses, before = runtime._world, round(plan.seconds * RATE) + 1, [], [], None
    for index in range(count):
        command = plan.command_at(index / RATE)
        # Each command that interacts is a press of its own, so the button comes up between two.
        lifted = before is not None and before is not command and before.interact
        frames.append(runtime.step(command.move, command.run, command.mode, command.interact and not lifted))
        poses.append(world.pose)
        before = command
        if progress and index % 100 == 0:
            progress(index, count)
    run = recorded(runtime.scene.name or "scene", world, frames, np.array(poses))
    run.inputs += files_of_document(scene, folder) + files_of_document(route)
    run.inputs += files_of_runtime(behaviors, locomotion, weights)
    return run


def recorded(name: str, world: World, frames: list[Frame], poses: Floats) -> SceneRun:
    """poses: (frames, CHANNELS), those that the frames showed."""
    body, events = world.actor.character, [event for frame in frames for event in frame.events]
    offsets, turns = np.array([frame.offsets for frame in frames]), np.array([frame.rotations for frame in frames])
    clip = Clip(name, body.skeleton, RATE, offsets, turns, _markers(events, frames[-1].seconds), world.layout.props())
    bearing, angles = np.array([frame.bearing for frame in frames]), poses[:, 3:].reshape(len(poses), -1, 3)
    dense = DenseMotion(name, RATE, angles, poses[:, :3] / world.actor.leg, footfalls_of(bearing))
    subject = Subject(body, dense, Solution(clip, angles, np.zeros(1, int), ()), generated=True)
    return SceneRun(subject, Request(name, Options()), events)


def behavior_names(behaviors: Behaviors = ()) -> list[str]:
    """Those that an instance can choose: built in, given, and installed."""
    return list(dict.fromkeys([*behaviors_from(behaviors), *installed_names()]))


def actor_for(character: Character, rig: Rig, weights: File | None = None) -> Actor:
    networks = read_weights(BUILT_IN if weights is None else Path(weights))
    return Actor(character, rig, load_character(rig), load_footage, networks)


def spaces_for(actor: Actor, folder: File | None = None) -> dict[Mode, BlendSpace]:
    if folder is not None and not Path(folder).is_dir():
        raise PosewrightError(f"{folder} is not a folder; name the one that holds your locomotion documents")
    own = {name: Path(folder or "") / f"{name}{PRIMITIVE_SUFFIX}" for name in DOCUMENTS}
    files = {
        name: path if folder and path.is_file() else document_file(f"example:{name}") for name, path in own.items()
    }
    return blend_spaces({name: (documents.read_primitive(path), path.parent) for name, path in files.items()}, actor)


def _opened(source: Source | Document, kind: type[Document]) -> tuple[Document, Path]:
    if isinstance(source, Scene | Route):
        return source, Path()
    path = document_file(source, kind)
    return documents.read_document(path, kind), path.parent


def _opener(folder: Path) -> Opener:
    def opened(reference: str) -> tuple[Primitive, Path]:
        path = document_file(reference, Primitive, folder)
        return documents.read_primitive(path), path.parent

    return opened


def _markers(events: list[Event], seconds: float) -> tuple[Marker, ...]:
    """One for each step of a sequence, which ends at its target."""
    markers, start = [], 0.0
    for event in events:
        if event.event == "target_reached":
            markers.append(Marker(f"{event.instance}: {event.name}", start, min(event.at, seconds)))
        start = event.at
    return tuple(markers)
