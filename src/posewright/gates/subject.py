"""What a gate looks at."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from posewright.core import rotations
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.dense_motion import DenseMotion
from posewright.core.humanoid import FIRST_FINGER
from posewright.core.joint_limits import Limits
from posewright.core.keyframes import KeyframeMotion
from posewright.core.signals import blur
from posewright.core.solution import Solution
from posewright.gates.brief import Brief, Lines, brief_of
from posewright.gates.expectations import Expectations
from posewright.gates.geometry.angles import shown_angles
from posewright.gates.geometry.body_parts import BodyParts, body_parts
from posewright.gates.geometry.mesh import Mesh, mesh_of
from posewright.gates.geometry.overlaps import Overlaps, find_overlaps
from posewright.gates.geometry.poses import Poses, poses_of
from posewright.gates.geometry.skin import Skin, skin_of
from posewright.gates.geometry.support_kernels import Support

if TYPE_CHECKING:
    from posewright.gates.geometry.loads import Loads

_FRAMES_AT_ONCE = 256
_FRAMES_KEPT = 1024  # The skinning matrices of a longer clip are made again when they are needed.
_TIP_CM = np.full(3, 6.0)  # Beside a joint, so that turning it moves a point


@dataclass(frozen=True, eq=False)
class Subject:
    """A character in motion, with the costly measurements that several gates share."""

    character: Character
    intent: KeyframeMotion | DenseMotion | None  # What was asked for, if the clip was solved
    solution: Solution
    authored: Sequence[Lines] = ()  # For each key
    phases: Sequence[float] | None = None  # From 0 to 1: where poses are gated. By default, on every frame.
    expected: Expectations = field(default_factory=Expectations)
    cycle: bool = False  # The clip is meant to repeat, though neither it nor its intent says so.
    generated: bool = False  # Its trace records what was made, and is no source to compare with.
    unseen_support: bool = False  # It hangs, swims or sits on something that the clip does not have.
    tick: Callable[[], None] = lambda: None  # Called for each pose that a gate takes
    limits: Limits = ()  # The person's own, which it was solved within
    slowed: tuple[tuple[float, float, float], ...] = ()  # Of a robot: each such span's seconds, and how many times
    sources: Floats | None = None  # (frames,), once it is slowed: where each is among the frames that it had before
    skimmed: bool = False  # A robot's forces too are found in only about as many frames as there are phases.

    @classmethod
    def playing(cls, character: Character, clip: Clip | None = None) -> "Subject":
        """A clip on the character's own skeleton, as it is; or, without one, the rest pose alone."""
        skeleton = character.skeleton
        clip = clip or Clip("Rest pose", skeleton, 30.0, skeleton.offsets[None][:0], skeleton.rotations[None][:0])
        return cls(character, None, Solution(clip, np.zeros((0, 0, 3)), np.zeros(0, np.int64), ()))

    @property
    def clip(self) -> Clip:
        return self.solution.clip

    @property
    def cycles(self) -> bool:
        """Whether it is meant to be played over and over, on the spot or travelling."""
        meant = self.cycle or self.clip.cycle or (isinstance(self.intent, DenseMotion) and self.intent.cycle)
        return meant or self.clip.loops

    @cached_property
    def frames(self) -> tuple[int, ...]:
        """Those on which poses are gated."""
        count = self.clip.frame_count
        if self.phases is None or not count:
            return tuple(range(count))
        return tuple(sorted({round(phase * (count - 1)) for phase in self.phases}))

    def poses(self, frames: Sequence[int] | None = None) -> Iterator[tuple[int, Floats]]:
        """Each gated frame, or each of some frames, and its skinning matrices (bones, 3, 4)."""
        frames = self.frames if frames is None else frames
        for first in range(0, len(frames), _FRAMES_AT_ONCE):
            some = list(frames[first : first + _FRAMES_AT_ONCE])
            for pose in zip(some, self.matrices(some), strict=True):
                self.tick()
                yield pose

    def matrices(self, frames: slice | list[int]) -> Floats:
        """The skinning matrices (frames, bones, 3, 4)."""
        if self.clip.frame_count <= _FRAMES_KEPT:
            return self._matrices[frames]
        return self.clip.skeleton.skinning_matrices(self.clip.offsets[frames], self.clip.rotations[frames])

    @cached_property
    def _matrices(self) -> Floats:
        return self.clip.skeleton.skinning_matrices(self.clip.offsets, self.clip.rotations)

    def pose(self, frame: int | None) -> Floats:
        """The skinning matrices (bones, 3, 4) of one frame, or of the rest pose."""
        skeleton = self.clip.skeleton
        if frame is None:
            return skeleton.skinning_matrices(skeleton.offsets, skeleton.rotations)
        return np.asarray(self.matrices([frame])[0])

    @cached_property
    def brief(self) -> Brief:
        return brief_of(self.intent, self.authored, self.generated)

    @cached_property
    def joints(self) -> Poses:
        return poses_of(self.character, self.clip.offsets, self.clip.rotations)

    @cached_property
    def centre_of_mass(self) -> Floats:
        """(frames, 3), of the body and the equipment in its hands."""
        masses, moments = np.ones((self.clip.frame_count, 1)), self.parts.centre_of_mass(self.joints)
        for item in self.clip.items:  # Its weight comes on and off over a moment.
            share = item.mass * blur(item.held.astype(float), 0.1 * self.clip.fps)[:, None]
            masses, moments = masses + share, moments + share * item.places
        return np.asarray(moments / masses)

    @cached_property
    def key_angles(self) -> Floats:
        """(keys, joints without fingers, 3), radians: the angles that the clip shows at each written key pose."""
        frames, written = zip(*((key.frame, key.angles[:FIRST_FINGER]) for key in self.brief.keys), strict=True)
        return shown_angles(self.parts.stance, self.joints[list(frames)], np.array(written))

    @cached_property
    def angles(self) -> Floats:
        """(frames, joints without fingers, 3), radians: the angles that a solved clip shows."""
        return shown_angles(self.parts.stance, self.joints, self.solution.angles[:, :FIRST_FINGER])

    @property
    def skin(self) -> Skin:
        return skin_of(self.character)

    @property
    def mesh(self) -> Mesh:
        return mesh_of(self.character)

    @property
    def parts(self) -> BodyParts:
        return body_parts(self.mesh)

    @cached_property
    def support(self) -> Support:
        return self.skin.support(self.clip)

    @cached_property
    def loads(self) -> "Loads":
        """Of a robot."""
        from posewright.gates.geometry.loads import loads_of  # SciPy's solvers are slow to import.

        return loads_of(self.character, self.clip, self.cycles, len(self.frames) if self.skimmed else None)

    @cached_property
    def overlaps(self) -> Overlaps:
        return find_overlaps(self.mesh, self.poses(), self.expected.allowed)

    def shapes(self, frames: list[int] | None) -> Floats:
        """(frames, joints, 3), centimetres: a point beside each joint, seen from the pelvis. None is the rest pose."""
        rest = self.clip.skeleton
        joints = (
            poses_of(self.character, rest.offsets[None], rest.rotations[None])
            if frames is None
            else self.joints[frames]
        )
        tips = (joints.places - joints.places[:, :1]) * self.mesh.to_cm + rotations.rotate(joints.turns, _TIP_CM)
        return rotations.rotate(rotations.inverse(joints.turns[:, :1]), tips)

    def distinct_frames(self, apart_cm: float) -> list[int]:
        """Gated frames, each of whose poses differs by this much from the one before, wherever the body has gone."""
        moved = np.linalg.norm(np.diff(self.shapes(list(self.frames)), axis=0), axis=2).max(axis=1)
        strides = np.r_[0, moved.cumsum()] // apart_cm
        return [self.frames[index] for index in np.flatnonzero(np.diff(strides, prepend=-1))]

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
