"""What primitives and scenes have in common."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from typing import Annotated, Literal

from msgspec import Meta

from posewright.core.limits import MAX_WORLD_METRES
from posewright.scene.documents.fields import Record
from posewright.scene.documents.transforms import Triple

SCHEMA_VERSION = 1

Rig = Literal["soma", "unitree_g1"]
Id = Annotated[int, Meta(ge=1, le=2**53)]  # A browser holds no larger one exactly.
Name = Annotated[str, Meta(min_length=1, max_length=1_000)]
Size = Annotated[float, Meta(ge=0, le=MAX_WORLD_METRES)]
Colour = Annotated[tuple[float, ...], Meta(min_length=3, max_length=4)]  # sRGB, 0 to 1, and perhaps alpha


@dataclass(frozen=True)
class Camera(Record):
    """Where the editor last looked from. Angles are in degrees."""

    pos: Triple = (-7.0, -7.0, 5.0)
    pivot: Triple = (0.0, 0.0, 1.0)
    pitch: float = -22.0
    yaw: float = -135.0
    fov: float = 45.0
    near: float = 0.01
    far: float = 1000.0


def free_name(wanted: str, taken: Iterable[str]) -> str:
    """The name itself, or else it with the first number that makes it new: "Node", "Node 2"..."""
    names = set(taken)
    if wanted not in names:
        return wanted
    stem, _, number = wanted.rpartition(" ")
    stem = stem if stem and number.isdecimal() else wanted
    return next(name for number in count(2) if (name := f"{stem} {number}") not in names)
