"""A dose and a person's limits, in words for a patient."""

from posewright.core.joint_limits import JointLimit, Limits, opposite
from posewright.core.ranges import kind_of
from posewright.handout.programme_file import Exercise, Words

_PARTS = {"spine": "lower back", "chest": "upper back"}
_ACTIONS = {
    "flex": "bend",
    "extend": "bend backwards",
    "abduct": "move out to the side",
    "adduct": "move inwards",
    "rotate-in": "turn inwards",
    "rotate-out": "turn outwards",
    "pronate": "turn the palm down",
    "supinate": "turn the palm up",
    "dorsiflex": "pull the foot up",
    "plantarflex": "point the foot",
    "twist-left": "turn to the left",
    "twist-right": "turn to the right",
}
_OWN_ACTIONS = {
    ("shoulder", "flex"): "raise the arm forwards",
    ("shoulder", "extend"): "take the arm backwards",
    ("shoulder", "abduct"): "raise the arm to the side",
    ("hip", "extend"): "take the leg backwards",
    **{(kind, way): "bend to one side" for kind in ("spine", "neck", "head") for way in ("abduct", "adduct")},
}


def filled(template: str, value: object) -> str:
    return template.replace("{}", str(value))


def duration(seconds: float, words: Words) -> str:
    if seconds >= 120 and seconds % 30 == 0:
        return filled(words.minutes, f"{seconds / 60:g}")
    return filled(words.seconds, f"{round(seconds, 1):g}")


def dose_of(exercise: Exercise, words: Words) -> tuple[str, ...]:
    """Its parts, such as "3 sets" and "10 times". One set, or one time, goes without saying."""
    counts = ((words.sets, exercise.sets), (words.repeat, exercise.repeat))
    times = ((words.hold, exercise.hold), (words.rest, exercise.rest))
    parts = (
        *(filled(template, count) for template, count in counts if count and count > 1),
        words.each_side * bool(exercise.each_side),
        *(filled(template, duration(seconds, words)) for template, seconds in times if seconds),
        exercise.frequency,
    )
    return tuple(filter(None, parts))


def limit_lines(limits: Limits, words: Words) -> tuple[str, ...]:
    return words.limit_lines or tuple(map(_limit_line, limits))


def _limit_line(limit: JointLimit) -> str:
    kind = kind_of(limit.joint)
    part = f"{limit.joint.removeprefix(kind)[1:]} {_PARTS.get(kind, kind)}".strip().capitalize()
    action = opposite(limit) if limit.degrees < 0 else limit.action
    phrase = _OWN_ACTIONS.get((kind, action), _ACTIONS[action])
    if limit.degrees < 0:
        return f"{part}: always {phrase} at least {-limit.degrees:g}\u00b0"
    return f"{part}: {phrase} no more than {limit.degrees:g}\u00b0" if limit.degrees else f"{part}: do not {phrase}"
