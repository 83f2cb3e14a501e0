"""Names that must not collide."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from posewright.core.clip import Clip


def distinct(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """The names in order, with _2, _3 and so on after any that came before or are taken."""
    used, copies, found = set(taken), Counter[str](), []
    for name in names:
        free = name
        while free in used:
            copies[name] += 1
            free = f"{name}_{copies[name] + 1}"
        used.add(free)
        found.append(free)
    return found


def animation_names(clips: Sequence["Clip"], taken: Iterable[str] = ()) -> list[str]:
    """Each clip's name in a file that has others. One that the user gave is kept, by the last clip to be given it."""
    given = {clip.name: index for index, clip in enumerate(clips) if clip.named}
    others = iter(
        distinct((clip.name for index, clip in enumerate(clips) if given.get(clip.name) != index), [*taken, *given])
    )
    return [clip.name if given.get(clip.name) == index else next(others) for index, clip in enumerate(clips)]
