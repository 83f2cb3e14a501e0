"""Editor intelligence, for any Posecode text."""

from typing import Literal

import msgspec

from posewright.api.editing import Draft
from posewright.api.formatting import format_document
from posewright.api.turning import turned
from posewright.apps.studio.exchange import quick
from posewright.apps.studio.sources import checked_text
from posewright.apps.studio.studio import Studio


class Text(msgspec.Struct):
    text: str


class Place(Text):
    line: int
    column: int


class Layout(Text):
    mirror: bool


class Turn(Text):
    step: int | None
    joint: str
    axis: Literal[0, 1, 2]
    degrees: float
    both_sides: bool


def analyse(_: Studio, asked: Text) -> object:
    draft = Draft(asked.text)
    return {"tokens": draft.tokens(), "diagnostics": draft.diagnostics(), "outline": draft.outline()}


def turn(_: Studio, asked: Turn) -> str:
    return turned(Draft(asked.text), asked.step, asked.joint, asked.axis, asked.degrees, asked.both_sides).text


ROUTES = [
    quick("/posecode/analyse", Text, analyse),
    quick("/posecode/complete", Place, lambda _, at: Draft(at.text).completions(at.line, at.column)),
    quick("/posecode/hover", Place, lambda _, at: Draft(at.text).hover(at.line, at.column)),
    quick("/posecode/format", Layout, lambda _, asked: format_document(checked_text(asked.text), mirror=asked.mirror)),
    quick("/posecode/turn", Turn, turn),
]
