"""The share of planted defects that the gates catch, and their false alarms. Run: python -m benchmarks defects

`python -m benchmarks.defects FILE.png` draws each kind's smallest and middle size on the mannequin, to look at.
"""

import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from PIL import Image, ImageDraw

import posewright as pw
from benchmarks.inputs import SHARED
from benchmarks.planted.kinds import KINDS, ROBOT_KINDS, Kind
from posewright.bodies.mannequin import Proportions, build_mannequin
from posewright.core.character import Character
from posewright.core.report import Verdict
from posewright.gates import suite
from posewright.gates.motion.gait_direction import gait_direction
from posewright.gates.motion.wrap import wrap
from posewright.gates.subject import Subject
from posewright.gates.writers.wording import worst_first

GATES = (*suite.GATES, wrap, gait_direction)
BUILDS = {"a child": Proportions(1.15, head_size=1.35, leg_length=0.9), "a stout man": Proportions(1.85, girth=1.35)}
FILES = (
    "rigged/female.glb",
    "bare/zombie.glb",
    "crowd/low-poly-suit-arms-60-merged.glb",
    "crowd/valid-f-casual-arms-45-merged.glb",
)


@dataclass(frozen=True)
class Trial:
    kind: Kind
    body: str
    size: int  # 0 is not noticeable.
    failed: frozenset[str]  # The gates that fail it, and pass its clean twin

    @property
    def caught(self) -> bool:
        return bool(self.failed & set(self.kind.gates.split()))


@lru_cache(maxsize=16)
def clean(source: str, body: Character) -> Subject:
    return pw.animate(source, body).subject


def planted(kind: Kind, size: int, source: str, body: Character) -> Subject:
    if kind.in_body:
        return pw.animate(source, kind.in_body(body, kind.sizes[size])).subject
    return kind.in_motion(clean(source, body), kind.sizes[size])


def verdicts(subject: Subject) -> list[Verdict]:
    return [gate(subject) for gate in GATES]


@lru_cache(maxsize=16)
def failed(subject: Subject) -> frozenset[str]:
    return frozenset(verdict.gate for verdict in verdicts(subject) if verdict.status == "fail")


def trials(kinds: Iterable[Kind], name: str, body: Character, twins: dict[tuple[str, str], bool]) -> Iterator[Trial]:
    """twins: is told, by body and source, whether each clean twin fails."""
    for kind in kinds:
        for source in kind.sources:
            alarms = failed(clean(source, body))
            twins[name, source] = bool(alarms)
            for size in range(len(kind.sizes)):
                with suppress(pw.PosewrightError):  # A body that cannot play the source at all needs no gate.
                    yield Trial(kind, name, size, failed(planted(kind, size, source, body)) - alarms)


def bodies() -> Iterator[tuple[str, Character]]:
    yield "the mannequin", pw.load_character()
    yield from ((name, build_mannequin(proportions)) for name, proportions in BUILDS.items())
    yield from ((name, pw.load_character(SHARED / "characters" / name)) for name in FILES)


def rows() -> list[tuple[str, str]]:
    twins: dict[tuple[str, str], bool] = {}
    found = [trial for name, body in bodies() for trial in trials(KINDS, name, body, twins)]
    found += trials(ROBOT_KINDS, "the G1", pw.load_character("unitree_g1"), twins)
    visible, slight = [each for each in found if each.size], [each for each in found if not each.size]
    missed, alarms = [each for each in visible if not each.caught], [each for each in slight if each.failed]
    for each in (*missed, *alarms):
        what = "missed" if each.size else "false alarm"
        print(
            f"{what}: {each.kind.name}, {each.kind.sizes[each.size]:g}, on {each.body}", *each.failed, file=sys.stderr
        )

    for name, source in (twin for twin, fails in twins.items() if fails):
        print(f"false alarm: a clean twin on {name}: {source}", file=sys.stderr)

    def share(count: int, total: int) -> str:
        return f"{count / total:.1%}: {count:,} of {total:,}"

    return [
        (
            f"Noticeable defects of {len(KINDS) + len(ROBOT_KINDS)} kinds that are caught",
            share(len(visible) - len(missed), len(visible)),
        ),
        ("False alarms on their clean twins", share(sum(twins.values()), len(twins))),
        ("False alarms on defects too small to notice", share(len(alarms), len(slight))),
    ]


def draw(path: str) -> None:
    body, (width, height), columns = pw.load_character(), (375, 210), 6
    sheet = Image.new("RGB", (columns * width, -(-2 * len(KINDS) // columns) * height), "white")
    for index, (kind, size) in enumerate((kind, size) for kind in KINDS for size in (0, 1)):
        worst = (
            verdict
            for verdict in verdicts(planted(kind, 2, kind.sources[0], body))
            if verdict.gate in kind.gates.split()
        )
        reading = next(fault for verdict in worst for fault in worst_first(verdict))
        picture = suite.draw_reading(planted(kind, size, kind.sources[0], body), reading, marked=False)
        corner = index % columns * width, index // columns * height
        sheet.paste(Image.open(io.BytesIO(picture)).resize((width, height)), corner)
        ImageDraw.Draw(sheet).text(corner, f" {kind.name}: {kind.sizes[size]:g}", "black")
    sheet.save(path)


if __name__ == "__main__":
    draw(sys.argv[1])
