"""A GLB's JSON and data, for what Blender's glTF add-on leaves out; and that add-on's operators."""

import json
import struct
from pathlib import Path
from typing import Any

import addon_utils
import bpy
import numpy

from .catalog import Json
from .command import failure

HEADER_SIZE = 12
CHUNK_HEADER_SIZE = 8
FLOAT = 5126
COMPONENT_TYPES = {5121: "u1", 5123: "<u2", 5125: "<u4", FLOAT: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC3": 3, "MAT4": 16}


def padded(data: bytes, filler: bytes) -> bytes:
    return data + filler * (-len(data) % 4)


class Glb:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        start = HEADER_SIZE + CHUNK_HEADER_SIZE
        end = start + struct.unpack_from("<I", data, HEADER_SIZE)[0]
        self.json: Json = json.loads(data[start:end])
        self.binary = bytearray(data[end + CHUNK_HEADER_SIZE :])

    def items(self, kind: str) -> list[Json]:
        return list(self.json.get(kind, []))

    def bytes_of(self, part: Json) -> bytes:
        """Those of an image or an accessor, to the end of its view."""
        view = self.json["bufferViews"][part["bufferView"]]
        start = view.get("byteOffset", 0)
        return bytes(self.binary[start + part.get("byteOffset", 0) : start + view["byteLength"]])

    def values(self, number: int) -> Any:
        """The indices, vectors or matrices of an accessor. Neither relicmesh nor Blender interleaves them."""
        accessor = self.json["accessors"][number]
        width = WIDTHS[accessor["type"]]
        kind = COMPONENT_TYPES[accessor["componentType"]]
        return numpy.frombuffer(self.bytes_of(accessor), kind, accessor["count"] * width).reshape(-1, width)

    def add_view(self, data: bytes) -> int:
        views = self.json.setdefault("bufferViews", [])
        views.append({"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)})
        self.binary += padded(data, b"\0")
        self.json["buffers"] = [{"byteLength": len(self.binary)}]
        return len(views) - 1

    def add_floats(self, values: Any, kind: str) -> int:
        view = self.add_view(values.astype(COMPONENT_TYPES[FLOAT]).tobytes())
        accessors = self.json["accessors"]
        accessors.append({"bufferView": view, "componentType": FLOAT, "count": len(values), "type": kind})
        return len(accessors) - 1

    def add_image(self, name: str, data: bytes) -> None:
        kind = "image/jpeg" if data.startswith(b"\xff\xd8") else "image/png"
        self.json.setdefault("images", []).append({"name": name, "mimeType": kind, "bufferView": self.add_view(data)})

    def write(self, path: Path) -> None:
        chunks = [(b"JSON", padded(json.dumps(self.json).encode(), b" ")), (b"BIN\0", bytes(self.binary))]
        body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks if data)
        path.write_bytes(b"glTF" + struct.pack("<II", 2, HEADER_SIZE + len(body)) + body)


def call_gltf(group: str, arguments: dict[str, Any]) -> None:
    """Calls the glTF operator of `import_scene` or `export_scene`, with those arguments that this Blender's has."""
    if "io_scene_gltf2" not in bpy.context.preferences.addons:
        addon_utils.enable("io_scene_gltf2", default_set=True)
    # The glTF add-on of Blender 3.4 uses this name, which a Linux distribution's NumPy may lack.
    vars(numpy).setdefault("bool", bool)
    operator = getattr(bpy.ops, group).gltf
    try:
        known = operator.get_rna_type().properties
        outcome = operator(**{name: value for name, value in arguments.items() if name in known})
    except (KeyError, RuntimeError) as error:
        print(error)
        lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location:")]
        raise failure(f"Blender's glTF add-on failed: {lines[-1]}", "The system console has the details.") from error
    if "FINISHED" not in outcome:
        raise failure("Blender's glTF add-on did not finish.", "The system console has the details.")
