"""`KHR_animation_pointer`, by which a channel names its target with a JSON pointer."""

import re

from posewright.formats.gltf.document import Document
from posewright.formats.gltf.references import values

EXTENSION = "KHR_animation_pointer"
_OF_A_NODE = re.compile(r"/nodes/(\d{1,9})/(translation|rotation|scale|weights)")


def make_plain(document: Document) -> None:
    """Rewrite each channel that core glTF can express in that form, which every reader plays."""
    targets = [
        target for target in values(document.json, "animations.*.channels.*.target") if target["path"] == "pointer"
    ]
    for target in targets:
        for pointer in values(target, f"extensions.{EXTENSION}.pointer"):
            if found := _OF_A_NODE.fullmatch(str(pointer)):
                del target["extensions"][EXTENSION]
                if not target["extensions"]:
                    del target["extensions"]
                target.update(node=int(found[1]), path=found[2])
    if targets and all(target["path"] != "pointer" for target in targets):
        document.drop_extension(EXTENSION)
