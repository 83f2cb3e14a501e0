"""Run every gate over a character and its motion."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from posewright.api.motion import Motion, animate
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.errors import PosewrightError, naming
from posewright.core.report import Allowance, Report
from posewright.formats.atomic import write_atomically
from posewright.formats.hiding import without_parts
from posewright.formats.model import read_animation, read_model
from posewright.gates.expectations import Expectations, ExpectedRegion, Selection
from posewright.gates.expectations_file import read_expectations
from posewright.gates.inspection import inspect
from posewright.gates.own_clip import as_authored
from posewright.gates.subject import Subject
from posewright.outputs.encoders import REPORT_FORMATS, Progress
from posewright.outputs.plan import OutputPlan
from posewright.rig.mesh.sizing import require_height
from posewright.rig.skeleton.grips import with_grips_kept
from posewright.sources.characters import (
    DEFAULT_CHARACTER,
    File,
    is_rigged,
    is_robot_model,
    load_character,
    rigged_character,
)
from posewright.sources.inputs import Inputs, files_named, files_of_character, files_of_ground, files_of_source
from posewright.sources.names import Source, shown_name, split_animation

if TYPE_CHECKING:  # Rigging takes long to import, and only a bare mesh needs it.
    from posewright.api.rigging import Rig
    from posewright.rig.bare import Rigging


@dataclass(frozen=True)
class GateReport(Report):
    """What `gate` found. It has `passed` and `verdicts`, and `report["penetration"]` is one verdict."""

    inputs: Inputs = field(default=(), compare=False, repr=False)  # No save replaces one.

    def save(self, path: File) -> None:
        """Write it as .json, .md, or .html with a picture of each finding."""
        write = REPORT_FORMATS[OutputPlan(self.inputs).claim(path, REPORT_FORMATS)]
        write_atomically(Path(path), write(self).encode())


def gate(
    character: "Character | Rig | File" = DEFAULT_CHARACTER,
    motion: Source | Motion | Clip | None = None,
    *,
    allow: Sequence[str | Sequence[str]] = (),
    phases: Sequence[float] | None = None,
    expect: File | None = None,
    bone_map: File | None = None,
    height: float | None = None,
    hide: Sequence[str] = (),
    unseen_support: bool = False,
    ground: File | None = None,
    progress: Progress | None = None,
) -> GateReport:
    """Measure a character's mesh and rig, and what a motion does to them. A bare mesh is rigged first.

    Args:
        character: A built-in name, a file, a loaded character or a `Rig`.
        motion: Any source, which is solved on the character. A `Motion`, a clip on its skeleton, or an animation in
            its own file is measured as it is.
        allow: Pairs of parts or limbs that may overlap, each "A,B" or (A, B), with an optional reason as a third.
        phases: The fractions of the motion, from 0 to 1, at which to check poses. By default every frame is checked.
        expect: A TOML file of expected regions, curved parts and pairs. A regions file will do.
        bone_map: As for `load_character`, if the character is given by name.
        height: Likewise.
        hide: Likewise.
        unseen_support: As for `animate`.
        ground: As for `animate`.
        progress: Called with the work done, and the work in all.
    """
    phases = None if phases is None else tuple(phases)
    if phases is not None and not (phases and all(0 <= phase <= 1 for phase in phases)):
        raise PosewrightError("phases must each be from 0 to 1, such as 0,0.25,0.5,0.75")
    if phases is not None and motion is None:
        raise PosewrightError("phases are those of a motion; name one, such as --motion gait:walk")
    if ground is not None and (motion is None or isinstance(motion, Motion | Clip)):
        raise PosewrightError(
            "a ground is for a gait or a clip that is still to be solved; name one, such as gait:walk"
        )
    expected = Expectations() if expect is None else read_expectations(Path(expect))
    pairs = [_allowance(pair) for pair in ([allow] if isinstance(allow, str) else allow)]
    expected = replace(expected, allowed=(*expected.allowed, *pairs))
    body, rigging = _body(character, bone_map, height, hide)
    own = own_animation(body, character, motion) if ground is None else None
    subject, source = own or _subject(body, motion, ground)
    subject = replace(subject, phases=phases, expected=_with_allow_list(expected, rigging))
    subject = replace(subject, unseen_support=subject.unseen_support or unseen_support)
    options: list[tuple[str, object]] = [("--motion", motion), ("--expect", expect), ("--map", bone_map)]
    options += [("--ground", ground), ("--height", height and f"{height:g}")]
    options += [("--hide", part) for part in hide]
    options += [("--allow", f"{pair.first},{pair.second}") for pair in pairs]
    options += [("--phases", phases and ",".join(f"{phase:g}" for phase in phases))]
    command = _command(character, options)
    command = command and command + " --unseen-support" * subject.unseen_support
    report = inspect(subject, source, rigging.findings if rigging else None, command, progress)
    moves = (
        motion.inputs if isinstance(motion, Motion) else files_of_source(None if isinstance(motion, Clip) else motion)
    )
    return GateReport(
        **vars(report), inputs=(*files_of_character(body), *moves, *files_of_ground(ground), *files_named(expect))
    )


def _command(character: object, options: Sequence[tuple[str, object]]) -> str | None:
    """The command that measures the same; None where it was given values that have no file."""
    words = ["posewright", "gate", character, *(word for option in options if option[1] for word in option)]
    named = [shown_name(word) for word in words if isinstance(word, str | os.PathLike) and "\n" not in os.fspath(word)]
    return shlex.join(named) if len(named) == len(words) else None


def _with_allow_list(expected: Expectations, rigging: "Rigging | None") -> Expectations:
    """A new rig is held to the regions that it was made with, for each part of which nothing is stated."""
    stated = {region.where.part for region in expected.regions}
    made = [r for r in (rigging.own_regions if rigging else ()) if r.bones and r.part not in stated]
    regions = (ExpectedRegion(Selection(region.part, region.pieces), region.bones) for region in made)
    return replace(expected, regions=(*expected.regions, *regions))


def _allowance(pair: str | Sequence[str]) -> Allowance:
    words = [word.strip() for word in (pair.split(",", 2) if isinstance(pair, str) else pair)]
    if len(words) not in (2, 3) or not all(words[:2]):
        raise PosewrightError(f"an allowed pair is two parts or limbs, such as Sword,leg_right; not {pair!r:.60}")
    return Allowance(*words)


def _body(
    character: "Character | Rig | File", bone_map: File | None, height: float | None, hide: Sequence[str]
) -> "tuple[Character, Rigging | None]":
    require_height(height)
    if (height is not None or hide) and not isinstance(character, str | os.PathLike):
        raise PosewrightError("this character is loaded already; give load_character its height, and what to hide")
    if isinstance(character, Character):
        return character, None
    if not isinstance(character, str | os.PathLike):
        return character.character, character.rigging
    if bone_map is None and Path(character).suffix and not is_robot_model(character):
        model = read_model(character)
        with naming(Path(character)):
            model = without_parts(model, hide)
            if not is_rigged(model):
                from posewright.rig.bare import rig_model

                return (rigging := rig_model(model, height=height)).character, rigging
        return with_grips_kept(rigged_character(model, Path(character), None, height)), None
    return load_character(character, bone_map=bone_map, height=height, hide=hide), None


def own_animation(
    body: Character, file: object, motion: object, fps: float | None = None
) -> tuple[Subject, str] | None:
    """If the motion is `FILE#clip`, and FILE is the one that the character's rig came from."""
    if not (isinstance(file, str | os.PathLike) and isinstance(motion, str | os.PathLike)):
        return None
    source = os.fspath(motion)
    path, animation = split_animation(source)
    if body.origin is None or not body.origin.own_rig or os.path.realpath(path) != os.path.realpath(file):
        return None
    return as_authored(body, body.origin, read_animation(file, animation[1:] or None, fps)), shown_name(source)


def _subject(body: Character, motion: Source | Motion | Clip | None, ground: File | None) -> tuple[Subject, str]:
    """With the name that its findings' lines refer to."""
    if motion is None:
        return Subject.playing(body), body.name
    if not isinstance(motion, Motion | Clip):
        motion = animate(motion, body, ground=ground)
    if isinstance(motion, Motion):
        subject, source = replace(motion.subject, character=body), motion.source
    else:
        subject, source = Subject.playing(body, motion), motion.name
    if subject.clip.skeleton.names != body.skeleton.names:
        raise PosewrightError(
            f"{subject.clip.name} is on another skeleton; give its source, to solve it on {body.name}"
        )
    return subject, source
