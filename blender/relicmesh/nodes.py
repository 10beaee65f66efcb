"""Builds shader nodes beside those of the glTF importer."""

from math import cos, sin
from typing import Any

import bpy

from .catalog import Json

# A node's output, or a constant.
Value = Any

# Every node of the add-on has this custom property.
MARK = "relicmesh"
COLUMN_WIDTH = 200
ROW_HEIGHT = 300
COLUMNS = 8


def value_of(socket: bpy.types.NodeSocket) -> Value:
    """What feeds an input."""
    if socket.is_linked:
        return socket.links[0].from_socket
    value = socket.default_value
    return tuple(value) if hasattr(value, "__len__") else value


class Builder:
    def __init__(self, tree: bpy.types.NodeTree) -> None:
        self.tree = tree
        self.count = 0
        self.left = max(node.location.x for node in tree.nodes) + 2 * COLUMN_WIDTH
        self.frame = tree.nodes.new("NodeFrame")
        self.frame.label = "As the game draws it (not exported)"
        self.frame[MARK] = True

    def feed(self, socket: bpy.types.NodeSocket, value: Value) -> None:
        if isinstance(value, bpy.types.NodeSocket):
            self.tree.links.new(value, socket)
        elif hasattr(socket.default_value, "__len__"):
            numbers = value if isinstance(value, tuple) else (value,) * 3
            socket.default_value = (*numbers, 1)[: len(socket.default_value)]
        else:
            socket.default_value = value

    def node(self, kind: str, *inputs: Value, **settings: Any) -> bpy.types.Node:
        node = self.tree.nodes.new(f"ShaderNode{kind}")
        node[MARK] = True
        node.parent = self.frame
        node.location = (self.left + self.count % COLUMNS * COLUMN_WIDTH, -(self.count // COLUMNS) * ROW_HEIGHT)
        self.count += 1
        for name, setting in settings.items():
            setattr(node, name, setting)
        for socket, value in zip(node.inputs, inputs, strict=False):
            self.feed(socket, value)
        return node

    def make(self, kind: str, *inputs: Value, **settings: Any) -> Value:
        return self.node(kind, *inputs, **settings).outputs[0]

    def math(self, operation: str, *inputs: Value) -> Value:
        return self.make("Math", *inputs, operation=operation)

    def vectors(self, operation: str, *inputs: Value) -> Value:
        return self.make("VectorMath", *inputs, operation=operation)

    def sphere_uv(self) -> Value:
        normal = self.node("NewGeometry").outputs["Normal"]
        seen = self.make("VectorTransform", normal, vector_type="NORMAL", convert_from="WORLD", convert_to="CAMERA")
        return self.vectors("MULTIPLY_ADD", seen, 0.5, 0.5)

    def uv_set(self, number: int) -> Value:
        return self.make("UVMap", uv_map=f"UVMap.{number:03}" if number else "")

    def sample(self, image: bpy.types.Image, layer: Json, uv: Value) -> bpy.types.Node:
        if transform := layer.get("transform"):
            (u, v), turn, (width, height) = transform["offset"], transform["rotation"], transform["scale"]
            # Blender's V runs upwards, and glTF's downwards.
            offset = (u + height * sin(turn), 1 - v - height * cos(turn), 0)
            uv = self.make("Mapping", uv, offset, (0, 0, turn), (width, height, 1))
        wraps = [layer.get("wrapU", "repeat"), layer.get("wrapV", "repeat")]
        repeats = wraps == ["repeat", "repeat"]
        if not repeats:
            axes = self.node("SeparateXYZ", uv).outputs
            uv = self.make("CombineXYZ", *(self.wrap(axes[i], wrap) for i, wrap in enumerate(wraps)))
        interpolation = "Closest" if layer.get("nearest") else "Linear"
        extension = "REPEAT" if repeats else "EXTEND"
        return self.node("TexImage", uv, image=image, interpolation=interpolation, extension=extension)

    def wrap(self, axis: Value, wrap: str) -> Value:
        if wrap == "clamp":
            return axis
        return self.math("PINGPONG", axis, 1) if wrap == "mirror" else self.math("FRACT", axis)
