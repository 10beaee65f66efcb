"""Blender cannot keep a mesh's normals at slivers and folds, which would make an untouched model count as edited.

The import notes each such corner on its mesh. The export gives it its normal back, if it has not changed since.
"""

from typing import Any

import bpy
import numpy

from .catalog import Json
from .glb import Glb

# On a mesh: for each such corner its position, Blender's normal and the file's, in glTF's axes.
BENT = "relicmesh_normals"
LEAST_COSINE = 0.9998
POSITION_DIGITS = 4
# Later exporters round normals to four digits.
MOST_ROUNDING = 5e-4

Array = Any


def in_gltf_axes(items: Any, name: str) -> Array:
    values = numpy.empty((len(items), 3), numpy.float32)
    items.foreach_get(name, values.ravel())
    return values[:, [0, 2, 1]] * numpy.array([1, 1, -1], numpy.float32)


def corner_normals(mesh: bpy.types.Mesh) -> Array:
    if hasattr(mesh, "calc_normals_split"):
        mesh.calc_normals_split()
        normals = in_gltf_axes(mesh.loops, "normal")
    else:
        normals = in_gltf_axes(mesh.corner_normals, "vector")
    # As the exporter does.
    normals[~normals.any(axis=1), 1] = 1
    return normals / numpy.linalg.norm(normals, axis=1, keepdims=True)


def key_of(position: Array) -> tuple[float, ...]:
    return tuple(round(float(value), POSITION_DIGITS) for value in position)


def used_vertices(glb: Glb, source: Json, attribute: str) -> Array:
    """In the importer's order."""
    parts = source["primitives"]
    return numpy.concatenate(
        [glb.values(part["attributes"][attribute])[numpy.unique(glb.values(part["indices"]))] for part in parts]
    )


def has_positions(glb: Glb, source: Json, positions: Array) -> bool:
    if not all("NORMAL" in part["attributes"] and "indices" in part for part in source["primitives"]):
        return False
    stored = used_vertices(glb, source, "POSITION")
    return bool(positions.shape == stored.shape and numpy.allclose(positions, stored, atol=1e-4))


def note_bent(mesh: bpy.types.Mesh, glb: Glb, namesakes: list[Json]) -> None:
    """`namesakes` are the GLB's meshes that this one may have come from."""
    positions = in_gltf_axes(mesh.vertices, "co")
    source = next((each for each in namesakes if has_positions(glb, each, positions)), None)
    if not source:
        return
    vertices = numpy.empty(len(mesh.loops), numpy.int32)
    mesh.loops.foreach_get("vertex_index", vertices)
    kept, wanted = corner_normals(mesh), used_vertices(glb, source, "NORMAL")[vertices]
    is_bent = (kept * wanted).sum(axis=1) < LEAST_COSINE
    rows = numpy.hstack([positions[vertices], kept, wanted])
    # A sound corner that looks the same to the export must stay as it is.
    is_near = numpy.isin(rows[:, 0], rows[is_bent, 0])
    sound = {key_of(row[:6]) for row in rows[is_near & ~is_bent]}
    bent = [row for row in numpy.unique(rows[is_bent], axis=0) if key_of(row[:6]) not in sound]
    if bent:
        mesh[BENT] = numpy.concatenate(bent).tolist()


def restore_bent(glb: Glb) -> None:
    for mesh in glb.items("meshes"):
        rows = numpy.array(mesh.get("extras", {}).pop(BENT, [])).reshape(-1, 9)
        by_position: dict[tuple[float, ...], list[Array]] = {}
        for row in rows:
            by_position.setdefault(key_of(row[:3]), []).append(row)
        for part in mesh["primitives"] if by_position else []:
            if "NORMAL" not in part["attributes"]:
                continue
            positions, normals = (glb.values(part["attributes"][name]) for name in ("POSITION", "NORMAL"))
            # Meshes may share an accessor, so the normals get a new one.
            restored = normals.copy()
            for vertex, position in enumerate(positions):
                found = numpy.array(by_position.get(key_of(position), []))
                if len(found):
                    normal = normals[vertex] / numpy.linalg.norm(normals[vertex])
                    distances = numpy.linalg.norm(found[:, 3:6] - normal, axis=1)
                    if distances.min() < MOST_ROUNDING:
                        restored[vertex] = found[distances.argmin(), 6:]
            part["attributes"]["NORMAL"] = glb.add_floats(restored, "VEC3")
