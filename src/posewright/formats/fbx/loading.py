"""An FBX or OBJ file as a checked document, with its materials and side files."""

import re
from collections.abc import Callable

from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_TRIANGLES, MAX_VERTICES
from posewright.core.text import decoded
from posewright.formats.gltf.document import Document
from posewright.formats.gltf.load import load
from posewright.formats.gltf.references import damaged, places
from posewright.formats.gltf.sizes import within
from posewright.formats.materials import Materials, side_file
from posewright.formats.side_files import ModelFiles
from posewright.formats.side_names import fbx_request, fbx_spellings, libraries_of, spellings
from posewright.formats.ufbx_messages import Reply, Request
from posewright.formats.ufbx_process import ask

# 3ds Max numbers its names, as in "Material #25", and ufbx takes that for a comment. It gets this letter in its place.
_NUMBER_SIGN = "\ue023"
_NAMING_LINE = re.compile(r"^[ \t]*(?:o|g|usemtl|newmtl|map_\w+)[ \t].*#\d.*", re.MULTILINE)
_LACKS_A_VALUE = re.compile(r"^(usemtl|newmtl|mtllib|vt [^\s\\]+)[ \t]*$", re.MULTILINE)
_SHORT_LINE = re.compile(r"^[ \t]*[vf]([ \t]+[^\s\\]+){0,2}[ \t]*$", re.MULTILINE)


def load_fbx(data: bytes, files: ModelFiles, with_materials: bool = True) -> Document:
    reply = ask(fbx_request(data))
    return _document(reply, files, (lambda name: fbx_spellings(name, files.path)) if with_materials else None)


def load_obj(data: bytes, files: ModelFiles) -> Document:
    text = decoded(data).replace("\N{NO-BREAK SPACE}", " ")
    within(text.count("\nv "), MAX_VERTICES, "vertices")
    within(text.count("\nf "), MAX_TRIANGLES, "triangles")
    if short := _SHORT_LINE.search(text):
        raise damaged(f"the line {short[0].strip()!r:.40} is cut short")
    libraries = dict(filter(None, (side_file(files, choices) for choices in libraries_of(text, files.path))))
    mesh = _for_ufbx(text)
    try:
        reply = ask(Request("obj", mesh, _for_ufbx("\n".join(map(decoded, libraries.values())))))
    except PosewrightError:
        if not libraries:
            raise
        reply = ask(Request("obj", mesh))
        files.notes.append(f"its colours are incomplete: {next(iter(libraries))[:80]!r} cannot be read as materials")

    def choices(name: str) -> list[str]:
        return list(dict.fromkeys(each for library in libraries for each in spellings(_restored(name), library)))

    document = _document(reply, files, choices, cut_out=True)
    for entry, key in places(document.json, "*.*.name"):
        entry[key] = _restored(entry[key])
    return document


def _for_ufbx(text: str) -> bytes:
    """ufbx refuses a blank name, and a texture coordinate with no second number, though tools write both."""
    text = _LACKS_A_VALUE.sub(r"\1 0", text)
    return _NAMING_LINE.sub(lambda line: re.sub(r"#(?=\d)", _NUMBER_SIGN, line[0]), f"{text}\n").encode()


def _restored(name: str) -> str:
    return name.replace(_NUMBER_SIGN, "#")


def _document(
    reply: Reply, files: ModelFiles, choices: Callable[[str], list[str]] | None, cut_out: bool = False
) -> Document:
    """choices: where an image of some name may be. Without them, no image is read."""
    document, _ = load(reply.glb, files)
    files.notes += reply.notes
    if choices:
        materials = Materials(document, files, choices, reply.images, cut_out)
        document.json["materials"] = [materials.described(material) for material in reply.materials]
    return document
