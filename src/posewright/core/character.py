"""A body that can be animated: a skeleton, its skin, and its map to humanoid space."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from posewright.core.arrays import Bools, Floats, Ints
from posewright.core.cache import digest
from posewright.core.joint_limits import Limits
from posewright.core.model import Model
from posewright.core.part import Part
from posewright.core.robot import Robot
from posewright.core.skeleton import Skeleton


@dataclass(frozen=True)
class Twist:
    """A bone that takes only a share of its limb's roll, so that the skin does not wring at one joint."""

    bone: int
    joint: str  # The humanoid joint at the top of the limb: a shoulder or an elbow.
    share: float  # 0 stays as the top of the limb is; 1 rolls as far as its end.


@dataclass(frozen=True, eq=False)
class Origin:
    """The file that a character came from, which is edited when the character is saved.

    A point p of the model is at `scale * rotate(rotation, p) + shift` on the character. With `own_rig`, the character's
    skeleton has the model's bones, by the same names and moved likewise, but hung as a body's are, which the file's
    need not be. Otherwise the rig is new, and the character's parts are the model's, one for one, with the same vertex
    order. Scenery is in neither, but it is still in the model's document.
    """

    model: Model
    rotation: Floats  # (4,)
    scale: float
    shift: Floats  # (3,), metres
    own_rig: bool
    left_out: tuple[Bools, ...] = ()  # If there is scenery: its vertices in each part that the file was read with


@dataclass(frozen=True, eq=False)
class Item:
    """A file of its own that a hand holds."""

    model: Model
    side: str
    placement: Floats  # (4, 4), from its file's world to the character's at rest


@dataclass(frozen=True, eq=False)
class Character:
    """At rest it stands on y = 0, about the origin, facing +Z.

    `bones` maps humanoid joints to bones. Clavicles, toes and fingers may be absent. Where a skeleton has one bone for
    two trunk joints (spine and chest, or neck and head), both map to that bone.
    """

    name: str
    skeleton: Skeleton
    parts: tuple[Part, ...]
    bones: Mapping[str, int]
    stance: Floats  # (bones, 4), the local rotations that put the skeleton in the reference stance
    twists: tuple[Twist, ...] = ()
    origin: Origin | None = None
    robot: Robot | None = None  # Its clips then move only these hinges, within their limits.
    stand_ins: tuple[str, ...] = ()  # Wrists and ankles that its file has no bone for. Theirs move no skin.
    limits: Limits = ()  # The solver keeps to these in place of the usual ranges.
    items: tuple[Item, ...] = ()  # Their models' parts are the last of `parts`.
    solids: tuple[Part, ...] = ()  # Of a robot's model: what collides, which need not be what is seen
    relaxed_hands: bool = False  # Its free fingers curl a little in a document of any style.

    @property
    def surface(self) -> tuple[Part, ...]:
        """What meets the ground and itself."""
        return (*self.solids, *(part for part in self.parts if part.held)) if self.solids else self.parts

    @cached_property
    def digest(self) -> str:
        """Of its skeleton, stance and map, and of the names, shapes and weights of its surface's parts."""
        skeleton, held = self.skeleton, [(part.name, part.held, part.held_vertices is None) for part in self.surface]
        tables: list[Floats | Ints | Bools | None] = [
            skeleton.parents,
            skeleton.offsets,
            skeleton.rotations,
            self.stance,
        ]
        for part in self.surface:
            tables += [part.positions, part.faces, part.bones, part.weights, part.held_vertices]
        arrays = [each for each in tables if each is not None]
        facts = skeleton.names, sorted(self.bones.items()), self.twists, held, [(a.shape, a.dtype.str) for a in arrays]
        return digest(repr(facts), *(each.tobytes() for each in arrays))
