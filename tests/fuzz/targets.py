"""For each reader: a sound file made by code, how to damage it, and the commands that take it."""

import io
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import DracoPy
import meshopt
import numpy as np
import trimesh

import posewright as pw
from benchmarks.clips import upper_body
from posewright.formats.bvh import encode_bvh
from posewright.formats.g1_csv import encode_g1_csv
from posewright.formats.gait_file import encode_gait
from posewright.formats.glb import encode_glb
from posewright.formats.gltf.build import add_part
from posewright.formats.gltf.document import VERTICES, Document
from posewright.motion.gait.library import builtin_gait
from posewright.outputs.encoders import bvh_in_form
from posewright.rig.bare import rig_bare
from posewright.rig.mapping.bone_map import bone_map_text
from posewright.scene import documents
from posewright.scene.documents import primitive_edits, scene_edits
from posewright.sources.examples import example_names, example_text
from tests.formats.fbx_text import fbx_text
from tests.formats.samples import unpack
from tests.fuzz import mutations
from tests.rig.figures import doll


@dataclass(frozen=True)
class Target:
    suffix: str
    sample: Callable  # From a random generator to a sound file's bytes
    damage: Callable
    commands: tuple[str, ...]  # {} is the file. The first is the quickest.


@cache
def _rigging():
    return rig_bare(doll().parts, "doll")


@cache
def _walk(character):
    return pw.animate("gait:walk", character, loops=3, fps=20)


@cache
def bare_glb():
    """With a texture, colours, a morph target, a sparse accessor, a Draco mesh and a moved parent."""
    document, parts = Document(), doll().parts
    uvs, texture = np.abs(parts[0].positions[:, :2]), np.full((4, 4, 4), 200, np.uint8)
    for part in [replace(parts[0], uvs=uvs, texture=texture, vertex_colours=np.abs(parts[0].normals)), *parts[1:]]:
        add_part(document, part)
    head, arm = document.primitives()[1:3]
    head["targets"] = [{"POSITION": document.add_accessor(0.01 * parts[1].positions, VERTICES, bounds=True)}]
    document.all("meshes")[1]["weights"] = [0.5]
    document.all("accessors")[head["attributes"]["POSITION"]]["sparse"] = {
        "count": 1,
        "indices": {"bufferView": document.add_view(bytes(4)), "componentType": 5125},
        "values": {"bufferView": document.add_view(parts[1].positions[0].astype("<f4").tobytes())},
    }
    packed = document.add_view(DracoPy.encode(parts[2].positions, parts[2].faces, preserve_order=True))
    arm["extensions"] = {"KHR_draco_mesh_compression": {"bufferView": packed, "attributes": {"POSITION": 0}}}
    del arm["attributes"]["NORMAL"]
    document.json["extensionsUsed"] = ["KHR_draco_mesh_compression"]
    top = {"children": list(document.roots), "scale": [1.0] * 3, "rotation": [0.0, 0.0, 0.0, 1.0]}
    document.roots[:] = [document.add("nodes", top)]
    return document.to_glb()


@cache
def rigged_glb():
    character = _rigging().character
    document = unpack(encode_glb(character, [_walk(character).clip]))
    for node in document.all("nodes"):
        node["scale"] = [1.0] * 3
    return document.to_glb()


@cache
def _fbx():
    character = _rigging().character
    return fbx_text(character, [_walk(character).clip], saved_at=3, image="skin.png", morph=np.ones(3))


@cache
def _meshopt():
    document = Document()
    add_part(document, doll().merged().parts[0])
    for accessor in document.all("accessors"):
        view, count = document.all("bufferViews")[accessor["bufferView"]], accessor["count"]
        stride, mode = view["byteLength"] // count, "TRIANGLES" if accessor["type"] == "SCALAR" else "ATTRIBUTES"
        rows = np.frombuffer(document.view(accessor["bufferView"]), "u2" if mode == "TRIANGLES" else "3f4")
        packed = meshopt.encode_gltf_buffer(rows, mode)
        place = {"buffer": 0, "byteOffset": document.add_bytes(packed), "byteLength": len(packed)}
        view["extensions"] = {"EXT_meshopt_compression": place | {"byteStride": stride, "count": count, "mode": mode}}
    return document.to_glb()


