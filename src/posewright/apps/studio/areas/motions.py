"""Playing any source on any character, and exporting it. Both may be long, so a worker does them."""

from pathlib import Path
from typing import NotRequired, TypedDict

import msgspec
import numpy as np

from posewright.api.checking import Checked
from posewright.api.motion import Motion, animate
from posewright.api.outputs import MOTION_FORMATS, Progress
from posewright.api.overlays import ContactSpan, contact_spans
from posewright.apps.studio.cast import Who
from posewright.apps.studio.exchange import slow
from posewright.apps.studio.sources import What, located
from posewright.apps.studio.studio import Studio
from posewright.core.arrays import Pixels
from posewright.core.character import Character
from posewright.core.errors import PosewrightError, unknown
from posewright.formats.viewing import ClipData, clip_data

MAX_SHOWN_FRAMES = 18_000  # Ten minutes


class Performance(msgspec.Struct, frozen=True):
    what: What
    who: Who = Who()


class Export(Performance, frozen=True):
    suffix: str = ".glb"
    fps: float = 30.0
    loops: int = 1


class MotionData(TypedDict):
    clip: ClipData
    contacts: list[ContactSpan]
    notes: tuple[str, ...]
    stamp: NotRequired[str]  # Of the body that it was solved on


def motion_data(motion: Motion) -> MotionData:
    if motion.frame_count > MAX_SHOWN_FRAMES:
        raise PosewrightError(f'the studio shows up to {MAX_SHOWN_FRAMES:,} frames; "posewright animate" takes more')
    return {"clip": clip_data(motion.clip), "contacts": contact_spans(motion.subject), "notes": motion.notes}


async def play(studio: Studio, asked: Performance, progress: Progress) -> MotionData:
    source, member = located(studio.folder, asked.what), await studio.cast.get(asked.who)
    return {**await studio.workers.run(_play, progress, *source, member.character), "stamp": member.stamp}


async def export(studio: Studio, asked: Export, progress: Progress) -> Pixels:
    if asked.suffix not in MOTION_FORMATS:
        raise unknown(asked.suffix, MOTION_FORMATS, "format")
    source, member = located(studio.folder, asked.what), await studio.cast.get(asked.who)
    return np.frombuffer(await studio.workers.run(_export, progress, *source, member.character, asked), np.uint8)


def _play(progress: Progress, source: str | Checked, clips: Path | None, character: Character) -> MotionData:
    return motion_data(animate(source, character, clips=clips, progress=progress))


def _export(progress: Progress, source: str | Checked, clips: Path | None, body: Character, asked: Export) -> bytes:
    motion = animate(source, body, clips=clips, fps=asked.fps, loops=asked.loops)
    return MOTION_FORMATS[asked.suffix](body, motion.clip, progress)


ROUTES = [slow("/motions/play", Performance, play), slow("/motions/export", Export, export)]
