"""The values in an object's or a scene's extras as Blender properties. The extras stay their only store."""

import json
import re
from copy import deepcopy
from functools import lru_cache
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from .catalog import EDITORS, Json
from .properties import with_properties
from .stored import EXTRAS, Keys, extras_of, holds, parse, record_of, set_extras, value_at

SPECS: list[Json] = [spec for editor in EDITORS for spec in editor["values"]]
# Blender needs the items of a menu to outlive the call that lists them.
CHOICES = [[(choice, choice, "") for choice in spec.get("choices", [])] for spec in SPECS]
SAMPLES = [[(title, title, "") for title in spec.get("table", {}).get("samples", {})] for spec in SPECS]


def owner_of(on: str) -> bpy.types.ID:
    return bpy.context.scene if on == "scene" else bpy.context.object


@lru_cache(maxsize=2)
def parse_once(text: str) -> Json:
    return parse(text)


def extras_shown(on: str) -> Json:
    """For reading only. Every redraw asks for them, and a scene's may be long."""
    owner = owner_of(on)
    return parse_once(str(owner.get(EXTRAS)) if owner else "")


def applies(spec: Json, extras: Json) -> bool:
    return holds(spec["when"], extras) if "when" in spec else value_at(extras, spec["path"]) is not None


def is_overruled(spec: Json, extras: Json, key: str) -> bool:
    rules = [rule for rule in spec.get("table", {}).get("overruled", []) if re.split(r"\W", key)[0] in rule["keys"]]
    return any("when" not in rule or holds(rule["when"], extras) for rule in rules)


def change(spec: Json, keys: Keys, value: Any) -> None:
    """Sets the value that `keys` lead to from the spec's own. None removes it."""
    owner = owner_of(spec["on"])
    extras = extras_of(owner)
    holder: Any = extras
    for key in spec["path"][:-1]:
        holder = holder.setdefault(key, {})
    holder.setdefault(spec["path"][-1], deepcopy(spec.get("usual")))
    *above, last = [spec["path"][-1], *keys]
    holder = value_at(holder, above)
    if value is None:
        del holder[last]
    elif isinstance(holder, list) and last == len(holder):
        holder.append(value)
    else:
        holder[last] = value
    set_extras(owner, extras)


def names_in_file() -> dict[str, str]:
    """For the objects that Blender has numbered, and that an export calls by the file's names again."""
    return dict(record_of(bpy.context.scene).get("names", {}).get("nodes", {}))


def shown_value(field: "Field") -> Any:
    spec = SPECS[field.spec]
    value = value_at(extras_shown(spec["on"]), spec["path"])
    value = value_at(spec.get("usual") if value is None else value, json.loads(field.path))
    if field.kind == "choice":
        return spec["choices"].index(value) if value in spec["choices"] else 0
    if field.kind == "link":
        value = next((ours for ours, theirs in names_in_file().items() if theirs == value), value)
    return value or ("" if field.kind in ("text", "link") else False)


def store(field: "Field", value: Any) -> None:
    spec = SPECS[field.spec]
    if field.kind == "choice":
        value = spec["choices"][value]
    elif field.kind == "link":
        value = names_in_file().get(value, value)
    elif field.kind == "number":
        # Without the digits that a 32-bit float makes up.
        value = float(f"{value:.7g}")
        value = int(value) if value.is_integer() else value
    if field.kind != "link" or value:
        change(spec, json.loads(field.path), value)
    elif shown_value(field):
        change(spec, json.loads(field.path), None)


def push_undo(_field: "Field", _context: bpy.types.Context) -> None:
    """Blender makes no step of its own for a property of the window manager."""
    if not bpy.app.background:
        bpy.ops.ed.undo_push(message="Edit Game Value")


IN_EXTRAS = {"name": "Value", "get": shown_value, "set": store, "update": push_undo}


@with_properties(
    spec=IntProperty(),
    path=StringProperty(),
    # The key in a table, or the spec's title. Fields that share one are drawn in a row.
    label=StringProperty(),
    kind=StringProperty(),
    number=FloatProperty(precision=3, step=100, **IN_EXTRAS),
    whole=IntProperty(min=0, **IN_EXTRAS),
    switch=BoolProperty(**IN_EXTRAS),
    text=StringProperty(**IN_EXTRAS),
    link=StringProperty(**IN_EXTRAS),
    choice=EnumProperty(items=lambda field, _context: CHOICES[field.spec], **IN_EXTRAS),
)
class Field(bpy.types.PropertyGroup):
    pass


