"""An animation from a character's own file, gated as its author made it. Solving it again would mend its faults."""

import re
from dataclasses import replace

import numpy as np

from posewright.core import rotations
from posewright.core.character import Character, Origin
from posewright.core.clip import Clip
from posewright.gates.subject import Subject
from posewright.rig.skeleton.bone_tree import replayed

# glTF has no flag for a loop. An assumption: these words in a name mean one.
_CYCLE = re.compile(r"walk|run|jog|sprint|idle|loop|cycle", re.IGNORECASE)
_ONE_SHOT = re.compile(r"start|stop|(?<![a-z])(to|end)(?![a-z])", re.IGNORECASE)


def as_authored(character: Character, origin: Origin, clip: Clip) -> Subject:
    """clip: on the skeleton of the origin's model, in its file's space and units."""
    roots, offsets = clip.skeleton.parents[:, None] < 0, origin.scale * clip.offsets
    placed = replace(
        clip,
        offsets=np.where(roots, rotations.rotate(origin.rotation, offsets) + origin.shift, offsets),
        rotations=np.where(roots, rotations.multiply(origin.rotation, clip.rotations), clip.rotations),
    )
    cycle = bool(_CYCLE.search(clip.name)) and not _ONE_SHOT.search(clip.name)
    return replace(Subject.playing(character, replayed(placed, character.skeleton)), cycle=cycle)
