"""Changes to a document's text."""

from collections.abc import Iterable
from dataclasses import dataclass

from posewright.posecode.findings import Edit
from posewright.posecode.syntax import NEWLINE, split_lines


@dataclass(frozen=True, slots=True)
class Change:
    """Put `text` in place of a span. An empty span inserts. Changes that come together all refer to the old text."""

    line: int
    column: int
    end_line: int
    end_column: int  # Just past the span
    text: str  # Its lines end in a line feed.

    @classmethod
    def of(cls, edit: Edit) -> "Change":
        return cls(edit.line, edit.column, edit.line, edit.end_column, edit.text)


def newline_of(text: str) -> str:
    """How the first line ends."""
    found = NEWLINE.search(text)
    return found[0] if found else "\n"


def apply(text: str, changes: Iterable[Change]) -> str:
    """The text after the changes, with its own line ends. Insertions at one place keep their order."""
    starts = [int(text.startswith("\ufeff")), *(found.end() for found in NEWLINE.finditer(text)), len(text)]

    def offset(line: int, column: int) -> int:
        return starts[min(line, len(starts)) - 1] + column - 1

    pieces, done, newline = [], 0, newline_of(text)
    for change in sorted(changes, key=lambda each: (each.line, each.column)):
        pieces += [text[done : offset(change.line, change.column)], change.text.replace("\n", newline)]
        done = offset(change.end_line, change.end_column)
    return "".join([*pieces, text[done:]])


def difference(old: str, new: str) -> tuple[Change, ...]:
    """One change, over no more than it must, that makes `old` into `new`; none if only their line ends differ."""
    old, new = ("\n".join(split_lines(text)) for text in (old, new))
    if old == new:
        return ()
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])

    def place(offset: int) -> tuple[int, int]:
        return old.count("\n", 0, offset) + 1, offset - old.rfind("\n", 0, offset)

    return (Change(*place(head), *place(len(old) - tail), new[head : len(new) - tail]),)


def _shared(one: str, other: str) -> int:
    """How many characters both begin with."""
    differing = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))
