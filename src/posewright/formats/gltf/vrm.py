"""The humanoid bone lists of VRM 0.x and 1.0."""

from collections.abc import Mapping

from posewright.core.humanoid import FINGERS, SIDES
from posewright.formats.gltf.document import Document
from posewright.formats.gltf.references import places, values

_OLD_LIST, _NEW_LIST = "extensions.VRM.humanoid.humanBones", "extensions.VRMC_vrm.humanoid.humanBones"
_LIMBS = {"clavicle": "Shoulder", "shoulder": "UpperArm", "elbow": "LowerArm", "wrist": "Hand"}
_LIMBS |= {"hip": "UpperLeg", "knee": "LowerLeg", "ankle": "Foot", "toe": "Toes"}
_LIMBS |= {
    f"{finger}{number}": finger.replace("pinky", "little").title() + segment
    for finger in FINGERS
    for number, segment in enumerate(
        ("Metacarpal", "Proximal", "Distal") if finger == "thumb" else ("Proximal", "Intermediate", "Distal"), 1
    )
}
_NAMES = {"pelvis": "hips", "spine": "spine", "chest": "chest", "neck": "neck", "head": "head"}
_NAMES |= {f"{joint}_{side}": side + name for joint, name in _LIMBS.items() for side in SIDES}
# VRM 1.0 renamed two bones of each thumb.
_RENAMED = {
    f"{side}Thumb{old}": f"{side}Thumb{new}"
    for side in SIDES
    for old, new in (("Proximal", "Metacarpal"), ("Intermediate", "Proximal"))
}


def humanoid_nodes(document: Document) -> dict[str, int]:
    """Nodes by their VRM 1.0 bone names."""
    old = (entry for entry in values(document.json, f"{_OLD_LIST}.*") if isinstance(entry, dict))
    found = {_RENAMED.get(name := str(entry.get("bone")), name): entry.get("node") for entry in old}
    for bones, name in places(document.json, f"{_NEW_LIST}.*"):
        found |= {str(name): node for node in values(bones[name], "node")}
    return {name: n for name, n in found.items() if isinstance(n, int) and 0 <= n < len(document.all("nodes"))}


def forget_rig(document: Document) -> None:
    """Remove all that names the old bones: the bone lists, springs and constraints."""
    paths = (_OLD_LIST, _NEW_LIST, "extensions.VRM.secondaryAnimation", "extensions.VRM.firstPerson.firstPersonBone")
    for path in (*paths, "extensions.VRMC_springBone", "nodes.*.extensions.VRMC_node_constraint"):
        for holder, key in list(places(document.json, path)):
            del holder[key]
    for name in ("VRMC_springBone", "VRMC_springBone_extended_collider", "VRMC_node_constraint"):
        document.drop_extension(name)


def declare_rig(document: Document, nodes: Mapping[str, int]) -> None:
    """List a new rig's bones, if the document is a VRM. `nodes` is by humanoid joint."""
    named = {_NAMES[joint]: node for joint, node in nodes.items() if joint in _NAMES}
    old_names = {new: old for old, new in _RENAMED.items()}
    lists = {
        "VRM": [{"bone": old_names.get(name, name), "node": node} for name, node in named.items()],
        "VRMC_vrm": {name: {"node": node} for name, node in named.items()},
    }
    for extension, bones in lists.items():
        for humanoid in values(document.json, f"extensions.{extension}.humanoid"):
            if isinstance(humanoid, dict):
                humanoid["humanBones"] = bones