def leaves_of(value: Any, keys: Keys, label: str) -> list[tuple[Keys, str, Any]]:
    if isinstance(value, dict):
        named = [(key, f"{label}.{key}" if keys else key) for key in value]
        return [leaf for key, name in named for leaf in leaves_of(value[key], [*keys, key], name)]
    if isinstance(value, list):
        # A list of numbers may start with the name of its type.
        is_typed = len(value) > 1 and isinstance(value[0], str) and not isinstance(value[1], str)
        return [leaf for i in range(is_typed, len(value)) for leaf in leaves_of(value[i], [*keys, i], label)]
    return [] if value is None else [(keys, label, value)]


def kind_of(spec: Json, value: Any) -> str:
    if isinstance(value, str):
        return "link" if spec.get("namesNodes") else "choice" if value in spec.get("choices", []) else "text"
    return "switch" if isinstance(value, bool) else "whole" if spec.get("isWhole") else "number"


def own_fields(on: str) -> list[Field]:
    return [field for field in bpy.context.window_manager.relicmesh_fields if SPECS[field.spec]["on"] == on]


def fields_of(on: str) -> list[Field]:
    """The fields of the active object or the scene."""
    fields = bpy.context.window_manager.relicmesh_fields
    extras = extras_shown(on)
    wanted = [each for number in range(len(SPECS)) for each in wanted_fields(number, on, extras)]
    # Fields are made anew only when they must be, since the user may be dragging one.
    if wanted != [(each.spec, each.path, each.label, each.kind) for each in own_fields(on)]:
        for i in reversed([i for i, field in enumerate(fields) if SPECS[field.spec]["on"] == on]):
            fields.remove(i)
        for number, path, label, kind in wanted:
            field = fields.add()
            field.spec, field.path, field.label, field.kind = number, path, label, kind
    return own_fields(on)


def wanted_fields(number: int, on: str, extras: Json) -> list[tuple[int, str, str, str]]:
    spec = SPECS[number]
    if spec["on"] != on or not applies(spec, extras):
        return []
    value = value_at(extras, spec["path"])
    value = spec.get("usual") if value is None else value
    if spec.get("namesNodes") and isinstance(value, list):
        value = [*value, ""]
    return [
        (number, json.dumps(keys), label, kind_of(spec, leaf))
        for keys, label, leaf in leaves_of(value, [], spec["title"])
        if not (keys and is_overruled(spec, extras, str(keys[0])))
    ]


@with_properties(
    spec=IntProperty(options={"HIDDEN"}),
    key=StringProperty(name="Name", description="As the game spells it", options={"SKIP_SAVE"}),
    sample=EnumProperty(name="Type", items=lambda operator, _context: SAMPLES[operator.spec]),
)
class AddValue(bpy.types.Operator):
    bl_idname = "relicmesh.add_value"
    bl_label = "Add Value"
    bl_description = "Give it a value that it does not have yet"
    bl_options = {"INTERNAL", "UNDO"}

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return set(context.window_manager.invoke_props_dialog(self))

    def execute(self, context: bpy.types.Context) -> set[str]:
        spec, key = SPECS[self.spec], self.key.strip()
        table = spec["table"]
        if not re.fullmatch(table["key"], key):
            problem = f'"{key}" is not a name that the game can have.'
        elif is_overruled(spec, extras_shown(spec["on"]), key):
            problem = f'"{key}" cannot be set here. {spec.get("help", "")}'
        elif value_at(extras_shown(spec["on"]), [*spec["path"], key]) is not None:
            problem = f'There is a value "{key}" already.'
        else:
            change(spec, [key], table["samples"][self.sample])
            if context.area:
                context.area.tag_redraw()
            return {"FINISHED"}
        self.report({"ERROR"}, problem)
        return {"CANCELLED"}


@with_properties(spec=IntProperty(options={"HIDDEN"}), key=StringProperty(options={"HIDDEN"}))
class RemoveValue(bpy.types.Operator):
    bl_idname = "relicmesh.remove_value"
    bl_label = "Remove Value"
    bl_description = "Remove the value, so that the game's default applies"
    bl_options = {"INTERNAL", "UNDO"}

    def execute(self, _context: bpy.types.Context) -> set[str]:
        change(SPECS[self.spec], [self.key], None)
        return {"FINISHED"}


CLASSES = [Field, AddValue, RemoveValue]
