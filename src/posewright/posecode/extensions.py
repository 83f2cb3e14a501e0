"""The lines that Posewright adds to Posecode 0.3, for authors who also publish to other tools."""

from collections.abc import Sequence

from posewright.posecode.findings import Finding
from posewright.posecode.postures import PUBLISHED_POSTURES
from posewright.posecode.syntax import Statement
from posewright.posecode.vocabulary import DECLARATIONS, EFFECTORS, EXTENSION_KEYWORDS


def extensions_in(statements: Sequence[Statement]) -> tuple[Finding, ...]:
    found, block = [], ""
    for statement in statements:
        keyword = statement.words[0]
        block = keyword if keyword in DECLARATIONS else block
        what, index = keyword, 0
        if keyword == "pose" and statement.word(3) not in PUBLISHED_POSTURES:
            what, index = f"the posture {statement.word(3)}", 3
        elif keyword == "pose" and statement.word(4) == "on":
            what, index = "a start pose on a prop", 4
        elif keyword in EFFECTORS and block == "pose":
            what = "a contact in the start pose"
        elif keyword not in EXTENSION_KEYWORDS:
            continue
        found.append(statement.finding(index, f"{what} is not in Posecode 0.3", "other Posecode tools will refuse it"))
    return tuple(found)
