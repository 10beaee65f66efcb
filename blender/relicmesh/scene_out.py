"""Writes the current scene as a GLB that has all that the game needs, and leaves the scene as it was."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy
import numpy

from .bind_pose import restore_poses
from .glb import Glb, call_gltf
from .normals import restore_bent
from .stored import EXTRAS, RECORD, parse, record_of
from .wiring import layer_images, wiring_off

ARGUMENTS = {
    "export_format": "GLB",
    "use_active_scene": True,
    **dict.fromkeys(["use_selection", "use_visible", "use_renderable", "use_active_collection"], False),
    **dict.fromkeys(["export_extras", "export_lights", "export_cameras", "export_all_influences"], True),
    **dict.fromkeys(["export_animations", "export_yup", "export_colors"], True),
    **dict.fromkeys(["export_frame_range", "export_optimize_animation_size", "export_current_frame"], False),
    "export_draco_mesh_compression_enable": False,
    "export_animation_mode": "ACTIONS",
    "export_vertex_color": "ACTIVE",
    "convert_lighting_mode": "COMPAT",
    "export_import_convert_lighting_mode": "COMPAT",
    "will_save_settings": False,
}
POSE = ("location", "rotation_quaternion", "rotation_euler", "scale")


def keep(stack: ExitStack, owner: Any, name: str) -> None:
    """Puts a property's value back when the stack closes."""
    value = getattr(owner, name)
    stack.callback(setattr, owner, name, value.copy() if hasattr(value, "copy") else value)


def collections_under(layer: bpy.types.LayerCollection) -> Iterator[bpy.types.LayerCollection]:
    for child in layer.children:
        yield child
        yield from collections_under(child)


def show_all(stack: ExitStack, objects: list[bpy.types.Object]) -> None:
    """The exporter would leave out or misplace what is switched off, and the game's file would lose it."""
    layers = list(collections_under(bpy.context.view_layer.layer_collection))
    # Excluding a collection sets its children too, so they are put back after it.
    if any(layer.exclude for layer in layers):
        for layer in reversed(layers):
            keep(stack, layer, "exclude")
        for layer in layers:
            layer.exclude = False
    for item in [*objects, *(layer.collection for layer in layers)]:
        if item.hide_viewport and not item.library:
            keep(stack, item, "hide_viewport")
            item.hide_viewport = False


def keep_poses(stack: ExitStack, objects: list[bpy.types.Object]) -> None:
    """The exporter plays every clip, which would undo what has no key yet."""
    animated = [item for item in objects if item.animation_data]
    bones = [bone for item in objects if item.pose for bone in item.pose.bones]
    for item in [*animated, *bones]:
        for name in POSE:
            keep(stack, item, name)
    scene = bpy.context.scene
    stack.callback(scene.frame_set, scene.frame_current)


def colors_to_vertices(stack: ExitStack, mesh: bpy.types.Mesh) -> None:
    """Blender 3.4 reads the colours of corners by the numbers of vertices, so it gets colours of vertices."""
    layers = mesh.color_attributes
    shown, active = layers.render_color_index, layers.active_color_index
    if not 0 <= shown < len(layers) or layers[shown].domain != "CORNER" or mesh.library:
        return
    of_corners = numpy.empty((len(mesh.loops), 4), numpy.float32)
    layers[shown].data.foreach_get("color", of_corners.ravel())
    vertices = numpy.empty(len(mesh.loops), numpy.int32)
    mesh.loops.foreach_get("vertex_index", vertices)
    colors = numpy.ones((len(mesh.vertices), 4), numpy.float32)
    colors[vertices] = of_corners
    name = layers.new("relicmesh", "FLOAT_COLOR", "POINT").name

    def remove() -> None:
        layers.remove(layers[name])
        layers.render_color_index, layers.active_color_index = shown, active

    stack.callback(remove)
    layers[name].data.foreach_set("color", colors.ravel())
    layers.render_color_index = layers.find(name)


