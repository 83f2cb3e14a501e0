"""The live preview: starting a run, driving it over a WebSocket, and keeping it as a route or an animation."""

import asyncio
import logging
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

import msgspec
import numpy as np
from anyio import to_thread
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from posewright.api.scenes import Runtime, behavior_names, run_scene
from posewright.apps.studio.areas.files import Nothing
from posewright.apps.studio.areas.keys import Inputs, key
from posewright.apps.studio.cast import Who
from posewright.apps.studio.exchange import UNEXPECTED, quick, slow, studio_of
from posewright.apps.studio.keys import key_of
from posewright.apps.studio.live_runs import Asked, Run, Runs
from posewright.apps.studio.studio import Own, Studio
from posewright.apps.studio.world_files import Held, confine_clips, opened, primitive_of
from posewright.authoring.driving import Drive
from posewright.core.arrays import Pixels
from posewright.core.character import Character
from posewright.core.errors import PosewrightError, naming, unknown
from posewright.formats.packet import pack
from posewright.outputs.encoders import MOTION_FORMATS, Progress, require_filmable
from posewright.scene.documents import PRIMITIVE_SUFFIX, Route, Scene, encode_document, parse_document, read_primitive
from posewright.scene.locomotion.blending import DOCUMENTS

GONE = 4404  # A WebSocket's closing code: there is no such run, so the page must start another.
_RUNS = Runs()


class Start(msgspec.Struct, frozen=True):
    scene: Held
    who: Who
    auto_interact: bool = True
    route: str | None = None  # The text of one to play


class Export(msgspec.Struct, frozen=True):
    scene: Held
    who: Who
    route: str
    suffix: str


class RouteText(msgspec.Struct):
    route: str


class Started(TypedDict):
    run: str
    scale: float
    stamp: str  # The character's
    key: str  # Of all that the motion depends on, but for what is pressed


def behavior_choices(studio: Studio, _: Nothing) -> list[str]:
    return behavior_names(studio.own.behaviors)


async def start(studio: Studio, asked: Start, progress: Progress) -> Started:
    files = await to_thread.run_sync(key, studio, Inputs(who=asked.who, scene=asked.scene))
    member = await studio.cast.get(asked.who, progress)
    character, content = member.character, asked.scene.data | {"name": None, "editor": None}

    def begin() -> Drive:
        scene, home = _confined(studio, asked.scene)
        route = None if asked.route is None else parse_document(asked.route, Route, "the route")
        automatic = route.auto_interact if route else asked.auto_interact
        behaviors, locomotion = studio.own.behaviors, studio.own.locomotion
        return Drive(
            Runtime(scene, character, folder=home, auto_interact=automatic, behaviors=behaviors, locomotion=locomotion),
            route,
        )

    drive = await to_thread.run_sync(begin)
    return Started(run=_RUNS.add(drive), scale=drive.runtime.scale, stamp=member.stamp, key=key_of((), files, content))


async def connect(socket: WebSocket) -> None:
    """The page sends an `Asked` first, and again at each change. It is sent a packet for each frame."""
    await socket.accept()
    if (run := _RUNS.get(socket.path_params["run"])) is None:
        await socket.close(GONE)
        return
    with suppress(WebSocketDisconnect):
        try:
            await _drive(run, socket)
        except WebSocketDisconnect:
            raise
        except (PosewrightError, msgspec.DecodeError) as error:
            await socket.send_bytes(pack({"error": studio_of(socket).in_own_terms(error)}))
        except Exception:  # Such as a user's behaviour's. Unless it is told, the page takes it for a dropped line.
            logging.getLogger("uvicorn.error").exception("A run failed")
            await socket.send_bytes(pack({"error": UNEXPECTED}))
        await socket.close()


async def _drive(run: Run, socket: WebSocket) -> None:
    async def hear() -> None:
        run.tell(msgspec.json.decode(await socket.receive_text(), type=Asked))

    async def listen() -> None:
        while True:
            await hear()

    await hear()
    tasks = [asyncio.ensure_future(listen()), asyncio.ensure_future(run.play(socket.send_bytes))]
    try:
        await (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0].pop()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


def route_file(_: Studio, asked: RouteText) -> str:
    """A recording's route, as its file has it."""
    return encode_document(parse_document(asked.route, Route, "the route")).decode()


async def export(studio: Studio, asked: Export, progress: Progress) -> Pixels:
    if asked.suffix not in MOTION_FORMATS:
        raise unknown(asked.suffix, MOTION_FORMATS, "format")
    scene, home = await to_thread.run_sync(_confined, studio, asked.scene)
    route, member = parse_document(asked.route, Route, "the route"), await studio.cast.get(asked.who)
    file = await studio.workers.run(_export, progress, scene, home, route, member.character, studio.own, asked.suffix)
    return np.frombuffer(file, np.uint8)


def _export(
    progress: Progress, scene: Scene, home: Path, route: Route, body: Character, own: Own, suffix: str
) -> bytes:
    require_filmable([suffix], lambda: route.seconds)
    motion = run_scene(
        scene, route, body, folder=home, behaviors=own.behaviors, locomotion=own.locomotion, progress=progress
    )
    return MOTION_FORMATS[suffix](body, motion.clip, progress)


def _confined(studio: Studio, held: Held) -> tuple[Scene, Path]:
    """The runtime opens files by itself, so all that it would open is looked at first."""
    scene, home = opened(studio.folder, held, Scene)
    for reference, name in {each.reference: each.name for each in scene.smart_primitives}.items():
        with naming(f'the instance "{name}"'):
            confine_clips(studio.folder, *primitive_of(studio.folder, reference, home, scene.rig))
    for name in DOCUMENTS if studio.own.locomotion else ():
        if (file := Path(studio.own.locomotion or "", name + PRIMITIVE_SUFFIX)).is_file():
            confine_clips(studio.folder, read_primitive(file), file.parent)
    return scene, home


ROUTES = [
    quick("/scenes/behaviors", Nothing, behavior_choices),
    slow("/live/start", Start, start),
    WebSocketRoute("/live/runs/{run}", connect),
    quick("/live/route", RouteText, route_file),
    slow("/live/export", Export, export),
]
