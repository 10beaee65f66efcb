"""Uses the add-on as a script would, in the folder given after "--", and writes what it sees to seen.json."""

import json
import shutil
import sys
from pathlib import Path

import bpy

FOLDER = Path(sys.argv[-1])
GAME = FOLDER / "my game [1]"
seen = {}

bpy.ops.preferences.addon_install(filepath=str(FOLDER / "relicmesh.zip"))
bpy.ops.preferences.addon_enable(module="relicmesh")
from relicmesh import reports, values  # noqa: E402


def load(path, **options):
    bpy.ops.import_scene.relicmesh(filepath=str(GAME / path), **options)
    return bpy.context.scene


def store(path, **options):
    bpy.ops.export_scene.relicmesh(filepath=str(GAME / path), **options)


def error_of(work):
    try:
        work()
    except RuntimeError as error:
        return str(error)
    return None


def named(name):
    return next(item for item in bpy.context.scene.objects if item.name.split(".")[0] == name)


def fields(label, item=None):
    if item:
        bpy.context.view_layer.objects.active = item
    return [field for field in values.fields_of("node" if item else "scene") if label in (None, field.label)]


def add(kind, place):
    bpy.context.scene.cursor.location = place
    bpy.ops.relicmesh.add(kind=kind)
    return bpy.context.object


def state():
    scene = bpy.context.scene
    materials = [each for each in bpy.data.materials if each.node_tree]
    return [
        [scene.frame_current, bpy.context.mode, len(bpy.data.images)],
        [(layer.name, layer.exclude) for layer in bpy.context.view_layer.layer_collection.children],
        [(item.name, item.select_get(), str(item.matrix_basis)) for item in scene.objects],
        [(mesh.name, mesh.color_attributes.keys()) for mesh in bpy.data.meshes],
        [node.name for each in materials for node in each.node_tree.nodes if getattr(node, "is_active_output", 0)],
    ]


# Blender's cube is there, and must get into no file. The level is imported twice, so that its names are taken.
load("chapel.pkm")
SOURCES = {
    "first": ("smb1/STAGE201.lz", {}),
    "second": ("smb2/STAGE400.lz", {}),
    "level": ("chapel.pkm", {}),
    "mob": ("mod/models/jellyfish.b3d", {}),
    "lod": ("reef/REEF.DGC", {"select": "JELLY.TLOD"}),
}
scenes = {}
for key, (path, options) in SOURCES.items():
    scene = scenes[key] = load(path, **options)
    helpers = [item for each in scene.collection.children for item in each.objects]
    seen[key] = {
        "frames": [scene.render.fps, scene.frame_start, scene.frame_end],
        "helpers": sorted(f"{item.name.split('.')[0]} {item.display_type}" for item in helpers),
    }
    for layer in bpy.context.view_layer.layer_collection.children:
        layer.exclude = True
    scene.frame_set(7)
    if key == "lod":
        bpy.context.view_layer.objects.active = next(item for item in scene.objects if item.type == "MESH")
        bpy.ops.object.mode_set(mode="EDIT")
    before = state()
    store(path)
    seen[key]["isAsItWas"] = state() == before
bpy.ops.object.mode_set(mode="OBJECT")
seen["images"] = bpy.data.images.keys()
shutil.copytree(GAME, FOLDER / "unedited")


def edit(key):
    bpy.context.window.scene = scenes[key]


edit("first")
add("goal_red", (1, 2, 3))
fields("Conveyor", named("stage_group_1"))[0].number = 0.1
bpy.ops.relicmesh.write_back()

edit("second")
fields("Playback", named("stage_group_2"))[0].choice = "seesaw"
fields("friction", named("stage_group_2"))[0].number = 7
fields("Acts on", add("switch_pause", (0, 1, 0)))[0].link = named("stage_group_1").name
bpy.ops.relicmesh.write_back()

edit("level")
seen["lightValues"] = [field.label for field in fields(None, named("Moonbeam"))]
named("Urn_001").location.z += 1
spawn = add("PlayerRespawn_blue", (0, 0, 2))
fields("Team", spawn)[0].number = 1
fields("Fog.End")[0].number = 60
table = fields("Team", spawn)[0].spec
bpy.ops.relicmesh.add_value(spec=table, key="Note", sample="Text")
fields("Note", spawn)[0].text = "by the altar"
seen["badKey"] = error_of(lambda: bpy.ops.relicmesh.add_value(spec=table, key="a b"))
bpy.ops.relicmesh.write_back()

for key in ("mob", "lod"):
    edit(key)
    for item in bpy.context.scene.objects:
        for vertex in item.data.vertices if item.type == "MESH" else []:
            vertex.co.x *= 2
    bpy.ops.relicmesh.write_back()

seen["again"] = []
for key in ("first", "second", "level", "lod"):
    edit(key)
    bpy.ops.relicmesh.write_back()
    seen["again"].append(reports.last.title)

bpy.context.window.scene = bpy.data.scenes["Scene"]
seen["loss"] = error_of(lambda: store("gma/other.gma"))
seen["remedies"] = reports.last.diagnostics[0]["options"]
store("gma/other.gma", merge=True)
shutil.copytree(GAME / "gma", FOLDER / "merged")
bpy.ops.relicmesh.undo_write()

load("scaled/jellyfish.b3d", scale="0.25")
store("scaled/jellyfish.b3d")

load("chapel.pkm", select="urn.dat")
seen["entry"] = error_of(lambda: store("chapel.pkm"))
seen["damaged"] = error_of(lambda: load("damaged.b3d"))
seen["badOption"] = error_of(lambda: load("chapel.pkm", scale="much"))

load("legs.glb")
store("legs-back.glb")

scene = load("swatches.glb")
bpy.ops.object.camera_add(location=(0, 0, 5))
scene.camera = bpy.context.object
scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 2
scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 4, False
scene.render.resolution_x, scene.render.resolution_y, scene.render.dither_intensity = 16, 8, 0
scene.render.filepath = str(FOLDER / "swatches.png")
bpy.ops.render.render(write_still=True)
store("swatches-back.glb")
seen["swatchCodes"] = [each["code"] for each in reports.last.diagnostics]

bpy.context.preferences.addons["relicmesh"].preferences.command = str(FOLDER / "absent.cjs")
seen["noCommand"] = error_of(lambda: load("chapel.pkm"))
bpy.ops.preferences.addon_disable(module="relicmesh")
seen["isUnregistered"] = not hasattr(bpy.types, "RELICMESH_PT_file")

(FOLDER / "seen.json").write_text(json.dumps(seen))
