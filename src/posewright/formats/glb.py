"""A character and its clips as a binary glTF file."""

from collections.abc import Sequence

from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.errors import PosewrightError
from posewright.formats.gltf import build
from posewright.formats.gltf.document import Document
from posewright.formats.gltf.tracks import add_clips


def encode_glb(character: Character, clips: Sequence[Clip] = ()) -> bytes:
    """The skinned body, each clip as a named animation, and the clips' props. The same input gives the same bytes."""
    for clip in clips:
        if clip.skeleton.names != character.skeleton.names:
            raise PosewrightError(f'"{clip.name}" was made for another skeleton; animate it on {character.name} first')
    document = Document()
    nodes, skin = build.add_skeleton(document, character.skeleton)
    for part in character.parts:
        build.add_part(document, part, skin)
    add_clips(document, clips, nodes, lambda clip: (clip.offsets, clip.rotations))
    build.add_props(document, (prop for clip in clips for prop in clip.props))
    return document.to_glb()
