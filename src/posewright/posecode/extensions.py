"""The lines that Posewright adds to Posecode 0.3, for authors who also publish to other tools."""

from collections.abc import Sequence

from posewright.posecode.findings import Finding
from posewright.posecode.postures import POSTURES, PUBLISHED_POSTURES
from posewright.posecode.syntax import Statement
from posewright.posecode.vocabulary import (
    ADDED_JOINTS,
    ADDED_KEYWORDS,
    ADDED_LOCKS,
    ADDED_PROPS,
    ADDED_RANGES,
    DECLARATIONS,
    EFFECTORS,
    JOINTS,
    PROP_MEASURES,
)

_ADDED_WORDS = {  # By the first word of a line
    "pose": {"on", *POSTURES} - {*PUBLISHED_POSTURES},
    "prop": {*ADDED_PROPS, *PROP_MEASURES},
    "ground-lock": {*ADDED_LOCKS},
    **{name: {action for own in ADDED_RANGES.values() for action in own} for name in JOINTS},
}


def extensions_in(statements: Sequence[Statement]) -> tuple[Finding, ...]:
    found, block = [], ""
    for statement in statements:
        keyword = statement.words[0]
        block = keyword if keyword in DECLARATIONS else block
        added = [index for index, word in enumerate(statement.words) if word in _ADDED_WORDS.get(keyword, ())]
        if keyword in EFFECTORS and block == "pose":
            index, what = 0, "a contact in the start pose"
        elif keyword in ADDED_KEYWORDS or keyword in ADDED_JOINTS:
            index, what = 0, keyword
        elif added:
            index, what = added[0], f'"{statement.words[added[0]]}" after {keyword}'
        else:
            continue
        found.append(statement.finding(index, f"{what} is not in Posecode 0.3", "other Posecode tools will refuse it"))
    return tuple(found)
