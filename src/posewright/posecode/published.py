"""A Document as the JSON that the Posecode 0.3 specification publishes."""

from collections.abc import Iterable
from typing import Any

from posewright.posecode.ir import Document, Hold, Step, Target

VERSION = "0.3"


def published_ir(document: Document) -> dict[str, Any]:
    ir = {
        "version": VERSION,
        "kind": document.kind,
        "name": document.name,
        "rig": "humanoid",
        "startPose": document.start_pose,
        "startPoseOverrides": _targets(document.start_overrides) or None,
        "props": list(document.props),
        "clip": document.clip,
        "repeat": document.repeat,
        "phases": [_phase(step) for step in document.steps],
    }
    return _present(ir)


def _phase(step: Step) -> dict[str, Any]:
    def contacts(hold: Hold, key: str) -> list[dict[str, str]]:
        return [{"effector": each.effector, key: each.target} for each in step.contacts if each.hold == hold]

    phase = {
        "name": step.name,
        "durationSec": _number(step.seconds),
        "easing": step.timing,
        "targets": _targets(step.targets),
        "groundLock": list(step.ground_lock),
        "reaches": contacts("reach", "target"),
        "pins": contacts("pin", "anchor"),
        "grips": contacts("grip", "anchor"),
        "turnDeg": None if step.turn is None else _number(step.turn),
        "travel": step.travel and dict(zip("xz", map(_number, step.travel), strict=True)),
        "cue": step.cue or None,
    }
    return _present(phase)


def _targets(targets: Iterable[Target]) -> list[dict[str, Any]]:
    by_joint: dict[str, dict[str, float]] = {}
    for target in targets:
        by_joint.setdefault(target.joint, {})["xyz"[target.axis]] = _number(target.degrees)
    return [
        {"boneId": joint, "euler": dict.fromkeys("xyz", 0) | angles, "axes": sorted(angles)}
        for joint, angles in by_joint.items()
    ]


def _number(value: float) -> float:
    return int(value) if value == int(value) else value


def _present(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}
