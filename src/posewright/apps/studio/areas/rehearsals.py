"""Trying a Smart Primitive in its editor: one approach to watch, or the whole fan of them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Any, NotRequired, TypedDict

import msgspec
import numpy as np

from posewright.apps.studio.exchange import quick, slow
from posewright.apps.studio.studio import Studio
from posewright.apps.studio.world_files import Held, confine_clips, opened
from posewright.authoring.approaches import Coverage
from posewright.authoring.coverage import Rehearsal, Trial, Way, rehearsal_in
from posewright.core.arrays import Floats
from posewright.core.errors import PosewrightError
from posewright.formats.viewing import ClipData, clip_data
from posewright.outputs.encoders import Progress
from posewright.scene.documents import Instance, Primitive, Scene, Transform
from posewright.scene.documents.fields import to_data
from posewright.scene.runtime.interacting import Event

MOST_OFFSET = 20.0  # Metres


class Placement(msgspec.Struct, frozen=True):
    """An instance of the primitive, which lends it a behaviour and cubes."""

    scene: Held
    instance: int


class Asked(msgspec.Struct, frozen=True):
    held: Held
    placement: Placement | None = None


class Approach(Asked, frozen=True):
    degrees: float = -90.0
    offset: Annotated[float, msgspec.Meta(ge=-MOST_OFFSET, le=MOST_OFFSET)] = 0.0
    run: bool = False
    sequence: str | None = None  # By default, the behaviour chooses.


class TrialVerdict(TypedDict):
    way: Way
    allowed: bool
    faults: tuple[str, ...]
    path: Floats  # (frames, 2): x and y, in the root's space


class Fan(TypedDict):
    passed: bool
    works: int  # Of the allowed approaches
    allowed: int
    verdicts: list[TrialVerdict]


class PlayedTrial(TrialVerdict):
    clip: ClipData
    events: Sequence[Event]
    aligned: dict[int, Annotated[dict[str, Any], Transform]]


class PreviewAnswer(TypedDict):
    trial: NotRequired[PlayedTrial]
    refusal: NotRequired[str]


def preview(studio: Studio, asked: Approach) -> PreviewAnswer:
    """A document that cannot play is usual while it is built, so that is an answer and not an error."""
    try:
        trial = _ready(studio, asked)().trial(
            Way(asked.degrees, asked.offset, asked.run), asked.sequence, keep_motion=True
        )
    except PosewrightError as error:
        return {"refusal": studio.in_own_terms(error).partition("\n")[0]}
    assert trial.motion
    clip, aligned = clip_data(trial.motion.clip), {key: to_data(at) for key, at in trial.aligned.items()}
    return {"trial": {**_verdict(trial), "clip": clip, "events": trial.motion.events, "aligned": aligned}}


async def coverage(studio: Studio, asked: Asked, progress: Progress) -> Fan:
    return await studio.workers.run(_fan, progress, _ready(studio, asked))


def _fan(progress: Progress, rehearsal: Callable[[], Rehearsal]) -> Fan:
    made = rehearsal()
    found = Coverage("", made, made.fan(progress))
    works, allowed = found.score
    return Fan(passed=found.passed, works=works, allowed=allowed, verdicts=[_verdict(each) for each in found.trials])


def _verdict(trial: Trial) -> TrialVerdict:
    return {"way": trial.way, "allowed": trial.allowed, "faults": trial.faults, "path": np.array(trial.path, float)}


def _ready(studio: Studio, asked: Asked) -> Callable[[], Rehearsal]:
    """What makes the rehearsal, in this process or in another."""
    primitive, home = opened(studio.folder, asked.held, Primitive)
    if not any(sequence.node_ids for sequence in primitive.sequences):
        raise PosewrightError("there is nothing to play yet; add a sequence, and give it a step")
    if not any(node.interaction_box for node in primitive.nodes.values()):
        raise PosewrightError("nothing can start it yet; give a node an Interaction Box")
    confine_clips(studio.folder, primitive, home)
    if asked.placement is None:
        return partial(Rehearsal, primitive, home, behaviors=studio.own.behaviors)
    scene = opened(studio.folder, asked.placement.scene, Scene)[0]
    if not isinstance(instance := scene.item(asked.placement.instance), Instance):
        raise PosewrightError(f'"{instance.name}" is not an instance of a Smart Primitive')
    return partial(rehearsal_in, scene, instance, primitive, home, behaviors=studio.own.behaviors)


ROUTES = [quick("/primitives/preview", Approach, preview), slow("/primitives/coverage", Asked, coverage)]
