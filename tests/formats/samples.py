"""Small characters, clips and glTF files, made by code."""

import json
import struct
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from posewright.core import rotations
from posewright.core.character import Character, Origin
from posewright.core.clip import Clip
from posewright.core.prop_mesh import prop_part
from posewright.core.props import Block, Prop
from posewright.core.skeleton import Skeleton
from posewright.formats.glb import encode_glb
from posewright.formats.gltf.document import Document

UNTURNED = rotations.IDENTITY
Z_UP_TO_Y_UP = rotations.about((1, 0, 0), -np.pi / 2)


def box(name, low, high, bone=0, **looks):
    part = prop_part(Prop(name, (Block(low, high),)))
    weights = np.tile([1.0, 0, 0, 0], (len(part.positions), 1))
    return replace(part, bones=(bone * weights).astype(int), weights=weights, **looks)


def puppet(parents=(-1, 0, 1, 0), names=("root", "upper", "lower", "tail")):
    """A box on each of four bones, whose rest rotations are arbitrary."""
    offsets = np.array([[0.1, 1.0, 0.0], [0.0, 0.3, 0.1], [0.2, 0.2, 0.0], [0.0, -0.3, -0.1]])
    skeleton = Skeleton(tuple(names), np.array(parents), offsets, Rotation.random(4, random_state=1).as_quat())
    places, _ = skeleton.world()
    parts = tuple(box(f"box{bone}", place - 0.1, place + 0.1, bone) for bone, place in enumerate(places))
    return Character("puppet", skeleton, parts, {}, skeleton.rotations)


def wiggle(skeleton, frames=31, name="wiggle", **fields):
    """Every bone but the last turns far about an axis of its own; the first two also move."""
    time = np.linspace(0, 1, frames)[:, None]
    count = len(skeleton.names)
    axes = Rotation.random(count, random_state=2).apply([1, 0, 0])
    turns = rotations.multiply(skeleton.rotations, rotations.about(axes, 4.0 * time * (np.arange(count) < count - 1)))
    offsets = skeleton.offsets + 0.3 * time[..., None] * (np.arange(count) < 2)[:, None]
    return Clip(name, skeleton, 30.0, offsets, turns, **fields)


def surface(character, clip, frame):
    matrices = character.skeleton.skinning_matrices(clip.offsets[frame], clip.rotations[frame])
    return np.concatenate([part.posed(matrices) for part in character.parts])


def unpack(data):
    (size,) = struct.unpack_from("<I", data, 12)
    return Document(json.loads(data[20 : 20 + size]), bytearray(data[28 + size :]))


def rigged_document(clips=0):
    character = puppet()
    return unpack(encode_glb(character, [wiggle(character.skeleton, name="old")] * clips))


def bare_document():
    document = rigged_document()
    del document.json["skins"]
    document.json["nodes"] = [{"name": node["name"], "mesh": node["mesh"]} for node in document.all("nodes")[4:]]
    document.roots[:] = range(4)
    for primitive in document.primitives():
        del primitive["attributes"]["JOINTS_0"], primitive["attributes"]["WEIGHTS_0"]
    return document


def under(document, **transform):
    document.roots[:] = [document.add("nodes", {"name": "holder", "children": list(document.roots), **transform})]
    return document


def save(folder, content, name="model.glb"):
    (folder / name).write_bytes(content.to_glb() if isinstance(content, Document) else content)
    return folder / name


def character_of(model, own_rig, rotation=UNTURNED, scale=1.0, shift=(0.0, 0.0, 0.0)):
    """Stands in for rigging: the model under a similarity, on its own bones or else on the puppet's."""

    def moved(points):
        return scale * rotations.rotate(rotation, points) + shift

    parts = [
        replace(p, positions=moved(p.positions), normals=rotations.rotate(rotation, p.normals)) for p in model.parts
    ]
    skeleton = puppet(names=("pelvis", "spine", "chest", "hip_left")).skeleton
    if own_rig:
        old, is_root = model.skeleton, model.skeleton.parents[:, None] < 0
        turns = np.where(is_root, rotations.multiply(rotation, old.rotations), old.rotations)
        skeleton = replace(old, offsets=np.where(is_root, moved(old.offsets), scale * old.offsets), rotations=turns)
    else:
        for index, part in enumerate(parts):
            rows = (len(part.positions), 1)
            parts[index] = replace(
                part, bones=np.tile([index % 4, 1, 0, 0], rows), weights=np.tile([0.7, 0.3, 0, 0], rows)
            )
    origin = Origin(model, rotation, scale, np.array(shift), own_rig)
    bones = {} if own_rig else {name: bone for bone, name in enumerate(skeleton.names)}
    return Character(model.name, skeleton, tuple(parts), bones, skeleton.rotations, origin=origin)
