"""Runs of the live preview. A run outlasts its connection, and waits where it is for the page to come back."""

import asyncio
import secrets
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, NotRequired, TypedDict

import msgspec
import numpy as np
from anyio import to_thread

from posewright.api.scenes import Tracks
from posewright.authoring.driving import Controls, Drive
from posewright.core.arrays import Floats
from posewright.formats.packet import pack
from posewright.scene.documents import Command
from posewright.scene.documents.fields import to_data
from posewright.scene.runtime.interacting import Event
from posewright.scene.targets import RATE

KEPT_RUNS = 4
KEPT_EVENTS = 40
CATCHES_UP = 4 / RATE  # Seconds. After a longer stall the run goes on from where it is, and does not hurry.


class Asked(msgspec.Struct, frozen=True):
    """What the page sends whenever any of it changes."""

    controls: Controls = Controls()
    auto_interact: bool = True
    overlays: bool = False
    paused: bool = False


class Poses(TypedDict):
    """In each bone's parent's space, Y up, in the character's own metres."""

    frames: int
    offsets: Floats  # (frames, bones, 3)
    rotations: Floats  # (frames, bones, 4)


class LiveOverlays(TypedDict):
    context: Poses
    targets: Poses | None
    blend: Poses | None
    probe: Floats


class Played(TypedDict):
    """The run as a route, for the page to record. A connection is sent each command once."""

    seconds: float
    commands: list[Annotated[dict[str, Any], Command]]


class LiveFrame(TypedDict):
    seconds: float
    position: tuple[float, float, float]
    state: str
    bearing: tuple[bool, bool]
    replaying: bool
    pose: Poses
    played: Played
    events: NotRequired[list[Event]]  # The latest ones, whenever there is a new one
    overlays: NotRequired[LiveOverlays]


class Run:
    def __init__(self, drive: Drive) -> None:
        self.drive = drive
        self._stepping = asyncio.Lock()
        self._events: deque[Event] = deque(maxlen=KEPT_EVENTS)
        self._asked, self._changed = Asked(), asyncio.Event()
        self._listener: object = None
        self._commands_sent = 0

    def tell(self, asked: Asked) -> None:
        self._asked = asked
        self._changed.set()

    async def play(self, send: Callable[[bytes], Awaitable[None]]) -> None:
        """Send a frame thirty times a second, until this is cancelled or another connection takes the run."""
        self._listener = listener = object()
        self._changed.set()
        clock, first = asyncio.get_running_loop().time, True
        due = clock()
        while self._listener is listener:
            if self._asked.paused and not first:
                self._changed.clear()
                await self._changed.wait()
                due = clock()
                continue
            await send(await asyncio.shield(self._step(first)))
            due, first = max(due + 1 / RATE, clock() - CATCHES_UP), False
            await asyncio.sleep(due - clock())

    async def _step(self, first: bool) -> bytes:
        async with self._stepping:
            return await to_thread.run_sync(self._frame, self._asked, first)

    def _frame(self, asked: Asked, first: bool) -> bytes:
        """first: of a connection, which has missed all that went before."""
        runtime = self.drive.runtime
        if not self.drive.replaying:
            runtime.auto_interact = asked.auto_interact
        frame = self.drive.step(asked.controls)
        self._events.extend(frame.events)
        sent = 0 if first else self._commands_sent
        seconds, commands = self.drive.played(sent)
        self._commands_sent = sent + len(commands)
        shown = LiveFrame(
            seconds=frame.seconds,
            position=frame.position,
            state=frame.state,
            bearing=frame.bearing,
            replaying=self.drive.replaying,
            pose=_poses((frame.offsets[np.newaxis], frame.rotations[np.newaxis])),
            played=Played(seconds=seconds, commands=to_data(commands)),
        )
        if frame.events or first:
            shown["events"] = list(self._events)
        if asked.overlays:
            overlays = runtime.overlays()
            targets, blend = (None if each is None else _poses(each) for each in (overlays.targets, overlays.blend))
            context = _poses(overlays.context)
            shown["overlays"] = LiveOverlays(context=context, targets=targets, blend=blend, probe=overlays.probe)
        return pack(shown)


def _poses(tracks: Tracks) -> Poses:
    return {"frames": len(tracks[0]), "offsets": tracks[0], "rotations": tracks[1]}


class Runs:
    def __init__(self) -> None:
        self._runs: dict[str, Run] = {}

    def add(self, drive: Drive) -> str:
        self._runs[name := secrets.token_hex(8)] = Run(drive)
        while len(self._runs) > KEPT_RUNS:
            del self._runs[next(iter(self._runs))]
        return name

    def get(self, name: str) -> Run | None:
        return self._runs.get(name)
