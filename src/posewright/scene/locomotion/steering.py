"""Where a walking character can get to among solid cubes. Places and velocities on the floor are z + ix."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from posewright.scene.boxes import Box

# Assumptions.
SLIDING = 0.6  # A wall that leaves this share of the velocity is walked along. One that is met more squarely stops.
TICK = 0.1  # Seconds


@dataclass(frozen=True)
class Way:
    """The places that a velocity leads to, one for each TICK from now."""

    places: Sequence[complex]
    obstacle: Box | None  # The cube that it ends at

    @property
    def seconds(self) -> float:
        return (len(self.places) - 1) * TICK

    def at(self, seconds: float) -> tuple[complex, complex]:
        """The place and the velocity."""
        tick = max(min(int(seconds / TICK), len(self.places) - 2), 0)
        step = self.places[min(tick + 1, len(self.places) - 1)] - self.places[tick]
        return self.places[tick] + step * (min(seconds, self.seconds) / TICK - tick), step / TICK


def clear_of(cubes: Sequence[Box], radius: float, place: complex) -> complex:
    """The place, moved back from each cube that is nearer than the radius. In too narrow a gap it stays."""
    moved = place
    for cube in (*cubes, *cubes):  # Twice, for a corner between two
        gap, out = cube.way_out(moved)
        moved += (radius - gap) * out * (0 < gap < radius)
    return (
        moved if all(cube.way_out(moved)[0] >= min(cube.way_out(place)[0], 0.9 * radius) for cube in cubes) else place
    )


def way_among(
    cubes: Sequence[Box],
    radius: float,
    place: complex,
    now: complex,
    wanted: complex,
    lag: float,
    seconds: float,
    can_mount: Callable[[Box, complex], bool],
) -> Way:
    """The velocity goes from `now` to `wanted`, and so falls `lag` seconds of their difference behind.

    radius: how near to a cube the character's middle may come. can_mount: whether a cube is a step, from a place.
    """
    places, sweep = [place], max(abs(now), abs(wanted)) * seconds + radius
    # One who starts nearer than that, as after sitting, may stay so near.
    near = [(cube, min(gap, radius)) for cube in cubes if 0 < (gap := cube.way_out(place)[0]) < sweep]
    for tick in range(int(seconds / TICK) + 1):
        left = [max(1 - (tick + k) * TICK / (3 * lag), 0) ** 3 for k in (0, 1)]
        step = wanted * TICK + (now - wanted) * lag * (left[0] - left[1])
        ahead = place + step
        close = [(cube, room) for cube, room in near if cube.way_out(ahead)[0] < 2 * radius]
        close = [(cube, room) for cube, room in close if not can_mount(cube, place)]
        for cube, room in close * 2:  # Twice, for a corner between two
            gap, out = cube.way_out(ahead)
            if gap < room:
                facing_gap, facing = cube.way_out(place)  # A thin cube is left by the side that it was met on.
                ahead += (
                    (room - gap) * out if gap > 0 else (room - facing_gap - ((ahead - place) / facing).real) * facing
                )
        squeezed = any(cube.way_out(ahead)[0] < 0.9 * room for cube, room in close)
        if close and (squeezed or abs(ahead - place) < SLIDING * abs(step)):
            return Way(places, min(close, key=lambda each: each[0].way_out(ahead)[0])[0])
        places.append(place := ahead)
    return Way(places, None)
