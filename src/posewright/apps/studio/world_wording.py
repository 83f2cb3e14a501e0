"""Errors about primitives, scenes and routes, in the words of the page: its controls, and no flags or JSON paths."""

import re

from posewright.scene.behaviors import OWN_BEHAVIORS_ADVICE
from posewright.scene.documents import DocumentError
from posewright.sources.footage import OTHER_RIG_ADVICE

_PATH = re.compile(r"\$((?:\.\w+|\[\d+\])*)")
_FILE_PROBLEM = re.compile(rf"(?:(?<=\.json):(\d+):\d+: |^|(?<=: )){_PATH.pattern}: ", re.MULTILINE)
_REPEAT = re.compile(rf"is already the (\w+) of {_PATH.pattern};")
_ADVICE = {
    re.escape(OWN_BEHAVIORS_ADVICE): "(set the instance's Behavior in Scene)",
    re.escape(OTHER_RIG_ADVICE).replace(r"\{rig\}", r"\w+"): "choose another with Browse clips",
    re.escape('; "posewright check" lists them'): "",
}
# The controls whose labels are not their fields' names, spelt out
_LABELS = {
    "cone_half_angle_degrees": "Half Angle",
    "euler_degrees": "Rotation",
    "frame_index": "Frames",
    "line_max_offset": "Greatest offset",
    "line_min_offset": "Least offset",
    "max_tokens": "Most tokens",
    "min_tokens": "Fewest tokens",
    "motion_direction": "Motion Direction",
    "node_ids": "Steps",
    "parent_id": "Parent",
    "pivot_node_id": "Pivot",
    "reference": "File",
    "rotation_xyzw": "Rotation",
    "sample_time_seconds": "Sample time",
    "transition_early_by_frames": "Transition Early By",
}
_FIELD = re.compile(rf"\b(?:{'|'.join(name for name in _LABELS if '_' in name)})\b")


def without_paths(message: str) -> str:
    """A fault in a file's text keeps its line and its field's own name, for it is mended in that text."""

    def place(found: re.Match[str]) -> str:
        line, field = found[1], _last_field(found[2])
        return f", line {line}: " * bool(line) + (f'"{field}" ' if field else "the document ")

    message = _FILE_PROBLEM.sub(place, _REPEAT.sub(r"is the \1 of something else too;", message))
    for advice, words in _ADVICE.items():
        message = re.sub(advice, words, message)
    return message.replace('" expected ', '": expected ')


def refused_edit(error: DocumentError) -> str:
    """An edit changes one control, so its first problem is told, by that control's label."""
    problem = error.problems[0]
    field, cause = _last_field(problem.path), _FIELD.sub(lambda found: _LABELS[found[0]], problem.message)
    label = _LABELS.get(field, field.replace("_", " ").capitalize()) or "The document"
    if cause.endswith('found ""'):
        return f"{label} cannot be empty"
    return f"{label}{':' * cause.startswith('expected')} {cause}"


def _last_field(path: str) -> str:
    return str(["", *re.findall(r"\.(\w+)", path)][-1])
