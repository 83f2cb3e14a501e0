"""What a gate looks at."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.intent import Intent
from posewright.core.solution import Solution
from posewright.core.trace import Trace
from posewright.gates.expectations import Expectations
from posewright.gates.geometry.skin import FloorTrace, Skin

if TYPE_CHECKING:
    from posewright.gates.geometry.mesh import Mesh
    from posewright.gates.geometry.overlaps import Overlaps

_FRAMES_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class Subject:
    """A character in motion, with the costly measurements that several gates share."""

    character: Character
    intent: Intent | Trace | None  # What was asked for, if the clip was solved
    solution: Solution
    authored: Sequence[Mapping[tuple[str, int], int]] = ()  # For each key: the source line of a joint's axis
    phases: Sequence[float] | None = None  # From 0 to 1: where poses are gated. By default, on every frame.
    expected: Expectations = field(default_factory=Expectations)
    cycle: bool = False  # The clip is meant to repeat, though neither it nor its intent says so.
    tick: Callable[[], None] = lambda: None  # Called for each pose that a gate takes

    @classmethod
    def playing(cls, character: Character, clip: Clip | None = None) -> "Subject":
        """A clip on the character's own skeleton, as it is; or, without one, the rest pose alone."""
        skeleton = character.skeleton
        clip = clip or Clip("Rest pose", skeleton, 30.0, skeleton.offsets[None][:0], skeleton.rotations[None][:0])
        return cls(character, None, Solution(clip, np.zeros((0, 0, 3)), np.zeros(0, np.int64), (), np.zeros(0)))

    @property
    def clip(self) -> Clip:
        return self.solution.clip

    @property
    def cycles(self) -> bool:
        """Whether it is meant to be played over and over, on the spot or travelling."""
        return self.cycle or self.clip.loops or (isinstance(self.intent, Trace) and self.intent.cycle)

    @cached_property
    def frames(self) -> tuple[int, ...]:
        """Those on which poses are gated."""
        count = self.clip.frame_count
        if self.phases is None or not count:
            return tuple(range(count))
        return tuple(sorted({round(phase * (count - 1)) for phase in self.phases}))

    def poses(self) -> Iterator[tuple[int, Floats]]:
        """Each gated frame, and its skinning matrices (bones, 3, 4)."""
        clip = self.clip
        for first in range(0, len(self.frames), _FRAMES_AT_ONCE):
            frames = list(self.frames[first : first + _FRAMES_AT_ONCE])
            matrices = clip.skeleton.skinning_matrices(clip.offsets[frames], clip.rotations[frames])
            for pose in zip(frames, matrices, strict=True):
                self.tick()
                yield pose

    def pose(self, frame: int | None) -> Floats:
        """The skinning matrices (bones, 3, 4) of one frame, or of the rest pose."""
        skeleton, clip = self.clip.skeleton, self.clip
        if frame is None:
            return skeleton.skinning_matrices(skeleton.offsets, skeleton.rotations)
        return skeleton.skinning_matrices(clip.offsets[frame], clip.rotations[frame])

    @cached_property
    def skin(self) -> Skin:
        return Skin(self.character)

    @cached_property
    def floor(self) -> FloorTrace:
        return self.skin.on_floor(self.clip)

    @cached_property
    def mesh(self) -> "Mesh":
        from posewright.gates.geometry.mesh import Mesh  # Animating alone never waits for these two.

        return Mesh(self.character)

    @cached_property
    def overlaps(self) -> "Overlaps":
        from posewright.gates.geometry.overlaps import find_overlaps

        return find_overlaps(self.mesh, self.poses(), self.expected.allowed)

    def step_at(self, frame: int) -> int:
        """The index of the marker that a frame is in. A key pose belongs to the step that leads to it."""
        index = bisect_left(self.clip.markers, frame, key=lambda marker: round(marker.end * self.clip.fps))
        return min(index, len(self.clip.markers) - 1)

    def locate(self, frame: int | None) -> tuple[int | None, str]:
        """A frame's source line, and words such as `in "Lower"`. The way home has the line of the last step."""
        markers = self.clip.markers
        if frame is None:
            return None, "at rest"
        if not any(marker.line for marker in markers):
            phase = frame / max(self.clip.frame_count - 1, 1)
            return None, f"at phase {phase:.2f}" if self.cycles else f"at {frame / self.clip.fps:.2f} s"
        index = self.step_at(frame)
        if frame == 0:
            return markers[0].line, "in the start pose"
        if markers[index].line is None and index:
            return markers[index - 1].line, "on the way back to the start"
        return markers[index].line, f'in "{markers[index].name}"'
