"""An open document, with the arithmetic between our columns and the editor's."""

from bisect import bisect_right
from itertools import accumulate

from lsprotocol import types
from pygls.workspace import PositionCodec

from posewright.authoring.editing import Change, Draft
from posewright.posecode.editor.changes import newline_of
from posewright.posecode.syntax import split_lines


class Page:
    """Ours count characters from 1. An editor counts from 0, in the code units that it asked for."""

    def __init__(self, text: str, codec: PositionCodec) -> None:
        self.draft = Draft(text)
        self.lines = split_lines(text)
        self._units = codec.client_num_units
        self._mark = self._units("\ufeff") * text.startswith("\ufeff")  # It is no part of our first line.
        self._newline = newline_of(text)

    def position(self, line: int, column: int) -> types.Position:
        if line > len(self.lines):
            line, column = len(self.lines), len(self.lines[-1]) + 1
        before = self.lines[line - 1][: column - 1]
        return types.Position(
            line - 1, (len(before) if before.isascii() else self._units(before)) + self._mark * (line == 1)
        )

    def span(self, line: int, column: int, end_column: int) -> types.Range:
        return types.Range(self.position(line, column), self.position(line, end_column))

    def whole_lines(self, first: int, last: int) -> types.Range:
        """Without the first one's indentation."""
        first, last = min(first, len(self.lines)), min(last, len(self.lines))
        opening = self.lines[first - 1]
        start = self.position(first, len(opening) - len(opening.lstrip()) + 1)
        return types.Range(start, self.position(last, len(self.lines[last - 1]) + 1))

    def cursor(self, position: types.Position) -> tuple[int, int]:
        text = self.lines[position.line] if position.line < len(self.lines) else ""
        units = position.character - self._mark * (position.line == 0)
        return position.line + 1, bisect_right(list(accumulate(map(self._units, text))), units) + 1

    def edit(self, change: Change) -> types.TextEdit:
        span = types.Range(self.position(change.line, change.column), self.position(change.end_line, change.end_column))
        return types.TextEdit(span, change.text.replace("\n", self._newline))
