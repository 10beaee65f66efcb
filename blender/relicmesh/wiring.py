"""Draws the lightmaps, layers and additive surfaces of extras.relicmesh, which glTF has no place for.

The importer's nodes stay as they are. The wiring reads from them and ends in an output of its own, so making the
importer's output the active one takes it off.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import bpy

from .catalog import Json
from .nodes import MARK, Builder, Value, value_of
from .stored import extras_of

# The games combine display colours, and Blender linear ones.
DISPLAY_GAMMA = 2.2
# On an image node: the name by which the extras know the image of its layer.
LAYER_IMAGE = "relicmesh_layer"

Layer = tuple[Json, bpy.types.Node]


@dataclass
class Surface:
    color: Value
    alpha: Value
    # The importer's shader, unless the material is unlit.
    principled: bpy.types.Node | None


def node_of(material: bpy.types.Material, kind: str) -> bpy.types.Node | None:
    return next((node for node in material.node_tree.nodes if node.type == kind), None)


def source_of(socket: bpy.types.NodeSocket) -> str:
    return str(socket.links[0].from_node.type) if socket.is_linked else ""


def surface_of(material: bpy.types.Material) -> Surface | None:
    if principled := node_of(material, "BSDF_PRINCIPLED"):
        return Surface(value_of(principled.inputs["Base Color"]), value_of(principled.inputs["Alpha"]), principled)
    if emission := node_of(material, "EMISSION"):
        mixes = [node for node in material.node_tree.nodes if node.type == "MIX_SHADER"]
        alphas = [value_of(mix.inputs[0]) for mix in mixes if source_of(mix.inputs[0]) != "LIGHT_PATH"]
        return Surface(value_of(emission.inputs["Color"]), alphas[0] if alphas else 1.0, None)
    return None


def add_layer_nodes(build: Builder, layers: list[Json], image_named: Callable[[str], bpy.types.Image]) -> list[Layer]:
    """Layers that are not drawn get a node too, which keeps their image for the way back."""
    made: list[Layer] = []
    for layer in layers:
        if image := image_named(layer["image"]):
            is_sphere_map = layer["role"].startswith("reflection")
            node = build.sample(image, layer, build.sphere_uv() if is_sphere_map else build.uv_set(layer["uvSet"]))
            node.label = layer["role"].upper()
            node[LAYER_IMAGE] = layer["image"]
            made.append((layer, node))
    return made


def displayed(build: Builder, color: Value) -> Value:
    return build.make("Gamma", color, 1 / DISPLAY_GAMMA)


def apply_layers(build: Builder, surface: Surface, layers: list[Layer]) -> None:
    mask = next((node for layer, node in layers if layer["role"] == "blend-mask"), None)
    for layer, node in layers:
        role, texel = layer["role"], node.outputs["Color"]
        if role in ("multiply", "reflection-multiply"):
            surface.color = build.vectors("MULTIPLY", surface.color, texel)
            surface.alpha = build.math("MULTIPLY", surface.alpha, node.outputs["Alpha"])
        elif role == "alpha-mask":
            surface.alpha = build.math("MULTIPLY", surface.alpha, build.make("SeparateXYZ", displayed(build, texel)))
        elif role == "add":
            total = build.vectors("ADD", displayed(build, surface.color), displayed(build, texel))
            surface.color = build.make("Gamma", build.vectors("MINIMUM", total, 1.0), DISPLAY_GAMMA)
        elif role == "blend" and mask:
            below = displayed(build, surface.color)
            change = build.vectors("SUBTRACT", displayed(build, texel), below)
            mixed = build.vectors("MULTIPLY_ADD", change, displayed(build, mask.outputs["Color"]), below)
            surface.color = build.make("Gamma", mixed, DISPLAY_GAMMA)
            fade = build.math("SUBTRACT", node.outputs["Alpha"], surface.alpha)
            surface.alpha = build.math("MULTIPLY_ADD", fade, mask.outputs["Alpha"], surface.alpha)


def apply_lightmap(build: Builder, surface: Surface, scale: float) -> None:
    """A lightmap holds all of a surface's light, so the lamps of the scene add none."""
    node = next((node for node in build.tree.nodes if node.label == "OCCLUSION" and node.type == "TEX_IMAGE"), None)
    if node and node.image:
        node.image.colorspace_settings.name = "sRGB"
        light = build.vectors("MULTIPLY", node.outputs["Color"], scale**DISPLAY_GAMMA)
        surface.color = build.vectors("MULTIPLY", surface.color, light)
        surface.principled = None


