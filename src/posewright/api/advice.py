"""Edits that mend a document's failures. Each is solved and measured before it is offered."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from posewright.core.errors import PosewrightError
from posewright.core.report import Reading, Report, Verdict
from posewright.gates.subject import Subject
from posewright.gates.suite import GATES, RIG_GATES
from posewright.posecode.edits import Edit, angle_edits, contact_edits, detour_edits, edited, timing_edits
from posewright.posecode.ir import Document
from posewright.sources.checking import check

MOST_TRIALS = 30  # For one document
MOST_FRAMES = 6_000  # Of all its trials together
_GATES = [gate for gate in GATES if gate not in RIG_GATES]  # No edit mends a rig.

Failure = tuple[str, str, int]  # A gate, what it measured, and the step


def with_advice(report: Report, subject: Subject, text: str, solve: Callable[[Document], Subject]) -> Report:
    """The report, in which each failure that one edit mends has that edit as its advice.

    text: the subject's document. solve: plays another document as the subject's was played.
    """
    failing = {
        _failure(subject, verdict, fault): fault
        for verdict in report.verdicts
        for fault in verdict.faults
        if verdict.blame == "motion" and verdict.severity(fault) == "fail"
    }
    trials, advice, tried = min(MOST_TRIALS, MOST_FRAMES // subject.clip.frame_count), dict[Failure, str](), set[Edit]()
    document = check(text).document
    # Of two failures, the earlier is more often the cause.
    for failure in sorted(failing, key=lambda failure: failure[2]):
        alone = all(gate == failure[0] for gate, _, step in failing if step == failure[2])
        for edit in _edits(document, text, failure, failing[failure], alone):
            if failure in advice or len(tried) >= trials:
                break
            if edit in tried:
                continue
            tried.add(edit)
            trial = _trial(edited(text, edit), solve)
            if trial is not None and (left := _left(trial, failing.keys() - {failure})) is not None:
                result = "mends this and fails nothing new" if left else "makes the motion pass"
                advice = dict.fromkeys(failing.keys() - left, f"{edit.words}: that was tried, and {result}") | advice

    def advised(verdict: Verdict, reading: Reading) -> Reading:
        found = verdict.severity(reading) == "fail" and advice.get(_failure(subject, verdict, reading))
        return replace(reading, advice=found) if found else reading

    verdicts = (replace(each, readings=tuple(advised(each, r) for r in each.readings)) for each in report.verdicts)
    return replace(report, verdicts=tuple(verdicts))


def _failure(subject: Subject, verdict: Verdict, fault: Reading) -> Failure:
    return verdict.gate, fault.subject, subject.step_at(fault.frame) if fault.frame else -1


def _left(trial: Subject, allowed: set[Failure]) -> set[Failure] | None:
    """A trial's failures; None as soon as it has one that is not allowed."""
    left: set[Failure] = set()
    for verdict in (gate(trial) for gate in _GATES):
        left |= {_failure(trial, verdict, fault) for fault in verdict.faults if verdict.severity(fault) == "fail"}
        if left - allowed:
            return None
    return left


def _trial(text: str, solve: Callable[[Document], Subject]) -> Subject | None:
    """None if the edit makes a document that is wrong."""
    checked = check(text)
    try:
        return None if checked.errors else solve(checked.document)
    except PosewrightError:
        return None


def _edits(document: Document, text: str, failure: Failure, fault: Reading, alone: bool) -> Iterator[Edit]:
    """Those that keep most of the movement come first. alone: no other gate fails in its step."""
    gate, part, index = failure
    step = None if index < 0 else document.steps[min(index, len(document.steps) - 1)]
    targets = document.start_overrides if step is None else step.targets
    if gate == "bending" and alone:  # Beside other failures, the angle that is shown is seldom the one that was meant.
        written = [*document.start_overrides, *(target for each in document.steps for target in each.targets)]
        for edit in angle_edits(
            text, [each for each in written if each.line == fault.line], (-fault.amount, fault.amount)
        ):
            yield replace(edit, words=f"if the pose looks as you meant it, {edit.words}")
    if step and gate == "pops":
        yield from timing_edits(text, step)
    if step and gate in ("body", "jams", "props"):
        yield from detour_edits(text, step, part)
    yield from angle_edits(text, [each for each in targets if gate != "bending" or each.line != fault.line], (-20, 20))
    if step and gate in ("locks", "sliding"):
        yield from contact_edits(text, step, part)
