"""A route: what a player would press, and when."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from msgspec import Meta

from posewright.core.limits import MAX_MOTION_SECONDS
from posewright.scene.documents.fields import Record
from posewright.scene.documents.transforms import Number

ROUTE_SUFFIX = ".route.json"

Mode = Literal[
    "forward", "strafing", "crouching", "skipping", "vogue", "injured_torso", "injured_leg", "zombie", "combat"
]
MODES: tuple[Mode, ...] = get_args(Mode)


@dataclass(frozen=True)
class Command(Record):
    """It holds until the next. What it leaves out takes its default, and not the last command's value."""

    at: Annotated[float, Meta(ge=0, le=MAX_MOTION_SECONDS)]  # Seconds
    move: tuple[Number, Number] = (0.0, 0.0)  # A direction on the scene's ground: X and Y
    run: bool = False
    mode: Mode = "forward"
    interact: bool = False


@dataclass(frozen=True, kw_only=True)
class Route(Record):
    version: Literal[1] = 1
    seconds: Annotated[float, Meta(gt=0, le=MAX_MOTION_SECONDS)]
    auto_interact: bool = True
    commands: tuple[Command, ...]

    def command_at(self, seconds: float) -> Command:
        """Before the first command, the character stands."""
        begun = bisect_right(self.commands, seconds + 1e-9, key=lambda command: command.at)
        return self.commands[begun - 1] if begun else Command(0.0)
