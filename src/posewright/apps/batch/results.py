"""What came of one source on one character."""

import msgspec

PREVIEW = "preview"  # Among a pair's files, which otherwise go by their suffixes
PREVIEWS = "previews"  # Their folder
PREVIEW_SIZE = (176, 176)


class Finding(msgspec.Struct, frozen=True):
    severity: str  # error, fail, warning or note
    message: str
    line: int | None = None
    advice: str = ""
    gate: str | None = None


class Outcome(msgspec.Struct, frozen=True):
    status: str  # pass, note or fail, as in a report; error if a file was not made; waiting if the batch was stopped
    title: str = ""
    frames: int = 0
    seconds: float = 0.0
    findings: tuple[Finding, ...] = ()
    suffixes: tuple[str, ...] = ()  # Of the files that were asked for and made


class Pair(msgspec.Struct, frozen=True):
    source: str
    character: str
    source_label: str  # The stem of its files
    character_label: str  # Their folder

    def path(self, kind: str) -> str:
        """From the output folder. kind: a suffix, or PREVIEW."""
        own = f"{self.character_label}/{self.source_label}"
        return f"{PREVIEWS}/{own}.jpg" if kind == PREVIEW else own + kind
