"""Editing a Smart Primitive or a scene by the name of an operation, as a page or an agent asks for it."""

import inspect
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any, TypeVar, get_type_hints

import msgspec

from posewright.core.errors import PosewrightError, unknown
from posewright.scene.documents import Primitive, Scene, primitive_edits, scene_edits

Authored = TypeVar("Authored", Primitive, Scene)


def _operations(module: ModuleType, kind: type) -> dict[str, Callable[..., Any]]:
    """A module's own public functions that make a document."""
    return {
        name: function
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__
        and not name.startswith("_")
        and get_type_hints(function)["return"] is kind
    }


OPERATIONS: dict[type, dict[str, Callable[..., Any]]] = {
    Primitive: _operations(primitive_edits, Primitive),
    Scene: _operations(scene_edits, Scene),
}


def edited(document: Authored, operation: str, arguments: list[Any], settings: Mapping[str, Any]) -> Authored:
    """One of `primitive_edits` or `scene_edits`, given JSON values for what follows its `document`."""
    operations = OPERATIONS[type(document)]
    if operation not in operations:
        raise unknown(operation, operations, "edit")
    function = operations[operation]
    hints = get_type_hints(function)
    try:
        bound = inspect.signature(function).bind(document, *arguments, **settings)
        for name in bound.arguments.keys() - {"document", "settings"}:
            bound.arguments[name] = msgspec.convert(bound.arguments[name], hints[name])
    except (TypeError, msgspec.ValidationError) as error:
        raise PosewrightError(f"{operation} cannot take those arguments: {error}") from None
    result: Authored = function(*bound.args, **bound.kwargs)
    return result
