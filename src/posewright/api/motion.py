"""Solve a source on a character; measure and save the result."""

import os
from functools import cached_property
from pathlib import Path

from posewright.api.characters import DEFAULT_CHARACTER, load_character
from posewright.api.checking import Checked, check
from posewright.api.outputs import MOTION_FORMATS, REPORT_FORMATS, Progress, writable_suffix
from posewright.api.sources import Source
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_FPS
from posewright.core.looping import looped, require_room
from posewright.core.report import Report, Verdict
from posewright.formats.atomic import write_atomically
from posewright.gates.contact_misses import contact_misses
from posewright.gates.subject import Subject
from posewright.gates.suite import measure
from posewright.motion.timeline import authored_lines, timeline
from posewright.solve.solver import solve


class Motion:
    """A solved motion on its character. `animate` makes one."""

    def __init__(self, subject: Subject, source: str, loops: int) -> None:
        self._subject, self._source = subject, source
        self.character: Character = subject.character
        self.clip: Clip = looped(subject.clip, loops)

    def __repr__(self) -> str:
        return f"<Motion {self.clip.name!r}: {self.frame_count} frames on {self.character.name}>"

    @property
    def frame_count(self) -> int:
        return self.clip.frame_count

    @cached_property
    def report(self) -> Report:
        """Measured over one loop, when first asked for."""
        return measure(self._subject, self._source)

    @property
    def contacts(self) -> Verdict:
        """How near each contact came. This part of the report costs nothing to ask for."""
        return contact_misses(self._subject)

    def save(self, path: str | os.PathLike[str], progress: Progress | None = None) -> None:
        """Write a .glb, .bvh, .gif, .mp4 or .png. progress: called with a movie's frames done, and their number."""
        encode = MOTION_FORMATS[writable_suffix(Path(path), MOTION_FORMATS)]
        write_atomically(Path(path), encode(self.character, self.clip, progress))

    def save_report(self, path: str | os.PathLike[str]) -> None:
        """Write the report as .json, .md or .html."""
        write = REPORT_FORMATS[writable_suffix(Path(path), REPORT_FORMATS)]
        write_atomically(Path(path), write(self.report).encode())


def animate(
    source: Source | Checked,
    character: Character | str | os.PathLike[str] = DEFAULT_CHARACTER,
    *,
    fps: float = 30.0,
    loops: int = 1,
    true_scale: bool = False,
) -> Motion:
    """Solve a Posecode document on a character.

    source: a path, `example:NAME`, `-` for standard input, the document's own text, or what `check` returned.
    loops: how many times the movement is played. The document's `repeat` does not change it.
    true_scale: keep props and travel at their written sizes. Otherwise they scale with the body.
    """
    if not 1 <= fps <= MAX_FPS:
        raise PosewrightError(f"fps must be from 1 to {MAX_FPS:g}, not {fps:g}")
    if loops < 1 or loops % 1:
        raise PosewrightError(f"loops must be a whole number of at least 1, not {loops}")
    checked = source if isinstance(source, Checked) else check(source)
    intent = timeline(checked.document, float(fps))
    require_room(sum(phase.frames for phase in intent.phases), int(loops))
    body = character if isinstance(character, Character) else load_character(character)
    subject = Subject(body, intent, solve(intent, body, true_scale), authored_lines(checked.document))
    return Motion(subject, checked.name, int(loops))
