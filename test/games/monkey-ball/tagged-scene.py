# Builds a stage as users of BlendToSMBStage2 do, and exports it to the path after "--".
import sys

import bpy
import numpy

# Blender 3.4's glTF add-on uses this name, which newer versions of NumPy lack.
numpy.bool = bool
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene


def placed(thing, name, location, parent, properties):
    thing.name, thing.location, thing.parent = name, location, parent
    for key, value in properties.items():
        thing[key] = value
    return thing


def empty(name, location, parent=None, **properties):
    bpy.ops.object.empty_add()
    return placed(bpy.context.object, name, location, parent, properties)


def floor(name, size, parent):
    bpy.ops.mesh.primitive_plane_add(size=size)
    return placed(bpy.context.object, name, (0, 0, 0), parent, {})


ground = empty("[IG] Ground", (0, 0, 0), animId=11, loopAnim=1, initPlaying=1, animLoopTime=-1.0)
floor("Floor", 10, ground)
lift = empty("[IG] Lift", (10, 0, 0), animId=4711, loopAnim=0, initPlaying=0, animLoopTime=3.0)
floor("Platform", 4, lift)
for frame, height in [(0, 0), (3 * scene.render.fps, 6)]:
    lift.location.z = height
    lift.keyframe_insert("location", frame=frame)
scene.frame_set(0)

empty("[START] Start", (0, 0, 1), playerID=1)
empty("[GOAL_R] Goal", (0, 1, 0), lift, cast_shadow=True)
empty("[SW_PLAY] Switch", (2, 2, 0), ground, linkedObject=lift, linkedId=0)
near = empty("[WH] Near", (-3, 0, 0), ground, whId=1, linkedId=2)
empty("[WH] Far", (3, 4, 0), ground, whId=2, linkedObject=near)
scene["falloutProp"] = -12.0

bpy.ops.export_scene.gltf(filepath=sys.argv[-1], export_extras=True)
