"""Words and verdicts that several gates share."""

from collections.abc import Sequence

from posewright.core.report import Verdict

NO_MOTION = "No motion was given, and a rest pose shows nothing about it."


def skipped(gate: str, title: str, why: str) -> Verdict:
    return Verdict(gate, title, "", 0.0, (), why, skipped=True)


def listed(names: Sequence[str], most: int = 6) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
