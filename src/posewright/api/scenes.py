"""Play a scene: a frame at a time, or along a route."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar, Unpack

import numpy as np

from posewright.api.engine_clips import bearing_of, poses_of
from posewright.api.motion import Motion, animate, performed, plan_for
from posewright.api.primitives import load_footage
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.clip import Clip, Marker
from posewright.core.dense_motion import DenseMotion, footfalls_of
from posewright.core.errors import PosewrightError, naming
from posewright.core.limits import MAX_FRAMES, MAX_WORLD_METRES
from posewright.core.look import LookOptions
from posewright.core.report import Report
from posewright.core.solution import Solution
from posewright.formats.atomic import write_atomically
from posewright.gates.subject import Subject
from posewright.motion.inbetween.network import BUILT_IN, read_weights
from posewright.outputs.encoders import Progress
from posewright.scene import documents
from posewright.scene.actor import Actor, Reel
from posewright.scene.behaviors import Behavior, behaviors_from, installed_names
from posewright.scene.documents import PRIMITIVE_SUFFIX, Mode, Primitive, Rig, Route, Scene, Vector
from posewright.scene.layout import Layout, Opener
from posewright.scene.locomotion.blending import DOCUMENTS, BlendSpace, blend_spaces
from posewright.scene.locomotion.pathfinding import Spot
from posewright.scene.runtime.errands import Act, Journey
from posewright.scene.runtime.failures import blockage, warnings_of
from posewright.scene.runtime.interacting import Event
from posewright.scene.runtime.running import Frame, World
from posewright.scene.targets import POSES, RATE
from posewright.solve.posing import bone_tracks
from posewright.sources.characters import load_character
from posewright.sources.documents import document_file
from posewright.sources.inputs import files_of_document, files_of_runtime
from posewright.sources.names import Source
from posewright.sources.requests import Options, Request, require_one_way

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

    Args:
        scene: A .scene.json file, `example:NAME`, or a scene that was already read.
        character: The body to move, which defaults to the scene's rig.
        behaviors: Your own `Behavior` classes, or Python files that hold them.
        auto_interact: Whether an interaction starts without a press.
        folder: The folder that the references of an already read scene start from.
        locomotion: A folder with your own versions of any of the four locomotion documents.
        weights: As for `inbetween`.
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
        (document, home), behaviors = _opened(scene, Scene), list(behaviors)
        body = character if isinstance(character, Character) else load_character(character or document.rig)
        self.scene: Scene = document
        self.character: Character = body
        actor, known = actor_for(body, document.rig, weights), behaviors_from(behaviors)
        with naming(document.name if isinstance(scene, Scene) else scene):
            layout = Layout(document, actor, _opener(home if folder is None else Path(folder)), known)
        self._world = World(actor, layout, spaces_for(actor, locomotion), auto_interact)
        self._recorders: list[Recorder] = []
        self._inputs = (*files_of_document(scene, folder), *files_of_runtime(behaviors, locomotion, weights))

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
        """Advance by a thirtieth of a second, and return that frame.

        Args:
            move: A direction on the scene's ground. A length under 1 is slower, as with a gamepad's stick.
            run: Whether to run.
            mode: `forward`, `strafing`, `crouching`, or a style such as `zombie`.
            interact: Whether the button is down. A press counts once, when there is something for it to do.
            speed: The scene's metres a second, instead of the mode's own speed.
        """
        frame = self._world.step(self._world.actor.on_the_floor(*move), run, mode, interact, speed)
        self._recorders = [each for each in self._recorders if each.recording]
        for recorder in self._recorders:
            recorder.add(frame, self._world.pose)
        return frame

    @property
    def busy(self) -> bool:
        """Whether anything that `go_to` or `play` asked for is still to be done."""
        return bool(self._world.errands)

    def go_to(self, point: Sequence[float], *, run: bool = False, speed: float | None = None) -> list[Vector]:
        """Queue a walk to a point, round cubes and over steps and ramps, and return the corners of the path.

        It raises if there is no path. A step with a `move` cancels the queue. The walk ends with an `arrived` event,
        or with `gave_up` once cubes have stopped the character four times.

        Args:
            point: x and y in the scene. With z, it is on the surface nearest to that height.
            run: Whether to run where the path is straight.
            speed: As for `step`.
        """
        world, actor = self._world, self._world.actor
        if len(point) not in (2, 3) or not all(abs(each) <= MAX_WORLD_METRES for each in point):
            raise PosewrightError(f"a point is two or three numbers, each within {MAX_WORLD_METRES:,.0f} m of zero")
        if speed is not None and not 0 < speed < np.inf:
            raise PosewrightError(f"the speed must be above 0, not {speed:g}")
        end = Spot(actor.scale * actor.on_the_floor(*point[:2]), actor.raised(point[2]) if len(point) > 2 else None)
        start = next((each.end for each in reversed(world.errands) if isinstance(each, Journey)), world.spot)
        if (way := world.way(start, end, "forward")) is None:
            why = "it is in a cube, or no gap is wide enough, or no step low enough"
            raise PosewrightError(f"there is no way to ({', '.join(f'{each:g}' for each in point)}): {why}")
        world.errands.append(Journey(way, actor.leg, run, speed))
        return [actor.in_the_scene(spot.place, spot.height or 0.0) for spot in way]

    def play(self, source: Source | Motion, *, loop: bool = False) -> None:
        """Queue a source to play where the character then stands, with generated motion into it and out of it.

        Args:
            source: Any source, which is solved now. To play one often, give a `Motion` that was solved on this
                character at 30 frames a second.
            loop: Repeat it until a step has a `move`, or more is queued. Otherwise a `move` waits for its end.
        """
        motion = (
            source if isinstance(source, Motion) else animate(source, self.character, once=not loop, kinematic=True)
        )
        if motion.character.skeleton.names != self.character.skeleton.names or motion.clip.fps != RATE:
            raise PosewrightError(f"{motion.clip.name} must be animated on this runtime's character, at {RATE:g} fps")
        if motion.subject.clip.frame_count < POSES or not motion.subject.solution.angles.size:
            raise PosewrightError(
                f"{motion.clip.name} cannot be played: it must be solved, with {POSES} frames or more"
            )
        self._world.errands.append(
            Act(motion.clip.name, Reel(poses_of(motion.subject), bearing_of(motion.subject)), loop)
        )
        self._inputs += motion.inputs

    def stop(self) -> None:
        """Cancel all that `go_to` and `play` queued."""
        self._world.errands.clear()

    def record(self) -> "Recorder":
        """Keep each frame from the next one on."""
        self._recorders.append(Recorder(self))
        return self._recorders[-1]

    def overlays(self) -> Overlays:
        world = self._world
        aims = (world.interaction.target if world.interaction else None, world.blend)
        targets, blend = (None if poses is None else bone_tracks(self.character, poses, RATE) for poses in aims)
        return Overlays(
            bone_tracks(self.character, np.array(world.history), RATE), targets, blend, world.probe().corners
        )


class Recorder:
    """The frames that a runtime has shown. `Runtime.record` makes one. As a context manager, it stops at the end."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._frames, self._poses = runtime, list[Frame](), list[Floats]()
        self.recording: bool = True  # It stops by itself at the limit of a motion's frames.

    def __enter__(self) -> "Recorder":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def add(self, frame: Frame, pose: Floats) -> None:
        self._frames.append(frame)
        self._poses.append(pose)
        self.recording = len(self._frames) < MAX_FRAMES

    def stop(self) -> None:
        """Stop recording. It also stops by itself at the limit on a motion's frames."""
        self.recording = False

    def motion(self, kinematic: bool = False, feasible: bool = False) -> "SceneRun":
        """All that has been recorded so far, with times from its first frame. The options are `run_scene`'s."""
        require_one_way(kinematic, feasible)
        if not self._frames:
            raise PosewrightError("nothing has been recorded; step the runtime after record()")
        runtime, start = self._runtime, self._frames[0].seconds
        frames = [
            replace(
                frame,
                seconds=frame.seconds - start,
                events=tuple(replace(e, at=max(e.at - start, 0)) for e in frame.events),
            )
            for frame in self._frames
        ]
        run = recorded(
            runtime.scene.name or "scene", runtime._world, frames, np.array(self._poses), kinematic, feasible
        )
        run.inputs += runtime._inputs
        return run

    def save(self, path: File, progress: Progress | None = None, **look: Unpack[LookOptions]) -> None:
        """As `Motion.save`."""
        self.motion().save(path, progress, **look)


