"""The materials of an FBX, OBJ or PLY file as glTF's. Each image is embedded once, as it came if glTF allows that."""

import io
import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from posewright.core.errors import PosewrightError
from posewright.core.limits import MAX_TEXTURE_PIXELS
from posewright.formats.gltf.document import Document, Json
from posewright.formats.images import image_type
from posewright.formats.side_files import HiddenError, ModelFiles, OutsideError, SideFileError
from posewright.formats.ufbx_messages import Image, Material, Role

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

_CLAMP, _REPEAT = 33071, 10497
_DECODED = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TGA", "TIFF", "PSD", "PPM", "DDS")


def side_file(files: ModelFiles, choices: Sequence[str]) -> tuple[str, bytes] | None:
    """The first that is there, with its name. A mesh is usable without one that is missing, so that is only noted."""
    errors: list[PosewrightError] = []
    for name in choices:
        try:
            return name, files.beside(name)
        except SideFileError as error:
            errors.append(error)
    for refusal in (error for error in errors if isinstance(error, HiddenError | OutsideError)):
        raise refusal
    files.notes += [f"its colours are incomplete: {error}" for error in errors[:1]]
    return None


class Materials:
    """choices: where an image of some name may be. cut_out: a colour image's alpha counts, though nothing says so."""

    def __init__(
        self,
        document: Document,
        files: ModelFiles,
        choices: Callable[[str], list[str]],
        embedded: Sequence[Image] = (),
        cut_out: bool = False,
    ) -> None:
        self._document, self._files, self._choices, self._cut_out = document, files, choices, cut_out
        self._data: dict[str, bytes | None] = {image.name: image.content for image in embedded if image.content}
        self._images: dict[bytes, int] = {}
        self._textures: dict[tuple[int, tuple[bool, bool]], int] = {}

    def described(self, material: Material) -> Json:
        found = {role: self._read(image.name) for role, image in material.images.items()}
        images = {role: data for role, data in found.items() if data}
        colour = (1.0, 1.0, 1.0) if "colour" in images else material.colour
        surface: Json = {"baseColorFactor": [*colour, 1.0 if "opacity" in images else material.opacity]}
        surface["roughnessFactor"] = 1.0 if "roughness" in images else material.roughness
        surface["metallicFactor"] = 1.0 if "metalness" in images else material.metalness
        entry: Json = {"name": material.name, "pbrMetallicRoughness": surface}
        base, has_holes = self._base(images)
        if has_holes:
            entry |= {"alphaMode": "MASK", "doubleSided": True}
        elif surface["baseColorFactor"][3] < 1:
            entry["alphaMode"] = "BLEND"
        if "emission" in images or any(material.emission):
            entry["emissiveFactor"] = [1.0] * 3 if "emission" in images else list(material.emission)
        for holder, key, data in (
            (surface, "baseColorTexture", base),
            (surface, "metallicRoughnessTexture", _packed(images)),
            (entry, "normalTexture", images.get("normal")),
            (entry, "emissiveTexture", images.get("emission")),
        ):
            if data:
                holder[key] = {"index": self._texture(data, material.clamped)}
        return entry

    def _read(self, name: str) -> bytes | None:
        """As PNG or JPEG."""
        if name not in self._data:
            found = side_file(self._files, self._choices(name))
            self._data[name] = found[1] if found else None
        data = self._data[name]
        if data and image_type(data) not in ("image/png", "image/jpeg"):
            picture = _opened(data)
            data = self._data[name] = _as_png(picture) if picture else None
            if not data:
                self._files.notes.append(f"its colours are incomplete: {name[:80]!r} is not an image that can be read")
        return data

    def _base(self, images: dict[Role, bytes]) -> tuple[bytes | None, bool]:
        """The colour image, with any image of the opacity as its alpha; and whether that cuts holes."""
        colour, opacity = images.get("colour"), images.get("opacity")
        source = opacity or (colour if self._cut_out else None)
        if not source or (source == colour and image_type(source) == "image/jpeg") or not (mask := _opened(source)):
            return colour, False
        alpha = mask.getchannel("A")
        if source == colour:
            return colour, _has_holes(alpha)
        alpha = alpha if _has_holes(alpha) else mask.convert("L")
        picture = (_opened(colour) if colour else None) or mask.point(lambda _: 255)
        picture.putalpha(alpha.resize(picture.size))
        return (_as_png(picture), True) if _has_holes(alpha) else (colour, False)

    def _texture(self, data: bytes, clamped: tuple[bool, bool]) -> int:
        document = self._document
        if data not in self._images:
            image = {"bufferView": document.add_view(data), "mimeType": image_type(data)}
            self._images[data] = document.add("images", image)
        if (key := (self._images[data], clamped)) not in self._textures:
            across, down = (_CLAMP if each else _REPEAT for each in clamped)
            sampler = {"sampler": document.add("samplers", {"wrapS": across, "wrapT": down})} if any(clamped) else {}
            self._textures[key] = document.add("textures", {"source": key[0]} | sampler)
        return self._textures[key]


def _packed(images: dict[Role, bytes]) -> bytes | None:
    """glTF wants one image, with the roughness in its green and the metalness in its blue."""
    roles: tuple[Role, Role] = ("roughness", "metalness")
    greys = {role: each.convert("L") for role in roles if role in images and (each := _opened(images[role]))}
    if not greys:
        return None
    from PIL.Image import merge

    white = next(iter(greys.values())).point(lambda _: 255)
    return _as_png(merge("RGB", [white, *(greys.get(role, white).resize(white.size) for role in roles)]))


def _has_holes(alpha: "Picture") -> bool:
    return any(alpha.histogram()[:128])


def _opened(data: bytes) -> "Picture | None":
    """With alpha. None if it is damaged, too large or no image."""
    from PIL import Image as Pillow

    try:
        with warnings.catch_warnings(action="ignore"), Pillow.open(io.BytesIO(data), formats=_DECODED) as picture:
            return picture.convert("RGBA") if picture.width * picture.height <= MAX_TEXTURE_PIXELS else None
    except (OSError, ValueError, SyntaxError, NotImplementedError, Pillow.DecompressionBombError):
        return None


def _as_png(picture: "Picture") -> bytes:
    picture.save(encoded := io.BytesIO(), "PNG")
    return encoded.getvalue()
