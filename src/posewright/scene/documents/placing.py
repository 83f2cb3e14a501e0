"""What the edits of primitives and of scenes share."""

import math
from dataclasses import replace
from typing import TypeVar

from posewright.core.errors import PosewrightError
from posewright.scene.documents.transforms import Transform, Vector

Member = TypeVar("Member")


def inserted(members: tuple[Member, ...], member: Member, index: int | None) -> tuple[Member, ...]:
    if index is None:
        return (*members, member)
    if not 0 <= index <= len(members):
        raise PosewrightError(f"there is no place {index} in the list; choose from 0 to {len(members)}")
    return (*members[:index], member, *members[index:])


def with_euler(old: Transform, new: Transform, typed: Vector | None, retyped: bool) -> tuple[Transform, Vector | None]:
    """A transform and the angles that were typed for it, made to agree after an edit of either."""
    if retyped and typed is not None:
        return replace(new, rotation_xyzw=Transform.from_euler(new.translation, typed).rotation), typed
    unturned = math.dist(old.rotation, new.rotation) < 1e-9
    return new, typed if unturned or typed is None else new.euler_degrees
