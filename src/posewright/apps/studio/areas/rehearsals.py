"""Trying a Smart Primitive in its editor: one approach to watch, or the whole fan of them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from posewright.api.coverage import Rehearsal, Trial, Way
from posewright.api.outputs import Progress
from posewright.api.scenes import Behaviors
from posewright.api.staging import rig_character
from posewright.apps.studio.exchange import quick, slow
from posewright.apps.studio.studio import Studio
from posewright.apps.studio.world_files import Held, confine_clips, opened
from posewright.core.errors import PosewrightError
from posewright.formats.viewing import clip_data
from posewright.world.documents import Cube, Primitive
from posewright.world.documents.fields import from_data, to_data

MOST_OFFSET = 20.0  # Metres


class Asked(msgspec.Struct, frozen=True):
    held: Held
    cubes: list[dict[str, Any]] = []  # Its obstacles, in its own space
    behavior: str | None = None  # By default, the one that suits its sequences' names


class Approach(Asked, frozen=True):
    degrees: float = -90.0
    offset: Annotated[float, msgspec.Meta(ge=-MOST_OFFSET, le=MOST_OFFSET)] = 0.0
    run: bool = False
    sequence: str | None = None  # By default, the behaviour chooses.


def preview(studio: Studio, asked: Approach) -> object:
    """A document that cannot play is usual while it is built, so that is an answer and not an error."""
    try:
        trial = _ready(studio, asked)().trial(
            Way(asked.degrees, asked.offset, asked.run), asked.sequence, keep_motion=True
        )
    except PosewrightError as error:
        return {"refusal": studio.in_own_terms(error).partition("\n")[0]}
    assert trial.motion
    played = {"clip": clip_data(trial.motion.clip), "events": trial.motion.events}
    return {"trial": _verdict(trial) | played | {"aligned": {key: to_data(at) for key, at in trial.aligned.items()}}}


async def coverage(studio: Studio, asked: Asked, progress: Progress) -> object:
    return await studio.workers.run(_fan, progress, _ready(studio, asked))


def _fan(progress: Progress, rehearsal: Callable[[], Rehearsal]) -> object:
    return [_verdict(trial) for trial in rehearsal().fan(progress)]


def _verdict(trial: Trial) -> dict[str, object]:
    return {"way": trial.way, "allowed": trial.allowed, "faults": trial.faults, "path": np.array(trial.path, float)}


def _ready(studio: Studio, asked: Asked) -> Callable[[], Rehearsal]:
    """What makes the rehearsal, in this process or in another."""
    primitive, home = opened(studio.folder, asked.held, Primitive)
    if not any(sequence.node_ids for sequence in primitive.sequences):
        raise PosewrightError("there is nothing to play yet; add a sequence, and give it a step")
    if not any(node.interaction_box for node in primitive.nodes.values()):
        raise PosewrightError("nothing can start it yet; give a node an Interaction Box")
    confine_clips(studio.folder, primitive, home)
    cubes = [from_data(Cube, cube) for cube in asked.cubes]
    return partial(_rehearsal, primitive, home, cubes, asked.behavior, studio.own.behaviors)


def _rehearsal(primitive: Primitive, home: Path, cubes: list[Cube], behavior: str | None, own: Behaviors) -> Rehearsal:
    return Rehearsal(primitive, home, rig_character(primitive.rig), cubes, behavior, own)


ROUTES = [quick("/primitives/preview", Approach, preview), slow("/primitives/coverage", Asked, coverage)]
