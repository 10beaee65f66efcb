"""Finds the relicmesh command, and runs it."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty

from .catalog import CATALOG, Json
from .properties import with_properties

SCRIPT_IN_PACKAGE = "dist/command/relicmesh.cjs"
SET_IT = "Set it in Edit > Preferences > Add-ons > relicmesh, or install the add-on again from relicmesh blender-addon."
MOST_ERROR_LINES = 6


class Failure(Exception):
    """Work that was not done, with the diagnostics that say why."""

    def __init__(self, diagnostics: list[Json]) -> None:
        super().__init__(diagnostics[0]["message"])
        self.diagnostics = diagnostics


def failure(message: str, advice: str = "") -> Failure:
    return Failure([{"severity": "error", "message": message, "advice": advice}])


@with_properties(
    command=StringProperty(
        name="Command",
        description="The relicmesh command, or the folder of its package. Empty for the one that made this add-on",
        subtype="FILE_PATH",
    ),
    node=StringProperty(
        name="Node.js", description="The program that runs the command. Empty to find it", subtype="FILE_PATH"
    ),
)
class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.prop(self, "command")
        self.layout.prop(self, "node")
        try:
            self.layout.label(text=f"Runs {find_command()[-1]}", icon="CHECKMARK")
        except Failure as error:
            self.layout.label(text=str(error), icon="ERROR")


def find_path(setting: str, program: str, title: str) -> Path:
    """The preference; without one, what made this add-on, or else what is on PATH."""
    addon = bpy.context.preferences.addons.get(__package__)
    chosen = getattr(addon and addon.preferences, setting, "").strip().strip('"')
    path = Path(bpy.path.abspath(chosen) if chosen else CATALOG[setting])
    if path.exists():
        return path
    on_path = shutil.which(chosen or program)
    if not on_path:
        raise failure(f'{title} was not found at "{path}".', SET_IT)
    return Path(on_path)


def find_command() -> list[str]:
    path = find_path("command", "relicmesh", "The relicmesh command").resolve()
    # npm's launchers for Windows go through cmd.exe, which would act on a ">" or "&" in a name.
    packages = [path] if path.is_dir() else [path.parent / "node_modules/relicmesh", path.parent.parent / "relicmesh"]
    is_script = path.suffix.lower() in (".js", ".cjs", ".mjs")
    scripts = [path] if is_script else [package / SCRIPT_IN_PACKAGE for package in packages]
    script = next((each for each in scripts if each.is_file()), None)
    if script:
        return [str(find_path("node", "node", "Node.js")), str(script)]
    if path.is_dir() or path.suffix.lower() in (".cmd", ".bat", ".ps1"):
        raise failure(f'The relicmesh command was not found in or beside "{path}".', SET_IT)
    return [str(path)]


def diagnostics_of(result: Json) -> list[Json]:
    return [each for part in [*result.get("results", []), result] for each in part.get("diagnostics", [])]


def run(arguments: list[str], folder: Path) -> Json:
    """What the command prints as JSON. It runs in the nearest folder to `folder` that exists."""
    command = find_command()
    try:
        process = subprocess.run(
            [*command, *arguments, "--json"],
            cwd=next((each for each in [folder, *folder.parents] if each.is_dir()), None),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            check=False,
        )
    except OSError as error:
        raise failure(f'"{command[0]}" cannot be run: {error.strerror}.', SET_IT) from error
    result: Any
    try:
        result = json.loads(process.stdout)
    except ValueError:
        result = None
    if isinstance(result, dict):
        if process.returncode == 0:
            return result
        if diagnostics_of(result):
            raise Failure(diagnostics_of(result))
    said = [line for line in process.stderr.splitlines() if line.strip() and "--help to see" not in line]
    reason = " ".join(said[:MOST_ERROR_LINES]).removeprefix("error: ")
    if not reason:
        raise failure(f'"{command[-1]}" ended with status {process.returncode}, and gave no result.', SET_IT)
    raise failure(f"relicmesh failed: {reason}")


CLASSES = [Preferences]
