"""What the author of a character states that the gates should find. Lengths are the character's own centimetres."""

from dataclasses import dataclass
from typing import Literal

from posewright.core.props import Point
from posewright.core.report import Allowance

Range = tuple[float, float]


@dataclass(frozen=True)
class Selection:
    """Some of a character's vertices: a part, some of its connected pieces, those of one colour, or all three."""

    part: str | None = None
    pieces: tuple[int, ...] = ()
    colour: str | None = None  # "#rrggbb", as it is seen

    @property
    def name(self) -> str:
        pieces = f"[{', '.join(map(str, self.pieces[:3]))}{', ...' * (len(self.pieces) > 3)}]" if self.pieces else ""
        return " ".join(filter(None, (self.part, pieces, self.colour)))


@dataclass(frozen=True)
class ExpectedRegion:
    where: Selection
    bones: tuple[str, ...] = ()  # The joints and groups that may move it, as in a regions file. With one it is rigid.
    share: Range | None = None  # Percent of the character's surface
    within: tuple[Point, Point] | None = None  # The least and greatest corner of a box round it, at rest
    stays_on: str | None = None  # A joint that carries `within` through the motion


@dataclass(frozen=True)
class ExpectedArc:
    """A value that is left out is the rest pose's."""

    where: Selection
    radius: float | None = None
    span: float | None = None  # degrees
    taper: float | None = None  # The thin end's thickness over the thick end's
    tolerance: float | None = None  # percent


@dataclass(frozen=True)
class ExpectedPair:
    """Two parts that are each other's reflection."""

    left: Selection
    right: Selection
    bias: Literal["medial", "lateral"] | None = None  # The side of its own width that each has most of its bulk on


@dataclass(frozen=True)
class Expectations:
    regions: tuple[ExpectedRegion, ...] = ()
    arcs: tuple[ExpectedArc, ...] = ()
    pairs: tuple[ExpectedPair, ...] = ()
    allowed: tuple[Allowance, ...] = ()
    holes: tuple[str, ...] = ()  # Parts or limbs that are meant to be seen through
