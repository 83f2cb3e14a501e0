"""A character as a text FBX file, as Maya and Mixamo write it: centimetres, and rest rotations as pre-rotations."""

import base64
import itertools

import numpy as np
from scipy.spatial.transform import Rotation

TICKS = 46186158000  # A second
Z_UP = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])


def _array(name, values):
    values = np.ravel(values).tolist()
    return f"{name}: *{len(values)} {{\na: {','.join(map(repr, values))}\n}}\n"


def _properties(**fields):
    rows = (
        f'P: "{name.replace("_", " ")}", "", "", "A",{",".join(map(repr, np.ravel(value).tolist()))}\n'
        for name, value in fields.items()
    )
    return f"Properties70:  {{\n{''.join(rows)}}}\n"


def _degrees(turn):
    return turn.as_euler("xyz", degrees=True)


def _layer(kind, mapping, name, values):
    fields = f'MappingInformationType: "{mapping}"\nReferenceInformationType: "Direct"\n{_array(name, values)}'
    return f"LayerElement{kind}: 0 {{\n{fields}}}\n"


class _Scene:
    def __init__(self):
        self.objects, self.links, self.ids = [], [], itertools.count(1000)

    def add(self, kind, name, subtype, body="", to=None, into=None):
        self.objects.append(f'{kind}: {(own := next(self.ids))}, "{kind}::{name}", "{subtype}" {{\n{body}}}\n')
        if to is not None:
            self.link(own, to, into)
        return own

    def link(self, own, to, into=None):
        self.links.append(f'C: "OP",{own},{to}, "{into}"\n' if into else f'C: "OO",{own},{to}\n')


