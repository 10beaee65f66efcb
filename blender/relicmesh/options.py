"""The command's options as an operator's properties, and back as flags."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from .catalog import OPTIONS, Json
from .properties import ONCE

UNSET = "default"
SEPARATOR = ";"


def options_for(direction: str) -> list[Json]:
    return [option for option in OPTIONS if direction in option["on"]]


def usual_value(option: Json) -> bool | str:
    if option["kind"] == "switch":
        return bool(option.get("usual"))
    return UNSET if option["kind"] == "choice" else ""


def property_of(option: Json) -> Any:
    common = {"name": option["title"], "default": usual_value(option), "options": ONCE}
    description = option["help"] + (f'. Put "{SEPARATOR}" between several' if option.get("repeats") else "")
    if option["kind"] == "switch":
        return BoolProperty(description=description, **common)
    if option["kind"] == "choice":
        items = [(UNSET, "Default", ""), *((choice, choice, "") for choice in option["choices"])]
        return EnumProperty(items=items, description=description, **common)
    return StringProperty(description=description, **common)


def properties_for(direction: str) -> dict[str, Any]:
    return {option["key"]: property_of(option) for option in options_for(direction)}


def items_of(option: Json, text: str) -> list[str]:
    items = [item.strip() for item in (text.split(SEPARATOR) if option.get("repeats") else [text]) if item.strip()]
    if option["kind"] != "path":
        return items
    # Windows puts quotes around a copied path.
    return [str(Path(bpy.path.abspath(item.strip('"'))).absolute()) for item in items]


def given_to(operator: bpy.types.Operator, direction: str) -> Json:
    """The values that are not the usual ones, with absolute paths."""
    given: Json = {}
    for option in options_for(direction):
        value = getattr(operator, option["key"])
        if value != usual_value(option):
            given[option["key"]] = SEPARATOR.join(items_of(option, value)) if option["kind"] == "path" else value
    return given


def flags_of(given: Json) -> list[str]:
    flags: list[str] = []
    for option in OPTIONS:
        value = given.get(option["key"])
        if isinstance(value, bool):
            flags.append(option["flag"])
        elif value:
            flags.extend(f"{option['flag']}={item}" for item in items_of(option, value))
    return flags


def for_way_back(given: Json, is_to_source: bool) -> Json:
    """The options of an export that follow from those of the import."""
    back: Json = {}
    for option in OPTIONS:
        key, way = option["key"], option.get("back")
        if key in given and way and (is_to_source or way != "toSource"):
            back[key] = repr(1 / float(given[key])) if way == "inverse" else given[key]
    return back


def draw_options(operator: bpy.types.Operator, direction: str, format_ids: set[str]) -> None:
    """The options of these formats, and those of every format."""
    layout = operator.layout
    layout.use_property_split = True
    layout.use_property_decorate = False
    options = options_for(direction)
    main = [option for option in options if option.get("isMain") or format_ids.intersection(option["formats"])]
    for option in main:
        layout.prop(operator, option["key"])
    layout.prop(operator, "shows_all")
    for option in options:
        if option not in main and (getattr(operator, option["key"]) != usual_value(option) or operator.shows_all):
            layout.prop(operator, option["key"])
