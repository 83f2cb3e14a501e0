"""What a body is asked to do at every frame: the dense kind of `Intent`, from capture or from a gait."""

from dataclasses import dataclass
from typing import Literal

from posewright.core.arrays import Floats
from posewright.core.clip import Marker

Side = Literal["left", "right"]


@dataclass(frozen=True)
class Footfall:
    """Frames in which one foot bears weight. The foot's wanted pitch says whether on its heel, sole or ball.

    In a cycle, `last` may lie past the trace's end, and then continues from its start.
    """

    side: Side
    first: int
    last: int  # Inclusive


@dataclass(frozen=True, eq=False)
class Trace:
    """Motion in humanoid space, for no character in particular. Frame i is at i / fps seconds.

    Lengths are in legs: one leg is the height of the hip joints above the floor in the reference stance.
    """

    name: str
    fps: float
    angles: Floats  # (frames, joints, 3), radians, as `core.humanoid` defines them; unwrapped over time
    path: Floats  # (frames, 3), legs: the point midway between the hip joints. The floor is y = 0.
    footfalls: tuple[Footfall, ...] = ()
    cycle: bool = False  # The last frame is the first again, displaced along the floor and turned about Y.
    markers: tuple[Marker, ...] = ()
    # (frames, joints), legs: how far the skin around each joint is above the floor. Where it is zero, a hand, a knee
    # or the trunk rests there. None says that only feet do.
    clearances: Floats | None = None

    @property
    def frame_count(self) -> int:
        return len(self.angles)

    @property
    def seconds(self) -> float:
        return (self.frame_count - 1) / self.fps