@cache
def _mesh(kind, **options):
    (part,) = doll().merged().parts
    data = trimesh.Trimesh(part.positions, part.faces, process=False).export(file_type=kind, **options)
    return data.encode() if isinstance(data, str) else data


@cache
def _table():
    turns = np.linspace(0, 2 * np.pi, 21)
    angles = np.c_[turns * 50 / np.pi, 5 + 20 * np.cos(turns), 30 - 28 * np.cos(turns - 1), 8 * np.sin(turns)]
    np.savetxt(text := io.StringIO(), angles, "%.2f", ",", header="percent,hip,knee,ankle", comments="")
    return text.getvalue().encode()


def _bone_map(_):
    character = _rigging().character
    text = bone_map_text({joint: character.skeleton.names[bone] for joint, bone in character.bones.items()})
    return text.replace("[bones]", 'up = "+y"\nfacing = "+z"\nheight = 1.7\nheld = []\n[bones]').encode()


_REGIONS = b"""version = 1
up = "+y"
facing = "+z"
[joints]
knee_left = [0.09, 0.55, 0.0]
elbow_right = [-0.5, 1.42, 0.0]
neck = [0.0, 1.5, 0.0]
[[region]]
part = "Head"
pieces = [0]
rigid = "head"
[[region]]
part = "Torso"
bones = ["trunk", "leg_left"]
held = false
"""
_EXPECTATIONS = b"""version = 1
holes = ["Head"]
[[region]]
part = "Head"
pieces = [0]
rigid = "head"
share = [0.5, 30]
within_cm = [[-50, 70, -50], [50, 190, 50]]
stays_on = "pelvis"
[[arc]]
part = "Shin_left"
radius_cm = 12
span_degrees = 120
taper = 0.6
tolerance_percent = 10
[[pair]]
left = "Hand_left"
right = { part = "Hand_right", pieces = [0] }
bias = "lateral"
[[allow]]
pair = ["Torso", "leg_right"]
reason = "it is made so"
"""
_ROUTE = {"seconds": 3.0, "commands": [{"at": 0.0, "move": [0.0, -1.0], "run": True}, {"at": 2.0, "mode": "forward"}]}


@cache
def primitive():
    """Each kind of component, on nested nodes, in a sequence."""
    made = documents.new_primitive()
    pose = {"clip": "gait:walk", "sample_time_seconds": 0.5}
    for kind, settings in (("interaction_box", {}), ("pivot", {}), ("target_pose", pose)):
        made = primitive_edits.add_node(made, max(made.nodes), kind)
        made = primitive_edits.add_component(made, max(made.nodes), kind, **settings)
    made = primitive_edits.add_sequence(made)
    *_, pivot, target = made.nodes
    made = primitive_edits.update_sequence(made, made.sequences[0].id, node_ids=(target,), pivot_node_id=pivot)
    return documents.encode_document(made)


@cache
def scene(reference="step.smart_primitive.json"):
    made = scene_edits.add_cube(scene_edits.add_instance(documents.new_scene(), reference))
    return documents.encode_document(
        scene_edits.reparent_item(made, made.solid_cubes[0].id, made.smart_primitives[0].id)
    )


def route():
    return json.dumps(_ROUTE).encode()


BESIDE = {  # Sound files, which are written when a command or another file names them
    "bare.glb": bare_glb,
    "rigged.glb": rigged_glb,
    "sound.route.json": route,
    "sound.scene.json": scene,
    "holder.scene.json": lambda: scene("input.smart_primitive.json"),
    "step.smart_primitive.json": primitive,
}


def _always(make, *arguments, **options):
    return lambda _: make(*arguments, **options)


_PLAYS = ("animate {} -o out.glb", "animate {} -o out.bvh --report out.json", "animate {} -o out.png")
_PLAYS += ("animate {} --character unitree_g1 -o out.csv", "animate {} --in-place --loops 2 -o out.glb")
_RIGS = ("probe {} --json", "rig {} -o out.glb --report out.json", "rig {} -o out.png -o out.toml")
_WEARS = ("animate example:squat --fps 5 --character {} -o out.glb -o out.png", "gate {} --json")

