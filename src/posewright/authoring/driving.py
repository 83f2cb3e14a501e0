"""A player at the controls of a runtime. What they do is kept as a route, which plays back as the very same motion."""

import math
from dataclasses import dataclass, replace

from posewright.api.scenes import Runtime
from posewright.core.limits import MAX_MOTION_SECONDS
from posewright.scene.documents import Command, Mode, Route
from posewright.scene.runtime.running import Frame
from posewright.scene.targets import RATE

_MOVE_DIGITS = 2  # A stick's tremble would otherwise be a new command in every frame.


@dataclass(frozen=True)
class Controls:
    """The state of the keys or of a game controller."""

    move: tuple[float, float] = (0.0, 0.0)  # A direction on the scene's ground
    run: bool = False
    mode: Mode = "forward"
    interact: bool = False  # The button is down.
    presses: int = 0  # Of that button, in all, so that a tap between two frames is not lost


class Drive:
    """replay: a route that plays first. The player has the controls once it ends."""

    def __init__(self, runtime: Runtime, replay: Route | None = None) -> None:
        self.runtime, self._replay = runtime, replay
        self._commands: list[Command] = []
        self._count = self._presses = 0

    @property
    def replaying(self) -> bool:
        return self._replay is not None and self._count <= round(self._replay.seconds * RATE)

    def step(self, controls: Controls) -> Frame:
        before = self._commands[-1] if self._commands else None
        if self._replay is not None and self.replaying:
            command, self._presses = self._replay.command_at(self._count / RATE), controls.presses
        else:
            command = self._command(controls, before)
        if is_new := command != before:
            self._commands.append(command)
        self._count += 1
        # As in a route, each command that interacts is a press of its own, so the button comes up between two.
        lifted = is_new and before is not None and before.interact
        return self.runtime.step(command.move, command.run, command.mode, command.interact and not lifted)

    def played(self, first: int = 0) -> tuple[float, list[Command]]:
        """All that has been played, as a route has it: its seconds, and its commands from the `first` on."""
        seconds = min(round(max(self._count - 1, 0) / RATE, 4), MAX_MOTION_SECONDS)
        return seconds, [command for command in self._commands[first:] if command.at < seconds]

    def _command(self, controls: Controls, before: Command | None) -> Command:
        """A press is held until it is let go, or until any other control changes."""
        x, y = (round(each, _MOVE_DIGITS) + 0.0 for each in controls.move)
        at = math.floor(self._count / RATE * 1e4) / 1e4  # Never after its frame
        command, held = Command(at, (x, y), controls.run, controls.mode), before is not None and before.interact
        if controls.presses != self._presses and not held:
            self._presses = controls.presses
            return replace(command, interact=True)
        still_held = held and controls.interact and controls.presses == self._presses
        return before if before and replace(command, at=before.at, interact=still_held) == before else command
