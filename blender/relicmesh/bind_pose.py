"""Helps Blender's glTF add-on with a skeleton that is saved in another pose than its bind pose."""

import bpy
import numpy
from mathutils import Matrix, Quaternion

from .catalog import Json
from .glb import Glb

# On a bone that the file has in another pose: its bind matrix and then the file's, from its parent, in glTF's axes.
POSED = "relicmesh_pose"
TO_GLTF = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))
ROUNDING = 1e-4


def matrix_of(node: Json) -> Matrix:
    x, y, z, w = node.get("rotation", (0, 0, 0, 1))
    return Matrix.LocRotScale(node.get("translation"), Quaternion((w, x, y, z)), node.get("scale"))


def is_near(one: Matrix, other: Matrix) -> bool:
    return bool(numpy.allclose(one, other, rtol=ROUNDING, atol=ROUNDING))


def add_bind_hints(glb: Glb) -> bool:
    """Adds an unused skin for each skeleton with several root bones, and returns whether there was one.

    The importer works out a bone's bind pose from its own and its parent's inverse bind matrix, and binds a root bone
    where its node stands. Roots that are posed then disagree, and the vertices between them are misplaced in every
    frame. The added skin has matrices that start at the roots' parent.
    """
    nodes, skins = glb.items("nodes"), glb.items("skins")
    parents = {child: number for number, node in enumerate(nodes) for child in node.get("children", [])}
    all_joints = {joint for skin in skins for joint in skin["joints"]}
    for skin in skins:
        joints = skin["joints"]
        roots = [joint for joint in joints if parents.get(joint) not in all_joints]
        above = {parents.get(root) for root in roots}
        if len(roots) < 2 or len(above) > 1 or None in above:
            continue
        inverses = [Matrix(each.reshape(4, 4).T) for each in glb.values(skin["inverseBindMatrices"])]
        # The first root stays where its node stands, and the others are bound relative to it.
        to_mesh = (matrix_of(nodes[roots[0]]) @ inverses[joints.index(roots[0])]).inverted_safe()
        matrices = numpy.array([(each @ to_mesh).transposed() for each in inverses])
        accessor = glb.add_floats(matrices, "MAT4")
        glb.json["skins"].append({"joints": joints, "skeleton": above.pop(), "inverseBindMatrices": accessor})
    return len(glb.items("skins")) > len(skins)


def note_poses(armatures: list[bpy.types.Armature], glb: Glb) -> None:
    """The exporter writes every bone in its bind pose, so the file's own is kept for `restore_poses`."""
    nodes = {node.get("name"): node for node in glb.items("nodes")}
    for bone in (bone for armature in armatures for bone in armature.bones if bone.name in nodes):
        # The importer's bone heuristic leaves each bone with the axes of its node.
        bound = (bone.parent.matrix_local.inverted_safe() if bone.parent else TO_GLTF) @ bone.matrix_local
        posed = matrix_of(nodes[bone.name])
        if not is_near(bound, posed):
            bone[POSED] = numpy.array([bound, posed]).ravel().tolist()


def restore_poses(glb: Glb) -> None:
    """Gives the bones the file's pose again, unless the user has changed the bind pose of one."""
    noted = [node for node in glb.items("nodes") if POSED in node.get("extras", {})]
    poses = [(node, *map(Matrix, numpy.reshape(node["extras"].pop(POSED), (2, 4, 4)))) for node in noted]
    if all(is_near(matrix_of(node), bound) for node, bound, _ in poses):
        for node, _, posed in poses:
            place, turn, size = posed.decompose()
            node.update(translation=list(place), rotation=[turn.x, turn.y, turn.z, turn.w], scale=list(size))
