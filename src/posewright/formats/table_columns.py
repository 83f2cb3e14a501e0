"""Which column of a table of angles is which, from its title."""

import re
import unicodedata
from dataclasses import dataclass

JOINTS = ("hip", "knee", "ankle")

_NAMES = {  # In English, German, French, Spanish, Italian, Portuguese and Dutch, without accents
    "hip": r"[lr]?hips?(flex\w*|angle\w*)?|hue?ft\w*|hanche|cadera|anca|quadril|heup\w*",
    "knee": r"[lr]?knees?(flex\w*|angle\w*)?|knie\w*|genou|rodilla|ginocchio|joelho",
    "ankle": r"[lr]?ankles?(dors\w*|flex\w*|angle\w*)?|sprunggelenk\w*|knoe?chel"
    r"|cheville|tobillo|caviglia|tornozelo|enkel\w*",
}
_NOT_THE_ANGLE = re.compile(
    r"\b(sd|std\w*|stddev|dev\w*|sem|se|var\w*|cv|ci|min|max|lower|upper|mom\w*|torque|power|force|vel\w*|acc\w*"
    r"|a[bd]d\w*|rot\w*|valgus|inver\w*|ever\w*|frontal|coronal|transverse)\b"
)
_PHASES = {  # By unit, the most telling first
    "seconds": r"\b(s|secs?|seconds?|ms)\b",
    "percent": r"%|\b(per ?cent\w*|pct|perc|pour ?cent\w*|prozent|porcent\w*|phase|fase|gc|\w*cycle|\w*zyklus|ciclo)\b",
    "time": r"\b(time|t|zeit|temps|tiempo|tempo)\b",
    "count": r"\b(frames?|samples?|index)\b",
}


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    sign: int = 1  # -1 where the title says that extension or plantarflexion is positive
    one_of_several: bool = False
    unit: str = ""  # Of the phase: percent, seconds, time in no stated unit, or a count


def columns_of(titles: list[str]) -> dict[str, Column]:
    """Those found of hip, knee, ankle and phase, in that order."""
    words = [_words(title) for title in titles]
    names = [[joint for joint, name in _NAMES.items() if re.search(rf"\b({name})\b", each)] for each in words]
    columns = {}
    for joint in JOINTS:
        own = [index for index, each in enumerate(words) if names[index] == [joint] and not _NOT_THE_ANGLE.search(each)]
        if own:
            columns[joint] = Column(own[0], titles[own[0]], _sign(joint, words[own[0]]), len(own) > 1)
    others = [index for index, joints in enumerate(names) if not joints]
    found = {index: unit for unit in reversed(_PHASES) for index in others if re.search(_PHASES[unit], words[index])}
    for unit in ("percent", "seconds", "time", "count"):
        for index in sorted(index for index in found if found[index] == unit):
            return columns | {"phase": Column(index, titles[index], unit=unit)}
    return columns


def _words(title: str) -> str:
    """`l hip angle` for `LHipAngle`."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", title[:200]) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[a-z]+|%", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).lower()))


def _sign(joint: str, words: str) -> int:
    """A title that names both ways, such as "flexion/extension", says nothing of the sign."""
    usual, opposite = ("dors", "plantar") if joint == "ankle" else ("flex", r"\bext")
    return -1 if re.search(opposite, words) and not re.search(usual, words) else 1
