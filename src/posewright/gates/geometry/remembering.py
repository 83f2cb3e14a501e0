"""Measurements of a character at rest, kept between runs. They take longer than those of a short motion."""

from collections.abc import Callable
from typing import TypeVar

from posewright.core.cache import digest, remembered, source_digest
from posewright.core.character import Character

Value = TypeVar("Value")

_SOURCES = source_digest("gates", "gates/geometry", "gates/shape", "render", "rig/kernels", "rig/mesh", "core")


def remembered_of(character: Character, kind: str, make: Callable[[], Value]) -> Value:
    """make: reads nothing of the character but what its `digest` covers."""
    return remembered(kind, digest(_SOURCES, character.digest), make)
