"""How a source is to be played: the parameters that `solve`, `picture` and `export` share."""

import inspect
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from posewright.apps.mcp.folder import Folder
from posewright.apps.mcp.parameters import ArmSpace, Direction, Full, Ground, Limits, Mirror, Once, RestPose, SourceMap
from posewright.sources.limits import read_limits
from posewright.sources.requests import Options


@dataclass(frozen=True)
class Playback:
    ground: Ground = None
    mirror: Mirror = False
    arm_space: ArmSpace = 0
    source_map: SourceMap = None
    rest_pose: RestPose = None
    limits: Limits = None
    direction: Direction = None
    once: Once = False
    full: Full = False

    def options(self, folder: Folder) -> Options:
        return Options(
            ground=folder.ground(self.ground),
            mirror=self.mirror,
            arm_space=self.arm_space,
            limits=read_limits(self.limits),
            source_map=folder.path(self.source_map) if self.source_map else None,
            rest_pose=os.fspath(folder.clip(self.rest_pose)) if self.rest_pose else None,
            direction=self.direction,
            once=self.once,
            full=self.full,
        )


AS_WRITTEN = Playback()


def flattened(tool: Callable[..., Any]) -> Callable[..., Any]:
    """A model sees the fields of a tool's `playback` as parameters of the tool, in its place."""
    signature, fields = inspect.signature(tool), inspect.signature(Playback).parameters
    if "playback" not in signature.parameters:
        return tool

    @wraps(tool)
    def call(**arguments: Any) -> Any:
        playback = Playback(**{name: arguments.pop(name) for name in fields if name in arguments})
        return tool(**arguments, playback=playback)

    groups = (fields.values() if name == "playback" else [each] for name, each in signature.parameters.items())
    vars(call)["__signature__"] = signature.replace(parameters=[each for group in groups for each in group])
    return call
