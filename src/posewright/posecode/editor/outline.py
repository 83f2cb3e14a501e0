"""A document's start pose and steps, with their lines and their times."""

from dataclasses import dataclass
from typing import Literal

from posewright.posecode.parser import Parsed
from posewright.posecode.vocabulary import DECLARATIONS
from posewright.posecode.writing import number_text


@dataclass(frozen=True, slots=True)
class Section:
    kind: Literal["start", "step"]
    step: int | None  # Counted from 0; None for the start pose
    name: str
    detail: str  # Such as "1.5s settle"
    line: int
    end_line: int  # The last that has words on it
    starts_at: float  # Seconds
    ends_at: float  # When its key pose is reached


def outline(parsed: Parsed) -> tuple[Section, ...]:
    """In the order of the text. A start pose that is not written has no section."""
    headings = {step.line for step in parsed.draft.steps}
    ends: dict[int, int] = {}
    opening = start = 0
    for statement in parsed.statements:
        if statement.words[0] in DECLARATIONS or statement.line in headings:
            opening = statement.line
            start = start or opening * (statement.words[0] == "pose")
        ends[opening] = statement.line
    sections = [Section("start", None, "Start", parsed.draft.start_pose, start, ends[start], 0.0, 0.0)] if start else []
    seconds = 0.0
    for index, step in enumerate(parsed.draft.steps):
        name, detail = step.name or f"Step {index + 1}", f"{number_text(step.seconds)}s {step.timing}"
        times = seconds, round(seconds + step.seconds, 9)
        sections.append(Section("step", index, name, detail * bool(step.seconds), step.line, ends[step.line], *times))
        seconds = times[1]
    return tuple(sorted(sections, key=lambda section: section.line))
