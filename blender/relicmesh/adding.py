"""Add > relicmesh: the objects that each game knows by their names or extras."""

import bpy
from bpy.props import StringProperty

from .catalog import EDITORS, Json
from .properties import with_properties
from .stored import record_of, set_extras

# An empty's display and icon, by the catalog's shape.
SHAPES = {"point": ("ARROWS", "EMPTY_ARROWS"), "box": ("CUBE", "CUBE"), "sphere": ("SPHERE", "SPHERE")}
KINDS: dict[str, Json] = {kind["name"]: kind for editor in EDITORS for kind in editor["objects"]}


@with_properties(kind=StringProperty(name="Kind", options={"HIDDEN"}))
class AddObject(bpy.types.Operator):
    bl_idname = "relicmesh.add"
    bl_label = "Add Game Object"
    bl_options = {"REGISTER", "UNDO", "INTERNAL"}

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return str(KINDS.get(properties.kind, {}).get("help", "Add it at the 3D cursor"))

    def execute(self, context: bpy.types.Context) -> set[str]:
        kind = KINDS.get(self.kind)
        if not kind:
            self.report({"ERROR"}, f'"{self.kind}" is none of {", ".join(KINDS)}.')
            return {"CANCELLED"}
        item = bpy.data.objects.new(kind["name"], None)
        item.empty_display_type = SHAPES[kind.get("shape", "point")][0]
        item.empty_display_size = kind.get("size", 1)
        item.location = context.scene.cursor.location
        item.show_name = True
        if "extras" in kind:
            set_extras(item, kind["extras"])
        context.collection.objects.link(item)
        for other in context.selected_objects:
            other.select_set(False)
        item.select_set(True)
        context.view_layer.objects.active = item
        return {"FINISHED"}


def draw_kinds(layout: bpy.types.UILayout, editor: Json) -> None:
    for kind in editor["objects"]:
        icon = SHAPES[kind.get("shape", "point")][1]
        layout.operator(AddObject.bl_idname, text=kind["title"], icon=icon).kind = kind["name"]


def menu_of(number: int, editor: Json) -> type:
    def draw(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
        draw_kinds(menu.layout, editor)

    return type(f"RELICMESH_MT_add_{number}", (bpy.types.Menu,), {"bl_label": editor["title"], "draw": draw})


GAME_MENUS = [menu_of(number, editor) for number, editor in enumerate(EDITORS)]


class AddMenu(bpy.types.Menu):
    bl_idname = "RELICMESH_MT_add"
    bl_label = "relicmesh"

    def draw(self, context: bpy.types.Context) -> None:
        source_format = record_of(context.scene).get("format")
        own = next((editor for editor in EDITORS if source_format in editor["formats"]), None)
        if own:
            draw_kinds(self.layout, own)
        else:
            for menu in GAME_MENUS:
                self.layout.menu(menu.__name__)


def draw_menu(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.menu(AddMenu.bl_idname, icon="EMPTY_ARROWS")


CLASSES = [AddObject, *GAME_MENUS, AddMenu]
