"""File > Export > relicmesh, Write Back, and taking a write back."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
from bpy.props import BoolProperty, StringProperty

from . import scene_out
from .catalog import Json, file_filter, formats_of
from .command import Failure, diagnostics_of, failure, run
from .options import draw_options, flags_of, for_way_back, given_to, properties_for
from .properties import HIDDEN, ONCE, with_properties
from .reports import publish
from .stored import record_of, set_record

MOST_NAMED = 5


def names_of(paths: list[str]) -> str:
    more = f" and {len(paths) - MOST_NAMED} more" if len(paths) > MOST_NAMED else ""
    return ", ".join(Path(path).name for path in paths[:MOST_NAMED]) + more


def offered_path(record: Json) -> str:
    """The file that the scene came from; for an entry of an archive, a file of its name beside that."""
    if not record.get("source") or record["isWritable"]:
        return str(record.get("source", ""))
    entry = re.split(r"[\\/]", record["options"].get("select", "").partition("#")[0])[-1]
    source = Path(record["source"])
    is_written = any(row["written"] for row in formats_of(entry))
    return str(source.with_name(entry) if is_written else source.with_suffix(".glb"))


def write(operator: bpy.types.Operator, path: Path, given: Json) -> set[str]:
    scene = bpy.context.scene
    record = record_of(scene)
    is_to_source = path == Path(record.get("source", ""))
    options = {**for_way_back(record.get("options", {}), is_to_source), **given}
    if is_to_source:
        options.setdefault("to", record["format"])
    if bpy.context.window:
        bpy.context.window.cursor_set("WAIT")
    try:
        if is_to_source and not record["isWritable"]:
            advice = "Export it as another file. To change one file of an archive, use relicmesh extract and pack."
            raise failure(f'This scene cannot be written into "{path.name}".', advice)
        if not path.suffix or path.is_dir():
            raise failure(f'"{path.name}" has no extension that tells its format.', "Add one to the file's name.")
        with TemporaryDirectory(prefix="relicmesh-") as scratch:
            glb = Path(scratch, f"{path.stem}.glb")
            scene_out.save(glb)
            result = run(["convert", str(glb), "-o", str(path), *flags_of(options)], path.parent)
    except Failure as error:
        publish(operator, f"{path.name} was not written.", error.diagnostics, {**given, "filepath": str(path)})
        return {"CANCELLED"}
    replaced = [each for part in result["results"] for each in part.get("replaced", [])]
    set_record(scene, {**record, "written": str(path)})
    title = f"Wrote {path.name}." + (f" Replaced {names_of(replaced)}." if replaced else " No file was replaced.")
    publish(operator, title, diagnostics_of(result))
    return {"FINISHED"}


@with_properties(
    filepath=StringProperty(name="File", subtype="FILE_PATH", options=ONCE),
    filter_glob=StringProperty(default=file_filter("written"), options={"HIDDEN"}),
    check_existing=BoolProperty(default=True, options={"HIDDEN"}),
    shows_all=BoolProperty(name="More Options"),
    shows_dialog=BoolProperty(options=HIDDEN),
    is_retry=BoolProperty(options=HIDDEN),
    **properties_for("export"),
)
class Export(bpy.types.Operator):
    bl_idname = "export_scene.relicmesh"
    bl_label = "Export Game File"
    bl_description = "Write the whole scene as a game's file. The extension chooses the format"

    filepath: str

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        self.shows_dialog = True
        self.filepath = self.filepath or offered_path(record_of(context.scene))
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, _context: bpy.types.Context) -> None:
        rows = [row for row in formats_of(self.filepath) if row["written"]]
        self.layout.label(text=rows[0]["title"] if rows else "The extension chooses the format", icon="FILE_3D")
        draw_options(self, "export", {row["id"] for row in rows})

    def execute(self, context: bpy.types.Context) -> set[str]:
        path = self.filepath or offered_path(record_of(context.scene))
        return write(self, Path(bpy.path.abspath(path)).absolute(), given_to(self, "export"))


class OnScene:
    """An operator that works on a file which the scene's record names."""

    shows_dialog: bool

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        self.shows_dialog = True
        return self.execute(context)

    def execute(self, context: bpy.types.Context) -> set[str]:
        raise NotImplementedError


@with_properties(shows_dialog=BoolProperty(options=HIDDEN))
class WriteBack(OnScene, bpy.types.Operator):
    bl_idname = "relicmesh.write_back"
    bl_label = "Write Back"
    bl_description = "Write the scene over the file that it came from. The old bytes are kept for Undo Write"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("The scene did not come from a file that relicmesh can write it into")
        return bool(record_of(context.scene).get("isWritable"))

    def execute(self, context: bpy.types.Context) -> set[str]:
        return write(self, Path(record_of(context.scene)["source"]), {})


@with_properties(shows_dialog=BoolProperty(options=HIDDEN))
class UndoWrite(OnScene, bpy.types.Operator):
    bl_idname = "relicmesh.undo_write"
    bl_label = "Undo Write"
    bl_description = "Take back the last write that changed the file. The scene stays as it is"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("The scene has not been written yet")
        return "written" in record_of(context.scene)

    def execute(self, context: bpy.types.Context) -> set[str]:
        path = Path(record_of(context.scene)["written"])
        try:
            result = run(["undo", str(path)], path.parent)
        except Failure as error:
            publish(self, f"The write to {path.name} was not taken back.", error.diagnostics)
            return {"CANCELLED"}
        done = [f"{key.title()} {names_of(result[key])}." for key in ("restored", "removed") if result[key]]
        publish(self, " ".join(done) or "The files are already as they were.", diagnostics_of(result))
        return {"FINISHED"}


def draw_menu(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    menu.layout.operator(Export.bl_idname, text="Game File (relicmesh)")
    record = record_of(context.scene)
    if record.get("isWritable"):
        menu.layout.operator(WriteBack.bl_idname, text=f"Write Back to {Path(record['source']).name}")


CLASSES = [Export, WriteBack, UndoWrite]
