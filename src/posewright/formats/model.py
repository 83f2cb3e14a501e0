"""Characters and their clips, from files."""

import os
from dataclasses import replace
from pathlib import Path

from posewright.core.clip import Clip
from posewright.core.errors import PosewrightError, naming
from posewright.core.limits import MAX_FPS
from posewright.core.model import Model
from posewright.formats.gltf import draco
from posewright.formats.gltf.animations import to_clip
from posewright.formats.gltf.load import load
from posewright.formats.gltf.read import to_model
from posewright.formats.gltf.sizes import check_sizes
from posewright.formats.meshes import load_mesh
from posewright.formats.side_files import ModelFiles
from posewright.formats.side_names import files_of_model

GLTF_KINDS = ("glb", "gltf", "vrm")
MESH_KINDS = ("obj", "ply", "stl")

_BLENDER_OPENS = ("fbx", "blend", "dae", "usd", "usda", "usdc", "usdz", "abc")
_BY_BLENDER = "open or import it in Blender, then choose File > Export > glTF 2.0 (.glb)"


def read_model(path: str | os.PathLike[str]) -> Model:
    """Read a .glb, .gltf, .vrm, .obj, .ply or .stl file, with its side files."""
    model = _model_in(ModelFiles(Path(path)))
    return replace(model, files=tuple(file.absolute() for file in files_of_model(Path(path))))


def _model_in(files: ModelFiles) -> Model:
    with naming(files.path):
        data = files.main()
        kind = _kind(files.path, data)
        if kind in MESH_KINDS:
            document = load_mesh(data, kind, files)
            check_sizes(document)
            return to_model(document, files.path.stem, kind, (), files.notes)
        document = load(data, files)
        extensions = tuple(document.json.get("extensionsUsed", ()))
        draco.decompress(document)
        check_sizes(document)  # Draco data may hold more than their accessors declared.
        return to_model(document, files.path.stem, kind, extensions, files.notes)


def read_animation(path: str | os.PathLike[str], name: str | None = None, fps: float | None = None) -> Clip:
    """An animation of a glTF file (by default the first) on `read_model`'s skeleton, in the file's space and units.

    The file needs no mesh. Unless `fps` is given, a clip that Posewright wrote keeps its rate and any other gets 30.
    """
    if fps is not None and not 0 < fps <= MAX_FPS:
        raise PosewrightError(f"the frame rate must be above 0 and at most {MAX_FPS:g}, not {fps:g}")
    files = ModelFiles(Path(path))
    with naming(files.path):
        data = files.main()
        if (kind := _kind(files.path, data)) in MESH_KINDS:
            raise PosewrightError(f"{kind.upper()} files hold no animations; use a .glb or a .bvh")
        return to_clip(load(data, files), name, fps)


def _kind(path: Path, data: bytes) -> str:
    """What a file is: by its first bytes where they tell, and otherwise by its suffix."""
    suffix = path.suffix.lower().removeprefix(".")
    if data.startswith(b"glTF"):
        return "vrm" if suffix == "vrm" else "glb"
    if data.startswith((b"Kaydara FBX", b"; FBX")):
        suffix = "fbx"
    if suffix in _BLENDER_OPENS:
        raise PosewrightError(f"{suffix.upper()} files cannot be read; to convert it, {_BY_BLENDER}")
    if data.startswith(b"version https://git-lfs"):
        raise PosewrightError("it is a Git LFS pointer, not the model; run `git lfs pull`")
    if data.startswith(b"PK\x03\x04"):
        raise PosewrightError("it is a ZIP archive; unpack it, and name the model inside")
    if path.name.lower().endswith((".bvh", ".bvh.gz")):
        raise PosewrightError("a BVH file is a motion with no body; give it to animate as the source, not as a mesh")
    if suffix not in GLTF_KINDS + MESH_KINDS:
        known = ", ".join(f".{kind}" for kind in GLTF_KINDS + MESH_KINDS)
        raise PosewrightError(f"it is not one of {known}; to convert it, {_BY_BLENDER}")
    return suffix
