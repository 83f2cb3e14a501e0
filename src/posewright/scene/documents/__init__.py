"""Smart Primitives, scenes and routes as frozen values. Metres, Z up. Nothing here imports NumPy or Numba.

The editing operations are in `primitive_edits` and `scene_edits`.
"""

from posewright.scene.documents.common import Camera, Rig
from posewright.scene.documents.components import InteractionBox, Pivot, TargetPose
from posewright.scene.documents.files import (
    document_data,
    document_from_data,
    encode_document,
    parse_document,
    read_document,
    read_primitive,
    read_route,
    read_scene,
    write_document,
)
from posewright.scene.documents.paths import file_of, names_a_file, relocated
from posewright.scene.documents.primitive import PRIMITIVE_SUFFIX, Node, Primitive, Sequence, new_primitive
from posewright.scene.documents.problems import DocumentError, Problem
from posewright.scene.documents.route import MODES, ROUTE_SUFFIX, Command, Mode, Route
from posewright.scene.documents.rules import Document, doubts
from posewright.scene.documents.scene import SCENE_SUFFIX, Cube, Dimensions, Instance, Scene, new_scene
from posewright.scene.documents.transforms import Transform, Vector, y_up, z_up

__all__ = [
    "MODES",
    "PRIMITIVE_SUFFIX",
    "ROUTE_SUFFIX",
    "SCENE_SUFFIX",
    "Camera",
    "Command",
    "Cube",
    "Dimensions",
    "Document",
    "DocumentError",
    "Instance",
    "InteractionBox",
    "Mode",
    "Node",
    "Pivot",
    "Primitive",
    "Problem",
    "Rig",
    "Route",
    "Scene",
    "Sequence",
    "TargetPose",
    "Transform",
    "Vector",
    "document_data",
    "document_from_data",
    "doubts",
    "encode_document",
    "file_of",
    "names_a_file",
    "new_primitive",
    "new_scene",
    "parse_document",
    "read_document",
    "read_primitive",
    "read_route",
    "read_scene",
    "relocated",
    "write_document",
    "y_up",
    "z_up",
]
