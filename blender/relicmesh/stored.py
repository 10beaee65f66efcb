"""What is kept in the .blend file: extras.relicmesh, and the add-on's record of an import."""

import json
from typing import Any

import bpy

from .catalog import Json

EXTRAS = "relicmesh"
# On a scene: `source`, its `format`, whether that `isWritable`, the import's `options`, and Blender's `names`.
RECORD = "relicmesh_import"

# Keys and indices that lead from the top of the extras to a value.
Keys = list[str | int]


def value_at(value: Any, keys: Keys) -> Any:
    try:
        for key in keys:
            value = value[key]
    except (KeyError, IndexError, TypeError):
        return None
    return value


def holds(condition: Json, extras: Json) -> bool:
    return value_at(extras, condition["path"]) in condition["is"]


def parse(text: Any) -> Json:
    try:
        value = json.loads(text)
    except (TypeError, ValueError):
        return {}
    return value if isinstance(value, dict) else {}


def extras_of(owner: bpy.types.ID) -> Json:
    return parse(owner.get(EXTRAS))


def set_extras(owner: bpy.types.ID, extras: Json) -> None:
    owner[EXTRAS] = json.dumps({"version": 1, **extras}, separators=(",", ":"))


def record_of(scene: bpy.types.Scene) -> Json:
    return parse(scene.get(RECORD))


def set_record(scene: bpy.types.Scene, record: Json) -> None:
    scene[RECORD] = json.dumps(record)
