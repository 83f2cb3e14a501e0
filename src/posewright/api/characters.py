"""From a character's name to a Character."""

import os
from typing import TYPE_CHECKING

from posewright.core.errors import PosewrightError

if TYPE_CHECKING:
    from posewright.core.character import Character

DEFAULT_CHARACTER = "mannequin"


def load_character(name: str | os.PathLike[str] = DEFAULT_CHARACTER) -> "Character":
    """The built-in character of that name."""
    if name != DEFAULT_CHARACTER:
        raise PosewrightError(f'unknown character "{os.fspath(name)}"; the only one is "{DEFAULT_CHARACTER}"')
    from posewright.bodies.mannequin import mannequin

    return mannequin()