class SceneRun(Motion):
    """A route through a scene, as a motion whose props are the cubes. `run_scene` returns one.

    Attributes:
        events: Every `Event` of the run, in order.
        warnings: A sentence for each blockage, and each step that no person could have made.
    """

    def __init__(self, subject: Subject, request: Request, events: Iterable[Event]) -> None:
        super().__init__(subject, request, subject.clip)
        self.events: tuple[Event, ...] = tuple(events)
        self.warnings: tuple[str, ...] = warnings_of(self.events, self.clip.seconds)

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
    kinematic: bool = False,
    feasible: bool = False,
    progress: Progress | None = None,
) -> SceneRun:
    """Drive a character through a scene, along a route that is a .route.json file or `example:NAME`.

    `kinematic` leaves a robot's motion unbalanced. `feasible` also slows it where the robot could not keep up, and
    its events with it. The other arguments are as for `Runtime`.
    """
    require_one_way(kinematic, feasible)
    plan = _opened(route, Route)[0]
    runtime = Runtime(
        scene,
        character,
        behaviors=behaviors,
        auto_interact=plan.auto_interact,
        folder=folder,
        locomotion=locomotion,
        weights=weights,
    )
    recorder, count, before = runtime.record(), round(plan.seconds * RATE) + 1, None
    for index in range(count):
        command = plan.command_at(index / RATE)
        # Each command that interacts is a press of its own, so the button comes up between two.
        lifted = before is not None and before is not command and before.interact
        runtime.step(command.move, command.run, command.mode, command.interact and not lifted)
        before = command
        if progress and index % 100 == 0:
            progress(index, count)
    run = recorder.motion(kinematic, feasible)
    run.inputs += files_of_document(route)
    return run


def recorded(
    name: str, world: World, frames: list[Frame], poses: Floats, kinematic: bool = True, feasible: bool = False
) -> SceneRun:
    """poses: (frames, CHANNELS), those that the frames showed."""
    body, events = world.actor.character, [event for frame in frames for event in frame.events]
    offsets, turns = np.array([frame.offsets for frame in frames]), np.array([frame.rotations for frame in frames])
    clip = Clip(name, body.skeleton, RATE, offsets, turns, _markers(events, frames[-1].seconds), world.layout.props())
    bearing, angles = np.array([frame.bearing for frame in frames]), poses[:, 3:].reshape(len(poses), -1, 3)
    dense = DenseMotion(name, RATE, angles, poses[:, :3] / world.actor.leg, footfalls_of(bearing))
    subject = Subject(body, dense, Solution(clip, angles, np.zeros(1, int), ()), generated=True)
    request = Request(name, Options(kinematic=kinematic, feasible=feasible))
    if (sources := (subject := performed(subject, request)).sources) is not None:
        events = [replace(e, at=float(np.interp(e.at * RATE, sources, range(len(sources)))) / RATE) for e in events]
    return SceneRun(subject, request, events)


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
