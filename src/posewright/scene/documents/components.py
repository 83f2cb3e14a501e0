"""What a node can hold: a Target Pose, an Interaction Box, a Pivot. The fields are the file's."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from posewright.core.limits import MAX_CAPTURE_FRAMES, MAX_DOCUMENT_BYTES
from posewright.scene.documents.common import Colour, Id, Size
from posewright.scene.documents.fields import Record
from posewright.scene.documents.transforms import Number, Triple

PINS = {"hand_left": 1, "hand_right": 2, "foot_left": 4, "foot_right": 8}  # The bits of `ik_pin_mask`

Axis = Literal["none", "x", "y", "z"]
Tokens = Annotated[int, Meta(ge=6, le=16)]


@dataclass(frozen=True)
class TargetPose(Record):
    """Four poses at 30 Hz from a clip, which a step of a sequence moves toward."""

    TYPE = "target_pose"

    id: Id
    # Any SOURCE; text with a line break is code.
    clip: Annotated[str, Meta(max_length=MAX_DOCUMENT_BYTES)] | None = None
    sample_time_seconds: Annotated[float, Meta(ge=0, le=MAX_CAPTURE_FRAMES)] = 0.0
    frame_index: Annotated[int, Meta(ge=0, le=MAX_CAPTURE_FRAMES)] = 0  # In the clip's own frames
    playback_mode: Literal["time", "frames"] = "time"  # Which of the two above counts
    hips_constrained: bool = True  # Constrain Root
    num_poses_to_use: Annotated[int, Meta(ge=1, le=4)] = 4
    transition_early_by_frames: Annotated[int, Meta(ge=0, le=20)] = 0
    min_tokens: Tokens = 6
    max_tokens: Tokens = 14
    ik_pin_mask: Annotated[int, Meta(ge=0, le=15)] = 0
    show_mesh: bool = True
    show_skeletons: bool = False
    show_velocity: bool = False
    show_trajectory: bool = False
    trajectory_scale: Annotated[float, Meta(ge=1, le=4)] = 2.0
    color: Colour = (0.3, 0.6, 0.9)

    @property
    def pins(self) -> tuple[str, ...]:
        """Those of hand_left, hand_right, foot_left and foot_right that are pinned."""
        return tuple(part for part, bit in PINS.items() if self.ik_pin_mask & bit)

    def fault(self) -> tuple[str, str] | None:
        if self.min_tokens > self.max_tokens:
            return "min_tokens", f"is {self.min_tokens}, which is above max_tokens, {self.max_tokens}"
        return None


@dataclass(frozen=True)
class InteractionBox(Record):
    """Where an interaction can start. It is centred on its node, with its sizes along X, Y and Z."""

    TYPE = "interaction_box"

    id: Id
    width: Size = 1.0
    depth: Size = 1.0
    height: Size = 1.0
    color: Colour = (0.4, 0.8, 0.5)


@dataclass(frozen=True)
class Pivot(Record):
    """How a node slides and turns toward an approach. `scene.pivot` does it."""

    TYPE = "pivot"

    id: Id
    motion_direction: Triple = (0.0, -1.0, 0.0)
    operation_order: Literal["translation_then_rotation", "rotation_then_translation"] = "translation_then_rotation"
    translation_axis: Axis = "none"
    translation_constraint: Literal["unconstrained", "line_projection"] = "unconstrained"
    line_min_offset: Number = -0.5
    line_max_offset: Number = 0.5
    rotation_axis: Axis = "z"
    rotation_constraint: Literal["unconstrained", "cone"] = "unconstrained"
    cone_half_angle_degrees: Annotated[float, Meta(ge=0, le=180)] = 45.0
    cone_side: Literal["forward", "mirrored", "both"] = "forward"
    show_motion_direction: bool = True
    show_translation_constraint: bool = True
    show_rotation_constraint: bool = True

    def fault(self) -> tuple[str, str] | None:
        if self.line_min_offset > self.line_max_offset:
            return "line_min_offset", f"is {self.line_min_offset:g}, above line_max_offset, {self.line_max_offset:g}"
        if not any(self.motion_direction):
            return "motion_direction", "is all zeros, which is no direction; an unturned SOMA faces [0, -1, 0]"
        return None


@dataclass(frozen=True)
class ForeignComponent(Record):
    """A component of another tool's. It does nothing here, and is written back as it was read."""

    type: str
    id: Id


Component = TargetPose | InteractionBox | Pivot | ForeignComponent
COMPONENT_TYPES: dict[str, type[TargetPose | InteractionBox | Pivot]] = {
    "target_pose": TargetPose,
    "interaction_box": InteractionBox,
    "pivot": Pivot,
}