def fbx_text(character, clips=(), saved_at=None, z_up=False, with_mesh=True, image=None, embedded=None, morph=None):
    """saved_at: the frame of the first clip that the nodes hold. image: a texture's name. embedded: its bytes.

    morph: (3,), metres, by which a blend shape moves the first vertex. Every take brings it from 0 to 1.
    """
    scene, skeleton, axes = _Scene(), character.skeleton, Z_UP if z_up else np.eye(3)
    is_root = skeleton.parents < 0

    def local(offsets, turns):
        turns = Rotation.from_quat(turns).as_matrix()
        return 100 * np.where(is_root[:, None], offsets @ axes.T, offsets), Rotation.from_matrix(
            np.where(is_root[:, None, None], axes @ turns, turns)
        )

    offsets, rest = local(skeleton.offsets, skeleton.rotations)
    saved = (offsets, rest) if saved_at is None else local(clips[0].offsets[saved_at], clips[0].rotations[saved_at])
    nodes = []
    for name, parent, place, before, turn in zip(
        skeleton.names, skeleton.parents, saved[0], _degrees(rest), _degrees(rest.inv() * saved[1]), strict=True
    ):
        body = _properties(
            RotationActive=1, InheritType=1, PreRotation=before, Lcl_Translation=place, Lcl_Rotation=turn
        )
        nodes.append(scene.add("Model", name, "LimbNode", body, nodes[parent] if parent >= 0 else 0))
        scene.add("NodeAttribute", name, "LimbNode", 'TypeFlags: "Skeleton"\n', nodes[-1])
    places, facings = skeleton.world()
    binds = np.tile(np.eye(4), (len(nodes), 1, 1))
    binds[:, :3, :3], binds[:, :3, 3] = axes @ Rotation.from_quat(facings).as_matrix(), 100 * places @ axes.T
    channel = None
    for part in character.parts if with_mesh else ():
        geometry = _mesh(scene, part, axes, image, embedded)
        skin = scene.add("Deformer", part.name, "Skin", to=geometry)
        for bone in np.unique(part.bones[part.weights > 0]):
            weights = (part.weights * (part.bones == bone)).sum(axis=1)
            body = _array("Indexes", np.flatnonzero(weights)) + _array("Weights", weights[weights > 0])
            body += _array("Transform", np.linalg.inv(binds[bone]).T) + _array("TransformLink", binds[bone].T)
            scene.link(nodes[bone], scene.add("Deformer", "", "Cluster", body, skin))
        if morph is not None and channel is None:
            blend = scene.add("Deformer", "", "BlendShape", to=geometry)
            body = _properties(DeformPercent=0.0) + _array("FullWeights", [100.0])
            channel = scene.add("Deformer", "Smile", "BlendShapeChannel", body, blend)
            body = _array("Indexes", [0]) + _array("Vertices", 100 * axes @ morph)
            scene.add("Geometry", "Smile", "Shape", body, channel)
    scene.add("AnimationLayer", "", "", to=scene.add("AnimationStack", "Take 001", ""))  # Mixamo's, which is empty
    for clip in clips:
        times = TICKS + np.arange(clip.frame_count) * TICKS // round(clip.fps)  # It starts a second in.
        span = f'P: "LocalStart", "KTime", "Time", "",{times[0]}\nP: "LocalStop", "KTime", "Time", "",{times[-1]}\n'
        stack = scene.add("AnimationStack", clip.name, "", f"Properties70:  {{\n{span}}}\n")
        layer, frames = scene.add("AnimationLayer", "", "", to=stack), list(map(local, clip.offsets, clip.rotations))
        turns = np.unwrap([_degrees(rest.inv() * turns) for _, turns in frames], axis=0, period=360)
        for path, keys in (("Lcl Translation", np.array([each for each, _ in frames])), ("Lcl Rotation", turns)):
            for bone in np.flatnonzero(np.abs(keys - (offsets if "Trans" in path else 0)).max(axis=(0, 2)) > 1e-6):
                _curves(scene, layer, nodes[bone], path, times, dict(zip("XYZ", keys[:, bone].T, strict=True)))
        if channel:
            _curves(scene, layer, channel, "DeformPercent", times[[0, -1]], {"DeformPercent": [0.0, 100.0]})
    up = (
        {"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1}
        if z_up
        else {"UpAxis": 1, "FrontAxis": 2, "FrontAxisSign": 1}
    )
    settings = _properties(**up, UpAxisSign=1, CoordAxis=0, CoordAxisSign=1, UnitScaleFactor=1.0, TimeMode=6)
    return (
        f'; FBX 7.4.0 project file\nFBXHeaderExtension:  {{\nFBXVersion: 7400\nCreator: "A test"\n}}\n'
        f"GlobalSettings:  {{\n{settings}}}\nObjects:  {{\n{''.join(scene.objects)}}}\n"
        f"Connections:  {{\n{''.join(scene.links)}}}\n"
    ).encode()


def _mesh(scene, part, axes, image, embedded):
    node = scene.add("Model", part.name, "Mesh", to=0)
    body = _array("Vertices", 100 * part.positions @ axes.T) + _array("PolygonVertexIndex", part.faces ^ [0, 0, -1])
    body += _layer("UV", "ByVertice", "UV", part.positions[:, :2])
    material = scene.add(
        "Material", part.name, "", 'ShadingModel: "phong"\n' + _properties(DiffuseColor=part.colour), node
    )
    if image:
        name = f'RelativeFilename: "{image}"\n'
        texture = scene.add("Texture", "skin", "", name, material, "DiffuseColor")
        content = f'Content: ,\n "{base64.b64encode(embedded).decode()}"\n' if embedded else ""
        scene.add("Video", "skin", "Clip", name + content, texture)
    return scene.add("Geometry", part.name, "Mesh", body, node)


def _curves(scene, layer, target, path, times, curves):
    holder = scene.add("AnimationCurveNode", "", "", to=layer)
    scene.link(holder, target, path)
    for axis, values in curves.items():
        body = _array("KeyTime", times) + _array("KeyValueFloat", values) + _array("KeyAttrFlags", [4])  # Linear
        body += _array("KeyAttrDataFloat", [0, 0, 0, 0]) + _array("KeyAttrRefCount", [len(times)])
        scene.add("AnimationCurve", "", "", body, holder, f"d|{axis}")
