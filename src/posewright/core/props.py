"""Scenery that a body stands on, holds and cannot pass through. World metres."""

from dataclasses import dataclass

Point = tuple[float, float, float]


@dataclass(frozen=True)
class Block:
    """A box along the world's axes."""

    low: Point
    high: Point


@dataclass(frozen=True)
class Rod:
    """A cylinder between two points."""

    start: Point
    end: Point
    radius: float


@dataclass(frozen=True)
class Prop:
    kind: str  # chair, wall, bar, box or dip-bars; or the name of a scene's cube
    blocks: tuple[Block, ...] = ()
    rods: tuple[Rod, ...] = ()
    turn: tuple[float, float, float, float] | None = None  # About the world's origin, of all of its blocks and rods
    colour: Point | None = None  # Linear RGB. By default it goes by the kind.