def has_plain_keys(action: bpy.types.Action) -> bool:
    """Whether glTF can take its keys as they are."""
    # The layered actions of Blender 4.4 and later are not looked into.
    if hasattr(action, "layers"):
        return False
    return all(
        curve.data_path in ("location", "rotation_quaternion", "scale")
        and not curve.modifiers
        and all(key.interpolation in ("LINEAR", "CONSTANT") for key in curve.keyframe_points)
        for curve in action.fcurves
    )


def needs_sampling(item: bpy.types.Object) -> bool:
    """Sampling takes in constraints and any curve, but is slow for the long loops of a stage's scenery."""
    data = item.animation_data
    if item.pose or item.constraints or getattr(item.data, "shape_keys", None) or (data and data.drivers):
        return True
    actions = [data.action, *(strip.action for track in data.nla_tracks for strip in track.strips)] if data else []
    return not all(has_plain_keys(action) for action in set(actions) if action)


def bytes_of(image: bpy.types.Image, folder: Path) -> bytes:
    """As a PNG or a JPEG, with any paint that is not saved yet."""
    packed = image.packed_file and bytes(image.packed_file.data)
    if packed and not image.is_dirty and packed.startswith((b"\x89PNG", b"\xff\xd8")):
        return bytes(packed)
    pixels = numpy.empty(len(image.pixels), numpy.float32)
    image.pixels.foreach_get(pixels)
    copy = bpy.data.images.new("relicmesh", *image.size, alpha=True)
    try:
        copy.pixels.foreach_set(pixels)
        copy.filepath_raw, copy.file_format = str(folder / "layer.png"), "PNG"
        copy.save()
    finally:
        bpy.data.images.remove(copy)
    return (folder / "layer.png").read_bytes()


def complete(path: Path, materials: set[bpy.types.Material], is_sampled: bool) -> None:
    """Gives the GLB the file's own names, normals and pose and the images of layers, and removes the add-on's notes."""
    glb = Glb(path)
    for kind, names in record_of(bpy.context.scene).get("names", {}).items():
        present = {item.get("name") for item in glb.items(kind)}
        for item in glb.items(kind):
            if item.get("name") in names and names[item["name"]] not in present:
                item["name"] = names[item["name"]]
    for scene in glb.items("scenes"):
        scene.get("extras", {}).pop(RECORD, None)
        extras = parse(scene.get("extras", {}).get(EXTRAS))
        if "frames" in extras and not is_sampled:
            extras["frames"]["sampled"] = False
            scene["extras"][EXTRAS] = json.dumps(extras)
    restore_bent(glb)
    restore_poses(glb)
    exported = {image.get("name") for image in glb.items("images")}
    images = {name: image for material in materials for name, image in layer_images(material).items()}
    for name, image in sorted(images.items()):
        if not exported & {name, name.rpartition(".")[0]} and image.size[0]:
            glb.add_image(name, bytes_of(image, path.parent))
    glb.write(path)


def save(path: Path) -> None:
    objects = list(bpy.context.scene.objects)
    materials = {slot.material for item in objects for slot in item.material_slots if slot.material}
    is_sampled = any(needs_sampling(item) for item in objects)
    with ExitStack() as stack:
        if bpy.context.object and bpy.context.object.mode != "OBJECT":
            stack.callback(bpy.ops.object.mode_set, mode=bpy.context.object.mode)
            bpy.ops.object.mode_set(mode="OBJECT")
        keep_poses(stack, objects)
        show_all(stack, objects)
        for material in materials:
            stack.enter_context(wiring_off(material))
        if bpy.app.version < (3, 5):
            for mesh in {item.data for item in objects if item.type == "MESH"}:
                colors_to_vertices(stack, mesh)
        chosen = {
            "filepath": str(path),
            "export_force_sampling": is_sampled,
            # Applying modifiers drops shape keys, so it is done only where there are any to apply.
            "export_apply": any(modifier.type != "ARMATURE" for item in objects for modifier in item.modifiers),
            # This takes every action of the .blend, which may be another model's.
            "export_anim_single_armature": len(bpy.data.armatures) == 1,
        }
        call_gltf("export_scene", {**ARGUMENTS, **chosen})
    complete(path, materials, is_sampled)
