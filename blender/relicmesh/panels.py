"""The relicmesh tab of the 3D view's sidebar."""

import json
from itertools import groupby
from pathlib import Path

import bpy

from . import reports
from .catalog import FORMATS
from .stored import record_of
from .values import SPECS, AddValue, Field, RemoveValue, applies, extras_shown, fields_of


def width_of(context: bpy.types.Context) -> float:
    return float(context.region.width / context.preferences.system.ui_scale - 30)


def draw_row(layout: bpy.types.UILayout, label: str, fields: list[Field]) -> None:
    split = layout.split(factor=0.42)
    split.label(text=label, translate=False)
    row = split.row(align=True)
    column = row.column(align=True)
    for field in fields:
        if field.kind == "link":
            column.prop_search(field, "link", bpy.context.scene, "objects", text="")
        else:
            column.prop(field, field.kind, text="")
    if "table" in SPECS[fields[0].spec] and (key := json.loads(fields[0].path)[0]) == label:
        remove = row.operator(RemoveValue.bl_idname, text="", icon="X", emboss=False)
        remove.spec, remove.key = fields[0].spec, key


def draw_values(layout: bpy.types.UILayout, on: str) -> None:
    fields = fields_of(on)
    for number, spec in enumerate(SPECS):
        if spec["on"] != on or not applies(spec, extras_shown(on)):
            continue
        own = [field for field in fields if field.spec == number]
        if own and own[0].label != spec["title"]:
            layout.label(text=spec["title"])
        for label, row in groupby(own, lambda field: str(field.label)):
            draw_row(layout, label, list(row))
        if "table" in spec:
            layout.operator(AddValue.bl_idname, icon="ADD").spec = number
        if "help" in spec:
            reports.draw_text(layout.column(align=True), spec["help"], width_of(bpy.context), "INFO")


def has_values(on: str) -> bool:
    return any(spec["on"] == on and applies(spec, extras_shown(on)) for spec in SPECS)


class InSidebar:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "relicmesh"


class FilePanel(InSidebar, bpy.types.Panel):
    bl_idname = "RELICMESH_PT_file"
    bl_label = "Game File"

    def draw(self, context: bpy.types.Context) -> None:
        layout, record = self.layout, record_of(context.scene)
        if "source" in record:
            column = layout.column(align=True)
            column.label(text=Path(record["source"]).name, icon="FILE_3D", translate=False)
            about = record["options"].get("select") or FORMATS.get(record["format"], {}).get("title", "")
            reports.draw_text(column, about, width_of(context))
        row = layout.row()
        row.scale_y = 1.4
        row.operator("relicmesh.write_back", icon="FILE_TICK")
        row = layout.row(align=True)
        row.operator("import_scene.relicmesh", text="Import", icon="IMPORT")
        row.operator("export_scene.relicmesh", text="Export", icon="EXPORT")
        layout.operator("relicmesh.undo_write", icon="LOOP_BACK")


class ObjectPanel(InSidebar, bpy.types.Panel):
    bl_idname = "RELICMESH_PT_object"
    bl_label = "Object's Values"

    def draw(self, context: bpy.types.Context) -> None:
        if context.object:
            self.layout.prop(context.object, "name", text="", icon="OBJECT_DATA")
        if has_values("node"):
            draw_values(self.layout, "node")
        else:
            text = "It has none beyond its name and place." if context.object else "Select an entity or an object."
            reports.draw_text(self.layout.column(align=True), text, width_of(context), "INFO")


class ScenePanel(InSidebar, bpy.types.Panel):
    bl_idname = "RELICMESH_PT_scene"
    bl_label = "Scene's Values"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, _context: bpy.types.Context) -> bool:
        return has_values("scene")

    def draw(self, _context: bpy.types.Context) -> None:
        draw_values(self.layout, "scene")


class ReportPanel(InSidebar, bpy.types.Panel):
    bl_idname = "RELICMESH_PT_report"
    bl_label = "Last Report"

    @classmethod
    def poll(cls, _context: bpy.types.Context) -> bool:
        return bool(reports.last.title)

    def draw(self, context: bpy.types.Context) -> None:
        reports.draw_report(self.layout, width_of(context))


CLASSES = [FilePanel, ObjectPanel, ScenePanel, ReportPanel]
