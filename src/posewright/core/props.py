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
    kind: str  # chair, wall, bar, box or dip-bars
    blocks: tuple[Block, ...] = ()
    rods: tuple[Rod, ...] = ()
