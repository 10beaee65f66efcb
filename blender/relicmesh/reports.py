"""Shows what a run did, and its diagnostics with their advice."""

import textwrap
from dataclasses import dataclass, field

import bpy

from .catalog import Json
from .options import options_for

ICONS = {"error": "CANCEL", "warning": "ERROR", "info": "INFO"}
DIALOG_WIDTH = 560
CHARACTER_WIDTH = 6.2
MOST_SHOWN = 8
MOST_OTHERS = 3


@dataclass
class Report:
    title: str = ""
    diagnostics: list[Json] = field(default_factory=list)
    # The properties of an export that was refused, for trying it again.
    refused: Json | None = None
    # The name of its scene. No other may be forced over that file.
    scene: str = ""


last = Report()


def draw_text(layout: bpy.types.UILayout, text: str, width: float, icon: str = "BLANK1") -> None:
    for number, line in enumerate(textwrap.wrap(text, max(16, int((width - 50) / CHARACTER_WIDTH)))):
        layout.label(text=line, icon="BLANK1" if number else icon, translate=False)


def heading_of(diagnostic: Json) -> str:
    count = diagnostic.get("count", 1)
    code = f" [{diagnostic['code']}{f', {count} times' if count > 1 else ''}]" if "code" in diagnostic else ""
    return f"{diagnostic['message']}{code}"


def draw_remedies(layout: bpy.types.UILayout, diagnostic: Json, refused: Json) -> None:
    """A button for each switch that the advice names."""
    row = layout.row()
    row.operator_context = "EXEC_DEFAULT"
    for option in options_for("export"):
        if option["name"] in diagnostic.get("options", []) and option["kind"] == "switch":
            if option["key"] in refused:
                continue
            again = row.operator("export_scene.relicmesh", text=f"Write with {option['flag']}")
            again.shows_dialog = again.is_retry = True
            for key, value in {**refused, option["key"]: not option.get("usual")}.items():
                setattr(again, key, value)


def draw_report(layout: bpy.types.UILayout, width: float) -> None:
    draw_text(layout.column(align=True), last.title, width, "DOT")
    for diagnostic in last.diagnostics[:MOST_SHOWN]:
        box = layout.box()
        column = box.column(align=True)
        column.scale_y = 0.8
        draw_text(column, heading_of(diagnostic), width, ICONS[diagnostic["severity"]])
        for other in diagnostic.get("others", [])[:MOST_OTHERS]:
            draw_text(column, other, width)
        draw_text(column, diagnostic["advice"], width, "FORWARD")
        if last.refused is not None and last.scene == bpy.context.scene.name and diagnostic["severity"] == "error":
            draw_remedies(box, diagnostic, last.refused)
    if len(last.diagnostics) > MOST_SHOWN:
        layout.label(text=f"And {len(last.diagnostics) - MOST_SHOWN} more, in the Info editor.")


class ShowReport(bpy.types.Operator):
    bl_idname = "relicmesh.show_report"
    bl_label = "relicmesh"
    bl_description = "Show what the last import or export said"
    bl_options = {"INTERNAL"}

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return set(context.window_manager.invoke_props_dialog(self, width=DIALOG_WIDTH))

    def draw(self, _context: bpy.types.Context) -> None:
        draw_report(self.layout, DIALOG_WIDTH)

    def execute(self, _context: bpy.types.Context) -> set[str]:
        return {"FINISHED"}


def publish(operator: bpy.types.Operator, title: str, diagnostics: list[Json], refused: Json | None = None) -> None:
    """A user gets a dialog for warnings and errors. A script gets reports, of which an error raises an exception."""
    last.title, last.refused, last.scene = title, refused, bpy.context.scene.name
    last.diagnostics = sorted(diagnostics, key=lambda each: list(ICONS).index(each["severity"]))
    has_dialog = operator.shows_dialog and not bpy.app.background
    for diagnostic in reversed(last.diagnostics):
        # For a warning or an error, Blender would open its own dialog on top.
        level = "INFO" if has_dialog else diagnostic["severity"].upper()
        operator.report({level}, f"{heading_of(diagnostic)} {diagnostic['advice']}".strip())
    operator.report({"INFO"}, title)
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            area.tag_redraw()
    # The report from which a write is tried again is still in view.
    is_in_view = getattr(operator, "is_retry", False)
    if has_dialog and not is_in_view and any(each["severity"] != "info" for each in diagnostics):
        bpy.ops.relicmesh.show_report("INVOKE_DEFAULT")


CLASSES = [ShowReport]
