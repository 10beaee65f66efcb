"""Brings a GLB into Blender, and sets the scene up as the game has it."""

import re
from functools import cache
from itertools import count
from math import ceil
from pathlib import Path

import bpy

from .bind_pose import add_bind_hints, note_poses
from .catalog import Json
from .glb import Glb, call_gltf
from .normals import note_bent
from .stored import EXTRAS, extras_of, parse
from .wiring import wire

ARGUMENTS = {
    "bone_heuristic": "BLENDER",
    "disable_bone_shape": True,
    "guess_original_bind_pose": True,
    "merge_vertices": False,
    "import_pack_images": True,
    "import_shading": "NORMALS",
    "import_scene_extras": True,
    "import_merge_material_slots": False,
    "import_scene_as_collection": False,
    # Lights are then as bright as in three.js.
    "convert_lighting_mode": "COMPAT",
    "export_import_convert_lighting_mode": "COMPAT",
}
# Blender's lists, by those of glTF.
NAMED = {"scenes": "scenes", "nodes": "objects", "meshes": "meshes", "materials": "materials"}
# A clip with a higher rate counts in ticks, such as the 4,800 a second of a .x.
HIGHEST_RATE = 240
RATE_OF_TICKS = 60
# Blender cuts a name off at 63 bytes, with its number.
SURE_NAME_LENGTH = 59
HELPERS = "Helpers"

Names = dict[str, dict[str, str]]


def set_frames(scene: bpy.types.Scene, glb: Glb) -> None:
    """Before the import, which lays the keys on the scene's frames."""
    extras = parse(glb.items("scenes")[0].get("extras", {}).get(EXTRAS))
    rates = [clip["rate"] for clip in extras.get("frames", {}).get("clips", [])]
    if rates:
        scene.render.fps = max(RATE_OF_TICKS if rate > HIGHEST_RATE else max(1, round(rate)) for rate in rates)
        scene.render.fps_base = 1
    # The importer makes the first clip the one that plays.
    samplers = [sampler for clip in glb.items("animations")[:1] for sampler in clip["samplers"]]
    if samplers:
        seconds = max(glb.json["accessors"][sampler["input"]]["max"][0] for sampler in samplers)
        scene.frame_start = 0
        scene.frame_end = ceil(seconds * scene.render.fps - 0.01)
        scene.frame_current = 0


def name_scene(scene: bpy.types.Scene, name: str) -> None:
    """Given a name that is taken, Blender may rename the other scene."""
    names = (f"{name}.{number:03}" if number else name for number in count())
    scene.name = next(each for each in names if bpy.data.scenes.get(each, scene) == scene)


def is_helper(item: bpy.types.Object | None) -> bool:
    return bool(item and (extras_of(item).get("helper") or is_helper(item.parent)))


def gather_helpers(scene: bpy.types.Scene, objects: list[bpy.types.Object]) -> None:
    helpers = [item for item in objects if is_helper(item)]
    if not helpers:
        return
    collection = next((each for each in scene.collection.children if each.name.startswith(HELPERS)), None)
    if not collection:
        collection = bpy.data.collections.new(HELPERS)
        scene.collection.children.link(collection)
    for item in helpers:
        for former in item.users_collection:
            former.objects.unlink(item)
        collection.objects.link(item)
        item.display_type = "WIRE"
        item.hide_render = True


def wire_materials(materials: list[bpy.types.Material], images: list[bpy.types.Image], glb: Glb) -> None:
    @cache
    def image_named(name: str) -> bpy.types.Image:
        stored = next((each for each in glb.items("images") if each.get("name") == name), None)
        if not stored:
            return None
        data = glb.bytes_of(stored)
        for image in images:
            if image.name.startswith(name) and image.packed_file and image.packed_file.data == data:
                return image
        image = bpy.data.images.new(name, 1, 1)
        image.pack(data=data, data_len=len(data))
        image.source = "FILE"
        return image

    for material in materials:
        wire(material, image_named)


def stem_of(name: str) -> str:
    return re.sub(r"\.\d{3,}$", "", name)


def note_normals(meshes: list[bpy.types.Mesh], glb: Glb) -> None:
    sources: dict[str, list[Json]] = {}
    for number, source in enumerate(glb.items("meshes")):
        sources.setdefault(stem_of(source.get("name") or f"Mesh_{number}")[:SURE_NAME_LENGTH], []).append(source)
    for mesh in meshes:
        note_bent(mesh, glb, sources.get(stem_of(mesh.name)[:SURE_NAME_LENGTH], []))


def names_in_file(made: list[bpy.types.ID], taken: set[str], wanted: list[Json]) -> dict[str, str]:
    """The file's name for each that Blender has numbered because something else in the .blend had it."""
    names = {item.get("name") for item in wanted}
    stems = {item.name: stem_of(item.name) for item in made if item.name not in names}
    return {name: stem for name, stem in stems.items() if stem in taken and stem in names}


def load(path: Path, is_own_scene: bool) -> Names:
    """Imports into the current scene, whose settings and extras change only if it is the file's own."""
    scene, glb = bpy.context.scene, Glb(path)
    lists = [*NAMED.values(), "images", "armatures"]
    before = {kind: set(getattr(bpy.data, kind)) - {scene} for kind in lists}
    former_extras = scene.get(EXTRAS)
    if is_own_scene:
        scene.pop(EXTRAS, None)
        name_scene(scene, glb.items("scenes")[0].get("name") or scene.name)
        set_frames(scene, glb)
    if add_bind_hints(glb):
        glb.write(path)
    try:
        call_gltf("import_scene", {**ARGUMENTS, "filepath": str(path)})
    finally:
        if not is_own_scene:
            scene.pop(EXTRAS, None)
            if former_extras is not None:
                scene[EXTRAS] = former_extras
    made = {kind: [item for item in getattr(bpy.data, kind) if item not in before[kind]] for kind in lists}
    gather_helpers(scene, made["objects"])
    note_poses(made["armatures"], glb)
    note_normals(made["meshes"], glb)
    wire_materials(made["materials"], made["images"], glb)
    if not is_own_scene:
        return {}
    # Filmic and AgX would change the game's colours.
    scene.view_settings.view_transform = "Standard"
    return {
        key: names_in_file(made[kind], {item.name for item in before[kind]}, glb.items(key))
        for key, kind in NAMED.items()
    }
