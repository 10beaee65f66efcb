"""File > Import > relicmesh."""

from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from . import scene_in
from .catalog import EDITORS, FORMATS, Json, file_filter, formats_of, game_folder_of
from .command import Failure, diagnostics_of, failure, run
from .options import draw_options, flags_of, given_to, properties_for
from .properties import HIDDEN, ONCE, with_properties
from .reports import publish
from .stored import extras_of, holds, set_record

WHOLE_FILE = "(The whole file)"

# The import that waits for a choice. Blender needs the items of a menu to outlive the call that lists them.
waiting: Json = {}
choices: list[tuple[str, str, str]] = []


def takes_scene_back(row: Json, selected: str | None) -> bool:
    """An archive of files takes a whole level back, but not any one of its files."""
    is_one_file = row["kind"] == "archive" and selected and not any(each["assembles"] for each in formats_of(selected))
    return bool(row["written"] and not is_one_file)


def show_own_scene(context: bpy.types.Context) -> None:
    """A scene is one file. What the current one has, such as Blender's cube, must not get into the game's."""
    former = context.scene
    if former.objects:
        scene = bpy.data.scenes.new("Scene")
        scene.world, scene.render.engine = former.world, former.render.engine
        (context.window or context.window_manager.windows[0]).scene = scene


def show_imported(context: bpy.types.Context) -> None:
    """Fits each 3D view to the imported objects, since the games' units vary greatly."""
    objects = list(context.view_layer.objects)
    for item in objects:
        item.select_set(not any(holds(editor["backdrop"], extras_of(item)) for editor in EDITORS))
    widest = max((item.dimensions.length for item in objects), default=0)
    for area in context.screen.areas if context.screen else []:
        if area.type == "VIEW_3D":
            view = area.spaces.active
            with context.temp_override(area=area, region=next(each for each in area.regions if each.type == "WINDOW")):
                bpy.ops.view3d.view_selected()
            view.clip_end = max(view.clip_end, 2 * widest, 4 * view.region_3d.view_distance)
            # A sky or a ceiling is then no obstacle from outside.
            view.shading.show_backface_culling = True
            if view.shading.type == "SOLID":
                view.shading.type = "MATERIAL"
    for item in objects:
        item.select_set(False)


@with_properties(
    filepath=StringProperty(name="File", subtype="FILE_PATH"),
    filter_glob=StringProperty(default=file_filter("read"), options={"HIDDEN"}),
    into_scene=BoolProperty(
        name="Add to This Scene",
        description="Add the file's objects to the current scene, and make no scene for it",
        options=ONCE,
    ),
    shows_all=BoolProperty(name="More Options"),
    shows_dialog=BoolProperty(options=HIDDEN),
    is_chosen=BoolProperty(options=HIDDEN),
    **properties_for("import"),
)
class Import(bpy.types.Operator):
    bl_idname = "import_scene.relicmesh"
    bl_label = "Import Game File"
    bl_description = "Import a game's model, stage, level or archive"
    bl_options = {"UNDO"}

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        self.shows_dialog = True
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        self.layout.use_property_decorate = False
        self.layout.prop(self, "into_scene")
        draw_options(self, "import", {row["id"] for row in formats_of(self.filepath)})

    def execute(self, context: bpy.types.Context) -> set[str]:
        path = Path(bpy.path.abspath(self.filepath)).absolute()
        try:
            return self.load(context, path)
        except Failure as error:
            publish(self, f"{path.name} was not imported.", error.diagnostics)
            return {"CANCELLED"}

    def load(self, context: bpy.types.Context, path: Path) -> set[str]:
        if not path.is_file():
            raise failure(f'There is no file "{path}".', "Choose a model, a stage, a level or an archive.")
        if context.window:
            context.window.cursor_set("WAIT")
        given = given_to(self, "import")
        if root := given.get("root") or game_folder_of(path):
            given["root"] = root
        folder = Path(root) if root else path.parent
        found = waiting["found"] if self.is_chosen else run(["inspect", str(path), *flags_of(given)], folder)
        if self.shows_dialog and not self.is_chosen and "select" not in given and len(found["models"]) > 1:
            waiting.update(found=found, properties={**given, "filepath": str(path), "into_scene": self.into_scene})
            choices[:] = [(name, name, "") for name in [WHOLE_FILE] * ("counts" in found) + found["models"]]
            bpy.ops.relicmesh.choose_model("INVOKE_DEFAULT")
            return {"CANCELLED"}
        with TemporaryDirectory(prefix="relicmesh-") as scratch:
            glb = Path(scratch, "scene.glb")
            result = run(["convert", str(path), "-o", str(glb), *flags_of(given)], folder)
            if not glb.is_file():
                raise failure(f'"{path.name}" has no model.', "Choose a model, a stage, a level or an archive.")
            if context.object and context.object.mode != "OBJECT":
                bpy.ops.object.mode_set(mode="OBJECT")
            if not self.into_scene:
                show_own_scene(context)
            names = scene_in.load(glb, not self.into_scene)
        if not self.into_scene:
            row = FORMATS.get(found["format"])
            is_writable = bool(row and takes_scene_back(row, given.get("select")))
            record = {"source": str(path), "format": found["format"], "isWritable": is_writable}
            set_record(bpy.context.scene, {**record, "options": given, "names": names})
            if self.shows_dialog:
                show_imported(bpy.context)
        publish(self, f"Imported {path.name}.", diagnostics_of(result))
        return {"FINISHED"}


@with_properties(model=EnumProperty(name="Model", items=lambda _self, _context: choices))
class ChooseModel(bpy.types.Operator):
    bl_idname = "relicmesh.choose_model"
    bl_label = "Choose a Model"
    bl_options = {"INTERNAL", "UNDO"}
    bl_property = "model"

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        context.window_manager.invoke_search_popup(self)
        return {"CANCELLED"}

    def execute(self, _context: bpy.types.Context) -> set[str]:
        select = "" if self.model == WHOLE_FILE else self.model
        return set(
            bpy.ops.import_scene.relicmesh(**waiting["properties"], select=select, is_chosen=True, shows_dialog=True)
        )


def draw_menu(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.operator(Import.bl_idname, text="Game File (relicmesh)")


CLASSES = [Import, ChooseModel]
