"""What was measured on a motion, and what its author can do about it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    """One measurement of one thing."""

    subject: str  # What was measured, such as `foot_left`
    amount: float  # In its verdict's unit
    frame: int  # Where it is worst
    line: int | None  # In the source document
    message: str  # The measurement in words
    advice: str = ""  # What to change if it is over the limit


@dataclass(frozen=True)
class Verdict:
    """All that one gate measured."""

    gate: str  # A stable name for programs, such as `sliding`
    title: str
    unit: str  # cm or degrees
    limit: float
    readings: tuple[Reading, ...]
    unseen: str  # What the gate did not look at
    advisory: bool = False  # Its faults are worth knowing, but fail nothing.

    @property
    def faults(self) -> tuple[Reading, ...]:
        """The readings over the limit. One that is not a number is a fault too."""
        return tuple(reading for reading in self.readings if not reading.amount <= self.limit)

    @property
    def worst(self) -> float:
        return max((reading.amount for reading in self.readings), default=0.0)

    @property
    def status(self) -> str:
        """pass, note or fail."""
        return "pass" if not self.faults else "note" if self.advisory else "fail"


@dataclass(frozen=True)
class Report:
    motion: str
    source: str
    character: str
    frame_count: int
    fps: float
    verdicts: tuple[Verdict, ...]

    @property
    def passed(self) -> bool:
        return all(verdict.status != "fail" for verdict in self.verdicts)

    def __getitem__(self, gate: str) -> Verdict:
        return {verdict.gate: verdict for verdict in self.verdicts}[gate]
