"""What the checker says about a place in a document. Lines and columns count from 1, in characters."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Edit:
    """Put `text` in place of a span of one line. An empty span inserts."""

    line: int
    column: int
    end_column: int  # Just past the span
    text: str


@dataclass(frozen=True, slots=True)
class Finding:
    line: int
    column: int
    end_column: int  # Just past the span
    message: str  # What is wrong
    repair: str = ""  # What to do about it
    fix: Edit | None = None  # The repair, where a program can make it


class LineError(Exception):
    """Gives up on one line. The parser notes the finding and reads on."""

    def __init__(self, finding: Finding) -> None:
        self.finding = finding
