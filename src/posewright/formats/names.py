"""Names that must not collide."""

from collections import Counter
from collections.abc import Iterable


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
