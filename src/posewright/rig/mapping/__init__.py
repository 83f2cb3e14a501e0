"""Use the rig that a file came with: map its skeleton to humanoid space, from its shape, helped by its names."""

from posewright.rig.mapping.body_tree import body_tree_of
from posewright.rig.mapping.bone_map import BoneMap, bone_map_text, parse_bone_map, read_bone_map
from posewright.rig.mapping.from_skeleton import character_from_rig
from posewright.rig.mapping.mapping import SkeletonMap, map_skeleton

__all__ = [
    "BoneMap",
    "SkeletonMap",
    "body_tree_of",
    "bone_map_text",
    "character_from_rig",
    "map_skeleton",
    "parse_bone_map",
    "read_bone_map",
]
