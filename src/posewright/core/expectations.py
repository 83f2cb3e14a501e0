"""What a document says should be true of a key pose. The checker reads it, so it imports no NumPy."""

from dataclasses import dataclass

RELATIONS = ("over", "above", "below", "behind", "ahead-of")


@dataclass(frozen=True)
class Expectation:
    """Where one part should end, against another. Each is a joint, a hand or a foot."""

    part: str
    relation: str
    other: str
    line: int
