"""ufbx's materials, in the terms that glTF can hold. It imports no NumPy."""

import zlib

import ufbx

from posewright.formats.fbx.references import kept_alive
from posewright.formats.ufbx_messages import Image, Material, Role


def textures_of(material: ufbx.Material, is_obj: bool) -> dict[Role, ufbx.Texture]:
    """Of a layered texture, the lowest layer. Of an OBJ's, only the colour: its other maps have no agreed meaning."""
    pbr, fbx = material.pbr, material.fbx
    maps: dict[Role, tuple[ufbx.MaterialMap, ...]] = {"colour": (pbr.base_color, fbx.diffuse_color)}
    if not is_obj:
        maps |= {
            "opacity": (pbr.opacity, fbx.transparency_color, fbx.transparency_factor),
            "normal": (pbr.normal_map,),
            "emission": (pbr.emission_color,),
        }
        if material.shader_type not in (ufbx.ShaderType.FBX_PHONG, ufbx.ShaderType.FBX_LAMBERT):  # Theirs is gloss.
            maps |= {"roughness": (pbr.roughness,), "metalness": (pbr.metalness,)}
    files = {
        role: [file for each in choices if each.texture for file in each.texture.file_textures if _name(file)]
        for role, choices in maps.items()
    }
    return {role: found[0] for role, found in files.items() if found}


def images_of(scene: ufbx.Scene, is_obj: bool) -> list[Image]:
    """Those that materials use, each once."""
    used = (texture for material in scene.materials for texture in textures_of(material, is_obj).values())
    return [Image(name, texture.content) for name, texture in {_name(each): each for each in used}.items()]


def material_of(material: ufbx.Material, textures: dict[Role, ufbx.Texture], is_obj: bool) -> Material:
    pbr, plain, main = material.pbr, Material(material.name), textures.get("colour")
    glow = 0.0 if is_obj else _value(pbr.emission_factor, 1.0)
    return Material(
        material.name,
        _colour(pbr.base_color) if pbr.base_color.has_value else plain.colour,
        _opacity(material) or 1.0,  # Exporters disagree on which way it runs, and nobody means a body to be unseen.
        plain.roughness if is_obj else _value(pbr.roughness, plain.roughness),
        _value(pbr.metalness, plain.metalness),
        _colour(pbr.emission_color, glow),
        {role: Image(_name(texture)) for role, texture in textures.items()},
        (main.wrap_u == ufbx.WrapMode.CLAMP, main.wrap_v == ufbx.WrapMode.CLAMP) if main else plain.clamped,
    )


def _name(texture: ufbx.Texture) -> str:
    """Empty if it shows no file. Embedded images may share a name, or have none, so theirs has a checksum too."""
    name = (texture.relative_filename or texture.absolute_filename).removesuffix(".")
    return f"{name} ({zlib.crc32(content):08x})" if (content := texture.content) else name


def _opacity(material: ufbx.Material) -> float:
    if material.pbr.opacity.has_value:
        return _value(material.pbr.opacity, 1.0)
    clear = _value(material.fbx.transparency_factor, 0.0) * max(_colour(material.fbx.transparency_color))
    return _share(kept_alive(material.props).find_real("Opacity", 1 - clear))


def _value(stated: ufbx.MaterialMap, default: float) -> float:
    return _share(stated.value_vec4.x) if stated.has_value else default


def _colour(stated: ufbx.MaterialMap, factor: float = 1.0) -> tuple[float, float, float]:
    red, green, blue, _ = (_share(factor * channel) for channel in stated.value_vec4)
    return red, green, blue


def _share(value: float) -> float:
    """From 0 to 1. NaN is 0."""
    return min(value, 1.0) if value > 0 else 0.0
