"""A report for programs. It has every reading, not only the faults."""

import json
from dataclasses import asdict
from math import isfinite
from typing import Any

from posewright.core.report import Closing, Reading, Report, Verdict
from posewright.gates.writers.wording import phases_gated, still_wrong

VERSION = 1


def report_data(report: Report) -> dict[str, Any]:
    return {
        "version": VERSION,
        "motion": report.motion,
        "source": report.source,
        "character": report.character,
        "frames": report.frame_count,
        "fps": report.fps,
        "passed": report.passed,
        "gates": {verdict.gate: _verdict(verdict, report) for verdict in report.verdicts},
    } | (_closing(report, report.closing) if report.closing else {})


def report_json(report: Report) -> str:
    return json.dumps(report_data(report), indent=2) + "\n"


def _closing(report: Report, closing: Closing) -> dict[str, Any]:
    gated = [round(report.phase(frame), 4) for frame in closing.frames]
    return {
        "steps": [asdict(step) for step in closing.steps],
        "dominant_bones": [asdict(region) for region in closing.dominance],
        "allowed_pairs": [asdict(pair) for pair in closing.allowed],
        "phases": {"gated": gated, "frames": closing.frames, "not_gated": phases_gated(report, closing)[1]},
        "assumptions": closing.assumptions,
        "still_wrong": still_wrong(report),
    }


def _verdict(verdict: Verdict, report: Report) -> dict[str, Any]:
    return {
        "title": verdict.title,
        "status": verdict.status,
        "fault_of": verdict.blame,
        "unit": verdict.unit,
        "limit": verdict.limit,
        "worst": None if verdict.skipped else _amount(verdict.worst),
        "unseen": verdict.unseen,
        "coverage": dict(verdict.coverage),
        "faults": [_reading(fault, verdict, report) | {"advice": fault.advice} for fault in verdict.faults],
        "readings": [_reading(reading, verdict, report) for reading in verdict.readings],
    }


def _reading(reading: Reading, verdict: Verdict, report: Report) -> dict[str, Any]:
    frame, bound = reading.frame, verdict.bound(reading)
    return {
        "subject": reading.subject,
        "amount": _amount(reading.amount),
        "unit": bound.unit,
        "at_least" if bound.least else "at_most": bound.limit,
        "fails_at": None if verdict.advisory or reading.advisory else bound.fails_at,
        "status": verdict.severity(reading),
        "line": reading.line,
        "frame": frame,
        "seconds": None if frame is None else round(frame / report.fps, 3),
        "phase": None if frame is None else round(report.phase(frame), 4),
        "message": reading.message,
    }


def _amount(value: float) -> float | None:
    return round(float(value), 3) if isfinite(value) else None
