"""Approach coverage of a primitive, or of each primitive in a scene: in words, as data, and from above."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from posewright.api.primitives import CheckedDocument
from posewright.api.scenes import Behaviors
from posewright.authoring.coverage import Rehearsal, Trial, Way, cubes_of, rehearsal_in
from posewright.core.character import Character
from posewright.core.errors import naming
from posewright.formats.atomic import write_atomically
from posewright.outputs.encoders import Progress
from posewright.render.plan_view import Figure, Panel, encode_plan
from posewright.scene.documents import Primitive, Scene, Transform, Vector, read_primitive
from posewright.sources.documents import document_file

ENOUGH = 0.95  # Of the approaches that the pivot allows
_WORKS, _FAILS, _OUTSIDE = (46, 150, 88), (214, 62, 50), (226, 160, 60)
_BOX, _CUBE = (70, 110, 210), (70, 74, 84)
_MOST_WAYS, _MOST_REASONS = 4, 6


@dataclass(frozen=True, eq=False)
class Coverage:
    name: str
    rehearsal: Rehearsal
    trials: Sequence[Trial]

    @property
    def score(self) -> tuple[int, int]:
        """How many of the allowed approaches work, and how many there are."""
        allowed = [trial.works for trial in self.trials if trial.allowed]
        return sum(allowed), len(allowed)

    @property
    def passed(self) -> bool:
        works, allowed = self.score
        return works > 0 and works >= ENOUGH * allowed

    def headline(self) -> str:
        return "{}: {} of {} approaches work".format(self.name, *self.score)

    def reasons(self, allowed: bool) -> list[str]:
        """Faults that differ only in their figures are told once, with the ways that have them."""
        groups: dict[str, list[tuple[str, Way]]] = defaultdict(list)
        for trial in self.trials:
            for fault in trial.faults if trial.allowed == allowed else ():
                groups[re.sub(r"[\d.]+", "", fault)].append((fault, trial.way))
        return [_reason(group) for group in sorted(groups.values(), key=len, reverse=True)]

    def text(self) -> str:
        lines = [f"  {reason}" for reason in self.reasons(True)]
        others = [each.works for each in self.trials if not each.allowed]
        headline = self.headline() + f", and {sum(others)} of {len(others)} from beyond its limits" * bool(others)
        return "\n".join([headline, *lines, *(f"  beyond the limits: {each}" for each in self.reasons(False))])

    def data(self) -> dict[str, Any]:
        rows = [
            asdict(each.way) | {"allowed": each.allowed, "faults": each.faults} | each.figures for each in self.trials
        ]
        return {"name": self.name, "passed": self.passed, "approaches": rows}

    def panel(self) -> Panel:
        paths = [
            Figure([complex(*place) for place in trial.path], _colour(trial))
            for trial in sorted(self.trials, key=lambda trial: (not trial.works, trial.allowed))
        ]
        boxes = [Figure(_footprint(*box), _BOX, "outline") for box in self.rehearsal.boxes()]
        cubes = [
            Figure(_footprint(cube.transform, (cube.dimensions.width, cube.dimensions.depth, 0)), _CUBE, "solid")
            for cube in self.rehearsal.cubes
        ]
        legend = [(_WORKS, "Works; the dot is the start"), (_BOX, "Interaction box")]
        legend += [(_FAILS, reason) for reason in self.reasons(True)[:_MOST_REASONS]]
        legend += [(_OUTSIDE, f"Beyond the limits: {reason}") for reason in self.reasons(False)[:_MOST_REASONS]]
        return Panel(self.headline(), [*boxes, *paths, *cubes], legend)


def coverage_of(
    checked: CheckedDocument,
    character: Character | None = None,
    behaviors: Behaviors = (),
    progress: Progress | None = None,
) -> Iterator[Coverage]:
    """A scene's instances are played among the cubes that are nested in them. Those that are alike are played once."""
    document, folder, seen = checked.document, checked.path.parent, []
    if isinstance(document, Primitive) and document.sequences:
        rehearsal = Rehearsal(document, folder, character, behaviors=behaviors)
        yield Coverage(document.name or checked.name, rehearsal, rehearsal.fan(progress))
    for instance in document.smart_primitives if isinstance(document, Scene) else ():
        assert isinstance(document, Scene)
        cubes, file = cubes_of(document, instance), document_file(instance.reference, Primitive, folder)
        shapes = [(_rounded(cube.transform), cube.dimensions) for cube in cubes]
        if not instance.behavior or (key := (file, instance.behavior, shapes)) in seen:
            continue
        seen.append(key)
        with naming(f'the instance "{instance.name}"'):
            rehearsal = rehearsal_in(document, instance, read_primitive(file), file.parent, character, behaviors)
            trials = rehearsal.fan(progress)
        yield Coverage(instance.name, rehearsal, trials)


def save_picture(coverages: Sequence[Coverage], path: Path) -> None:
    write_atomically(path, encode_plan([coverage.panel() for coverage in coverages]))


def _reason(group: list[tuple[str, Way]]) -> str:
    ways = [
        f"{'run' if way.run else 'walk'} at {way.degrees:g}°" + f" {way.offset:+g} m" * bool(way.offset)
        for _, way in group[:_MOST_WAYS]
    ]
    return f"{group[0][0]} ({', '.join(ways)}{f' and {len(group) - _MOST_WAYS} more' * (len(group) > _MOST_WAYS)})"


def _colour(trial: Trial) -> tuple[int, int, int]:
    return _WORKS if trial.works else _FAILS if trial.allowed else _OUTSIDE


def _footprint(at: Transform, sizes: Vector) -> list[complex]:
    corners = ((x * sizes[0] / 2, y * sizes[1] / 2, 0.0) for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1)))
    return [complex(*(at @ Transform(corner)).translation[:2]) for corner in corners]


def _rounded(at: Transform) -> list[float]:
    return [round(value, 4) for value in (*at.translation, *at.rotation)]
