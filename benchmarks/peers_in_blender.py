"""What `peers` asks of Blender. It runs there: blender -b -P peers_in_blender.py -- JOB ARGUMENT..."""

import sys
import time
from importlib import import_module
from pathlib import Path

import bpy
import numpy as np

_TO_Z_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])  # For rows


def weights(given, result, scale):
    """Automatic weights, for a mesh and a skeleton that are both given. Only the weighting is timed."""
    given, scale = np.load(given), float(scale)
    mesh = bpy.data.meshes.new("skin")
    mesh.from_pydata((scale * given["positions"] @ _TO_Z_UP).tolist(), [], given["faces"].tolist())
    skin, rig = bpy.data.objects.new("skin", mesh), bpy.data.objects.new("rig", bpy.data.armatures.new("rig"))
    for each in (skin, rig):
        bpy.context.collection.objects.link(each)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    bones = [rig.data.edit_bones.new(str(index)) for index in range(len(given["parents"]))]
    for bone, parent, ends in zip(bones, given["parents"], scale * given["bones"] @ _TO_Z_UP, strict=True):
        bone.head, bone.tail = ends.tolist()
        bone.parent = bones[parent] if parent >= 0 else None
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.object.select_all(action="SELECT")
    began = time.process_time()
    bpy.ops.object.parent_set(type="ARMATURE_AUTO")
    seconds = time.process_time() - began
    found = np.zeros((len(mesh.vertices), len(bones)), np.float32)
    columns = [int(group.name) for group in skin.vertex_groups]
    for vertex in mesh.vertices:
        for group in vertex.groups:
            found[vertex.index, columns[group.group]] = group.weight
    np.savez(result, seconds=seconds, weights=found)


def convert(take, result):
    # Debian 12's importer opens the file in a mode that its Python has dropped.
    import_module("io_anim_bvh.import_bvh").open = lambda path, _: Path(path).open()  # noqa: SIM115
    bpy.ops.import_anim.bvh(filepath=take, global_scale=0.01, update_scene_fps=True, update_scene_duration=True)
    # Sampling is the exporter's default, but a BVH has a key on every frame already, and it is faster without.
    bpy.ops.export_scene.gltf(filepath=result, export_force_sampling=False)


def play(model, result, *frames):
    """Each bone's head, and each vertex but those of props, at some frames of the first animation. Y is up."""
    bpy.context.scene.render.fps = 30
    bpy.ops.import_scene.gltf(filepath=model)
    (rig,) = (each for each in bpy.data.objects if each.type == "ARMATURE")
    meshes = [each for each in bpy.context.scene.objects if each.type == "MESH" and "posewright" not in each]
    joints, skin = [], []
    for frame in frames:
        bpy.context.scene.frame_set(int(frame))
        joints.append([rig.matrix_world @ bone.head for bone in rig.pose.bones])
        posed = [each.evaluated_get(bpy.context.evaluated_depsgraph_get()) for each in meshes]
        skin.append([each.matrix_world @ vertex.co for each in posed for vertex in each.data.vertices])
    names = [bone.name for bone in rig.pose.bones]
    np.savez(result, names=names, joints=np.array(joints) @ _TO_Z_UP.T, skin=np.array(skin) @ _TO_Z_UP.T)


if __name__ == "__main__":
    np.bool = bool  # Debian 12's Blender imports glTF with a name that its NumPy has dropped.
    for spare in list(bpy.data.objects):
        bpy.data.objects.remove(spare)
    job, *arguments = sys.argv[sys.argv.index("--") + 1 :]
    {"weights": weights, "convert": convert, "play": play}[job](*arguments)
