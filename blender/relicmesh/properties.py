"""Blender's properties, declared apart from the annotations so that those stay types."""

from collections.abc import Callable
from typing import Any, TypeVar

Class = TypeVar("Class", bound=type)

# An operator starts with its defaults each time, so that a choice such as Force never lasts.
ONCE = {"SKIP_SAVE"}
HIDDEN = {"SKIP_SAVE", "HIDDEN"}


def with_properties(**properties: Any) -> Callable[[Class], Class]:
    def declare(owner: Class) -> Class:
        owner.__annotations__ = properties
        return owner

    return declare
