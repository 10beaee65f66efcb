"""Imports and exports game files through the relicmesh command and Blender's own glTF add-on."""

import bpy

from . import adding, command, exporting, importing, panels, reports, values

bl_info = {
    "name": "relicmesh",
    "description": "Models, stages and levels of old games, in and out",
    "author": "The relicmesh developers",
    "blender": (3, 4, 0),
    "location": "File > Import, File > Export, Add > relicmesh, and the sidebar's relicmesh tab",
    "category": "Import-Export",
}

CLASSES = [
    each for module in (command, reports, importing, exporting, adding, values, panels) for each in module.CLASSES
]
MENU_ITEMS = [
    ("TOPBAR_MT_file_import", importing.draw_menu),
    ("TOPBAR_MT_file_export", exporting.draw_menu),
    ("VIEW3D_MT_add", adding.draw_menu),
]


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.WindowManager.relicmesh_fields = bpy.props.CollectionProperty(type=values.Field)
    for menu, draw in MENU_ITEMS:
        getattr(bpy.types, menu).append(draw)


def unregister() -> None:
    for menu, draw in MENU_ITEMS:
        getattr(bpy.types, menu).remove(draw)
    del bpy.types.WindowManager.relicmesh_fields
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
