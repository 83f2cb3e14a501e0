"""The verdict of a gate that has nothing to measure."""

from posewright.core.report import Verdict

NO_MOTION = "No motion was given, and a rest pose shows nothing about it."
UNSEEN_SUPPORT = "The motion is said to hang, swim or sit on something that is not in the scene."


def skipped(gate: str, title: str, why: str) -> Verdict:
    return Verdict(gate, title, "", 0.0, (), why, skipped=True)