TARGETS = {
    "posecode": Target(
        ".posecode",
        lambda random: example_text(f"example:{random.choice(example_names())}").encode(),
        mutations.of_text,
        ("check {} --json", "fmt {}", *(f"{command} --fps 5" for command in _PLAYS)),
    ),
    "bvh": Target(
        ".bvh",
        lambda _: encode_bvh(_walk(_rigging().character).clip),
        mutations.of_zipped_text,
        ("probe {} --json", *_PLAYS, "gait fit {} -o out.gait.json"),
    ),
    "kimodo bvh": Target(
        ".bvh",
        lambda _: bvh_in_form(_walk("soma").character, _walk("soma").clip, "kimodo"),
        mutations.of_zipped_text,
        ("probe {} --json", "animate {} --mirror -o out.glb", "animate {} --rest-pose {} -o out.glb"),
    ),
    "upper body bvh": Target(
        ".bvh",
        lambda _: encode_bvh(upper_body(_walk(_rigging().character).clip)),
        mutations.of_zipped_text,
        ("probe {} --json", "animate {} -o out.glb"),
    ),
    "bare glb": Target(".glb", _always(bare_glb), mutations.of_glb, _RIGS + _WEARS),
    "rigged glb": Target(
        ".glb",
        _always(rigged_glb),
        mutations.of_glb,
        ("probe {} --json", "animate {} -o out.glb", "rig {} --replace -o out.glb", "probe {}#walk", *_WEARS),
    ),
    "text fbx": Target(".fbx", _always(_fbx), mutations.of_text, ("probe {} --json", "animate {} -o out.glb", *_WEARS)),
    "meshopt": Target(".glb", _always(_meshopt), mutations.of_glb, _RIGS),
    "obj": Target(".obj", _always(_mesh, "obj"), mutations.of_text, _RIGS + _WEARS),
    "ply": Target(".ply", _always(_mesh, "ply"), mutations.of_bytes, _RIGS),
    "text ply": Target(".ply", _always(_mesh, "ply", encoding="ascii"), mutations.of_text, _RIGS),
    "stl": Target(".stl", _always(_mesh, "stl"), mutations.of_bytes, _RIGS),
    "text stl": Target(".stl", _always(_mesh, "stl_ascii"), mutations.of_text, _RIGS),
    "table": Target(".csv", _always(_table), mutations.of_text, ("gait fit {} -o out.gait.json",)),
    "g1": Target(
        ".csv",
        lambda random: encode_g1_csv(
            (walk := _walk("unitree_g1")).character, walk.clip, random.choice(("unitree", "motionbricks", "kimodo")), 20
        ),
        mutations.of_text,
        ("probe {} --json", *_PLAYS),
    ),
    "gait": Target(
        ".gait.json",
        lambda random: encode_gait(builtin_gait(random.choice(("walk", "run", "idle", "sideways-left")))),
        mutations.of_json,
        (*_PLAYS, "animate {} --speed 1 --radius 2 -o out.glb"),
    ),
    "regions": Target(".toml", lambda _: _REGIONS, mutations.of_text, ("rig bare.glb --regions {} -o out.glb",)),
    "bone map": Target(
        ".toml", _bone_map, mutations.of_text, ("animate gait:walk --character rigged.glb --map {} -o out.glb",)
    ),
    "expectations": Target(
        ".toml", lambda _: _EXPECTATIONS, mutations.of_text, ("gate rigged.glb --expect {} --json",)
    ),
    "primitive": Target(
        ".smart_primitive.json",
        _always(primitive),
        mutations.of_json,
        ("check {} --json", "scene run holder.scene.json --route sound.route.json -o out.bvh"),
    ),
    "scene": Target(
        ".scene.json",
        _always(scene),
        mutations.of_json,
        ("check {} --json", "scene run {} --route sound.route.json -o out.bvh"),
    ),
    "route": Target(
        ".route.json",
        _always(route),
        mutations.of_json,
        ("check {} --json", "scene run sound.scene.json --route {} -o out.bvh"),
    ),
}
