"""All that the add-on knows of formats, options and games. `relicmesh blender-addon` writes catalog.json."""

import json
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

Json = dict[str, Any]

CATALOG: Json = json.loads(Path(__file__).with_name("catalog.json").read_text(encoding="utf-8"))
FORMATS: dict[str, Json] = {row["id"]: row for row in CATALOG["formats"]}
OPTIONS: list[Json] = CATALOG["options"]
EDITORS: list[Json] = CATALOG["editors"]

MOST_FOLDERS_UP = 5


def formats_of(path: str) -> list[Json]:
    """The formats that a file of this name may have. In a wrapper, those of the inner extension."""
    name = Path(path)
    rows = [row for row in FORMATS.values() if name.suffix.lower() in row["extensions"]]
    is_wrapped = any(row["kind"] == "wrapper" for row in rows)
    return (is_wrapped and formats_of(name.stem)) or rows


def file_filter(ability: str) -> str:
    """The file browser's patterns for the formats that can be `read` or `written`."""
    patterns = {f"*{extension}" for row in FORMATS.values() if row[ability] for extension in row["extensions"]}
    return ";".join(sorted(patterns))


def game_folder_of(path: Path) -> str:
    """The nearest folder above a file that has what the top of a game has, or else an empty string."""
    for folder in path.parents[:MOST_FOLDERS_UP]:
        if Path.home().is_relative_to(folder) or folder == folder.parent:
            break
        try:
            names = [entry.name.lower() for entry in folder.iterdir()]
        except OSError:
            break
        if any(fnmatch(name, mark) for mark in CATALOG["gameFolderHas"] for name in names):
            return str(folder)
    return ""