def shade(build: Builder, surface: Surface) -> Value:
    if not surface.principled:
        return build.make("Emission", surface.color)
    shader = build.node("BsdfPrincipled")
    for ours, theirs in zip(shader.inputs, surface.principled.inputs, strict=True):
        if ours.enabled and ours.name not in ("Base Color", "Alpha"):
            build.feed(ours, value_of(theirs))
    build.feed(shader.inputs["Base Color"], surface.color)
    return shader.outputs[0]


def finish(build: Builder, material: bpy.types.Material, surface: Surface, layers: list[Layer]) -> Value:
    clear = build.make("BsdfTransparent")
    alpha = surface.alpha
    # From 4.2 the importer's own nodes cut the alpha off, and no material has this method.
    method = getattr(material, "blend_method", "")
    if method == "CLIP":
        alpha = build.math("SUBTRACT", 1, build.math("LESS_THAN", alpha, material.alpha_threshold))
    elif method == "OPAQUE":
        alpha = 1.0
    # Cycles would draw the backs of faces.
    if material.use_backface_culling:
        is_front = build.math("SUBTRACT", 1, build.node("NewGeometry").outputs["Backfacing"])
        alpha = build.math("MULTIPLY", alpha, is_front)
    if extras_of(material).get("additive"):
        glow = build.make("Emission", surface.color, build.math("POWER", alpha, DISPLAY_GAMMA))
        return build.make("AddShader", clear, glow)
    shader = shade(build, surface)
    for layer, node in layers:
        if layer["role"] == "reflection":
            shader = build.make("AddShader", shader, build.make("Emission", node.outputs["Color"]))
    return build.make("MixShader", alpha, clear, shader)


def activate(output: bpy.types.Node) -> None:
    for node in output.id_data.nodes:
        if node.type == "OUTPUT_MATERIAL" and node != output:
            node.is_active_output = False
    output.is_active_output = True


def wire(material: bpy.types.Material, image_named: Callable[[str], bpy.types.Image]) -> None:
    extras = extras_of(material)
    surface = material.node_tree and surface_of(material)
    if not surface or not extras.keys() & {"layers", "lightmapScale", "additive"}:
        return
    build = Builder(material.node_tree)
    layers = add_layer_nodes(build, extras.get("layers", []), image_named)
    apply_layers(build, surface, layers)
    if "lightmapScale" in extras:
        apply_lightmap(build, surface, extras["lightmapScale"])
    activate(build.node("OutputMaterial", finish(build, material, surface, layers)))
    # A room's every triangle would be a lamp to Cycles, which is slow.
    if hasattr(material, "cycles"):
        for name, value in (("sample_as_light", False), ("emission_sampling", "NONE")):
            if hasattr(material.cycles, name):
                setattr(material.cycles, name, value)


def layer_images(material: bpy.types.Material) -> dict[str, bpy.types.Image]:
    nodes = material.node_tree.nodes if material.node_tree else []
    return {node[LAYER_IMAGE]: node.image for node in nodes if LAYER_IMAGE in node and node.image}


@contextmanager
def wiring_off(material: bpy.types.Material) -> Iterator[None]:
    outputs = [node for node in getattr(material.node_tree, "nodes", []) if node.type == "OUTPUT_MATERIAL"]
    ours = next((node for node in outputs if MARK in node and node.is_active_output), None)
    theirs = next((node for node in outputs if MARK not in node), None)
    if ours and theirs:
        activate(theirs)
    try:
        yield
    finally:
        if ours:
            activate(ours)
