"""What a gate looks at."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.intent import Intent
from posewright.core.solution import Solution
from posewright.gates.skin import FloorTrace, Skin


@dataclass(frozen=True, eq=False)
class Subject:
    """A solved motion, with the costly measurements that several gates share."""

    character: Character
    intent: Intent
    solution: Solution
    authored: Sequence[Mapping[tuple[str, int], int]] = ()  # For each key: the source line of a joint's axis

    @property
    def clip(self) -> Clip:
        return self.solution.clip

    @cached_property
    def skin(self) -> Skin:
        return Skin(self.character)

    @cached_property
    def floor(self) -> FloorTrace:
        return self.skin.on_floor(self.clip)

    def step_at(self, frame: int) -> int:
        """The index of the marker that a frame is in. A key pose belongs to the step that leads to it."""
        index = bisect_left(self.clip.markers, frame, key=lambda marker: round(marker.end * self.clip.fps))
        return min(index, len(self.clip.markers) - 1)

    def locate(self, frame: int) -> tuple[int | None, str]:
        """A frame's source line, and words such as `in "Lower"`. The way home has the line of the last step."""
        markers = self.clip.markers
        if not markers:
            return None, f"at {frame / self.clip.fps:.2f} s"
        index = self.step_at(frame)
        if frame == 0:
            return markers[0].line, "in the start pose"
        if markers[index].line is None and index:
            return markers[index - 1].line, "on the way back to the start"
        return markers[index].line, f'in "{markers[index].name}"'
