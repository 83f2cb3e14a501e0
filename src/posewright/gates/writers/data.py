"""A report for programs. It has every reading, not only the faults."""

import json
from math import isfinite
from typing import Any

from posewright.core.report import Reading, Report, Verdict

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
        "gates": {verdict.gate: _verdict(verdict, report.fps) for verdict in report.verdicts},
    }


def report_json(report: Report) -> str:
    return json.dumps(report_data(report), indent=2) + "\n"


def _verdict(verdict: Verdict, fps: float) -> dict[str, Any]:
    return {
        "title": verdict.title,
        "status": verdict.status,
        "unit": verdict.unit,
        "limit": verdict.limit,
        "worst": _amount(verdict.worst),
        "unseen": verdict.unseen,
        "faults": [_reading(fault, fps) | {"advice": fault.advice} for fault in verdict.faults],
        "readings": [_reading(reading, fps) for reading in verdict.readings],
    }


def _reading(reading: Reading, fps: float) -> dict[str, Any]:
    return {
        "subject": reading.subject,
        "amount": _amount(reading.amount),
        "line": reading.line,
        "frame": reading.frame,
        "seconds": round(reading.frame / fps, 3),
        "message": reading.message,
    }


def _amount(value: float) -> float | None:
    return round(value, 3) if isfinite(value) else None
