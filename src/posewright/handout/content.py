"""What a handout says and shows, whether it is printed or played."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace

import numpy as np
from msgspec import structs

from posewright.core.character import Character
from posewright.core.clip import Clip, Marker
from posewright.core.look import View, parse_view
from posewright.handout.holds import holds_of, with_hold
from posewright.handout.programme_file import Exercise, Paper, Words
from posewright.handout.wording import dose_of, duration, filled
from posewright.posecode.ir import Document
from posewright.render.sheet import MOST_POSES, frame_at

_POSES_WITHOUT_STEPS = 4


@dataclass(frozen=True)
class Instruction:
    title: str
    cue: str
    start: float  # Seconds into the clip
    end: float
    frames: tuple[int, int] | None  # The first and the last of the motion that its picture shows. A hold has none.


@dataclass(frozen=True, eq=False)
class Entry:
    """One exercise."""

    name: str
    dose: tuple[str, ...]
    notes: str
    clip: Clip  # One repetition
    view: View
    instructions: tuple[Instruction, ...]  # The first has a picture.


@dataclass(frozen=True, eq=False)
class Group:
    title: str
    notes: str
    entries: tuple[Entry, ...]


@dataclass(frozen=True, eq=False)
class Handout:
    character: Character
    groups: tuple[Group, ...]
    title: str = ""
    patient: str = ""
    notes: str = ""
    limits: tuple[str, ...] = ()
    words: Words = field(default_factory=Words)
    language: str = "en"
    paper: Paper = "a4"

    @property
    def entries(self) -> list[Entry]:
        return [entry for group in self.groups for entry in group.entries]

    @property
    def text(self) -> str:
        """All of it, to choose fonts by."""
        return " ".join(self._texts())

    def _texts(self) -> Iterator[str]:
        words = self.words
        yield from (self.title, self.patient, self.notes, *self.limits, words.patient, words.limits, words.page)
        yield from (*words.days, *(text for group in self.groups for text in (group.title, group.notes)))
        for entry in self.entries:
            yield from (entry.name, entry.notes, *entry.dose)
            yield from (text for each in entry.instructions for text in (each.title, each.cue))


def instructions_of(character: Character, clip: Clip, words: Words) -> tuple[Instruction, ...]:
    """The start, and each step of a document. A gait or a clip has only pictures, evenly spaced."""
    if not any(marker.line for marker in clip.markers):
        frames = np.linspace(0, clip.frame_count - 1, _POSES_WITHOUT_STEPS, endpoint=not clip.loops).round()
        return tuple(Instruction("", "", 0.0, 0.0, (frame, frame)) for frame in frames.astype(int).tolist())
    found, pictures = [Instruction(words.start, "", 0.0, 0.0, (0, 0))], 1
    for marker, is_hold in zip(clip.markers, holds_of(character, clip), strict=True):
        title, shown = marker.name, None
        if marker.line is None:  # The way back, which no step says. Its picture would be the first again.
            if is_hold:
                continue
            title = words.back
        elif is_hold:
            hold = filled(words.hold, duration(marker.end - marker.start, words))
            title = hold if title.casefold() in hold.casefold() else f"{title}: {hold}"
        elif pictures < MOST_POSES:
            shown, pictures = (frame_at(clip, marker.start), frame_at(clip, marker.end)), pictures + 1
        found.append(Instruction(title, marker.cue, marker.start, marker.end, shown))
    return tuple(found)


def entry_of(character: Character, clip: Clip, exercise: Exercise, document: Document | None, words: Words) -> Entry:
    """clip: one repetition, under the name that is to be shown. document: its source, which has the usual dose."""
    if document is not None:
        usual = {"repeat": document.repeat, **asdict(document.dose)}
        exercise = structs.replace(exercise, **{key: usual[key] for key in usual if getattr(exercise, key) is None})
    clip = with_hold(character, clip, exercise.hold) if exercise.hold else clip
    if parts := exercise.highlights:
        markers = clip.markers or (Marker(clip.name, 0, clip.seconds),)
        clip = replace(clip, markers=tuple(replace(marker, highlights=parts) for marker in markers))
    told = instructions_of(character, clip, words)
    return Entry(clip.name, dose_of(exercise, words), exercise.notes, clip, parse_view(exercise.view), told)
