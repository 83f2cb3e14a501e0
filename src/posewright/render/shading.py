"""Samples to colours: the studio's floor and lights. Light is summed linearly and stored as sRGB."""

import math
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from posewright.core import srgb
from posewright.core.arrays import Bytes2, Bytes3, Floats, Floats1, Floats2, Ints, Ints2, Pixels, Singles2
from posewright.core.jit import inlined, kernel, subroutine
from posewright.render.raster import SAMPLES, TEXTURE_HEIGHT, TEXTURE_WIDTH, Singles, shares, texel, unsigned

_STEPS = 4095
_levels = np.arange(256) / 255
_TO_LINEAR = srgb.to_linear(_levels)
_TO_SRGB = np.rint(np.interp(np.arange(_STEPS + 1) / _STEPS, _TO_LINEAR, np.arange(256))).astype(np.uint8)

BACKDROP = (236, 239, 243)  # sRGB
# (256, 3), sRGB: every colour that the floor takes, from the backdrop's down to a slightly blue black.
FLOOR_TONES = _TO_SRGB[
    (_STEPS * _TO_LINEAR[list(BACKDROP)] * (1 - _levels[:, None] * (1, 0.97, 0.91)) + 0.5).astype(int)
]
GRID_METRES = 0.5
_INDEX = 0x7FFFFFFF  # Masked with this, an index is known not to count from the end, which spares a test.

# The rows of `lights` (6, 3). Directions are unit vectors towards the light.
EYE, KEY, FILL, RIM, GLINT, SHADOW_MAP = range(6)  # The last is the map's corner x and z, and its texel's size.
LIFT = 100.0  # Added to heights in a shadow map, so that zero can mean nothing.
# Its corner's x and z, their change with height along the key light, a texel's size, and the texels to a metre
ShadowMap = tuple[float, float, float, float, float, float]


@subroutine
def _srgb(linear: float) -> int:
    return _TO_SRGB[max(0, min(int(linear * _STEPS + 0.5), _STEPS))]  # type: ignore[no-any-return]


@inlined
def _tone(image: Pixels, row: int, column: int, dark: float) -> None:
    tone = unsigned(max(0.0, min(dark, 1.0)) * 255 + 0.5)
    for channel in range(3):
        image[row, column, channel] = FLOOR_TONES[tone, channel]


@inlined
def _floor_row(rays: Floats, eye: Floats, row: int) -> tuple[float, float, float, float]:
    """The x and z that a row's first pixel sees, and their change from pixel to pixel. The camera does not roll."""
    depth = eye[1] / max(-rays[1, 1] * (row + 0.5) - rays[1, 2], 1e-6)
    x = eye[0] + depth * (rays[0, 0] * 0.5 + rays[0, 1] * (row + 0.5) + rays[0, 2])
    z = eye[2] + depth * (rays[2, 0] * 0.5 + rays[2, 1] * (row + 0.5) + rays[2, 2])
    return x, z, depth * rays[0, 0], depth * rays[2, 0]


@kernel
def draw_grid(rays: Floats2, pool: Floats1, eye: Floats1, darkness: Singles2, image: Bytes3) -> None:
    """Fill image (height, width, 3) with the backdrop and the grid, and `darkness` (height, width) to match.

    rays: (3, 3), takes a pixel's (x, y, 1) to its direction. pool: x, z and radius of the floor's visible disc.
    """
    height, width, _ = image.shape
    for row in range(height):
        left_x, left_z, x_step, z_step = _floor_row(rays, eye, row)
        down = rays[1, 1] * (row + 0.5) + rays[1, 2]
        growth = max(-down, 1e-6) / max(-down - rays[1, 1], 1e-6) - 1  # Of the depth, from this row to the next
        for column in range(width):
            x, z = left_x + column * x_step, left_z + column * z_step
            fade = 1 - ((x - pool[0]) * (x - pool[0]) + (z - pool[1]) * (z - pool[1])) / (pool[2] * pool[2])
            dark = 0.0
            if fade > 0:
                x_pixel, z_pixel = abs(x_step) + abs(growth * (x - eye[0])), abs(z_step) + abs(growth * (z - eye[2]))
                to_x = abs(x - GRID_METRES * math.floor(x / GRID_METRES + 0.5)) / x_pixel
                to_z = abs(z - GRID_METRES * math.floor(z / GRID_METRES + 0.5)) / z_pixel
                dark = fade * fade * (0.10 + 0.17 * max(0.0, 1 - min(to_x, to_z)))
            darkness[row, column] = dark
            _tone(image, row, column, dark)


@kernel
def draw_shadow(rays: Floats2, lights: Floats2, shade: Singles2, darkness: Singles2, image: Bytes3) -> None:
    """Lay the shadow `shade` (z, x) over what `draw_grid` drew."""
    height, width, _ = image.shape
    size, last_u, last_v = lights[SHADOW_MAP, 2], shade.shape[1] - 1, shade.shape[0] - 1
    for row in range(height):
        x, z, x_step, z_step = _floor_row(rays, lights[EYE], row)
        left_u, left_v = (x - lights[SHADOW_MAP, 0]) / size - 0.5, (z - lights[SHADOW_MAP, 1]) / size - 0.5
        right_u, right_v = left_u + width * x_step / size, left_v + width * z_step / size
        if min(max(left_u, right_u), max(left_v, right_v)) < 0 or min(left_u, right_u) > last_u:
            continue
        for column in range(width if min(left_v, right_v) <= last_v else 0):
            u, v = left_u + column * (x_step / size), left_v + column * (z_step / size)
            if 0 <= u < last_u and 0 <= v < last_v:
                i, j, one = unsigned(v), unsigned(u), unsigned(1)
                across, dark = u - int(u), darkness[row, column]
                upper = shade[i, j] + across * (shade[i, j + one] - shade[i, j])
                lower = shade[i + one, j] + across * (shade[i + one, j + one] - shade[i + one, j])
                if upper + lower > 0:
                    _tone(image, row, column, dark + (1 - dark) * min(upper + (v - int(v)) * (lower - upper), 0.9))


@inlined
def _unshadowed(shadow_map: ShadowMap, tops: Singles, x: float, y: float, z: float) -> float:
    """The share of the key light that reaches a point, filtered over 4 by 4 texels of the map of highest surfaces."""
    left, top, x_slant, z_slant, size, per_metre = shadow_map
    u, v = (x - y * x_slant - left) * per_metre - 0.5, (z - y * z_slant - top) * per_metre - 0.5
    if not (1 <= u < tops.shape[1] - 2 and 1 <= v < tops.shape[0] - 2):
        return 1.0
    row, column, level, highest = int(v) - 1, int(u) - 1, LIFT + y + size, np.float32(0)
    for i in range(4):
        for j in range(4):
            highest = max(highest, tops[unsigned(row + i), unsigned(column + j)])
    if highest <= level:
        return 1.0
    hidden, down, across = 0.0, v - row, u - column
    for i in range(4):
        in_row = 0.0
        for j in range(4):
            above = (tops[unsigned(row + i), unsigned(column + j)] - level) * (0.25 * per_metre)
            in_row += (2 - abs(j - across)) * max(0.0, min(above, 1.0))
        hidden += (2 - abs(i - down)) * in_row
    return 1 - hidden / 16


@inlined
def _light(
    posed: Floats,
    a: int,
    b: int,
    c: int,
    of: tuple[float, float, float],
    lights: Floats,
    shadow_map: ShadowMap,
    tops: Singles,
) -> tuple[float, float, float]:
    """The warm light, the cool light and the sheen at a point of a triangle."""
    x = of[0] * posed[a, 0] + of[1] * posed[b, 0] + of[2] * posed[c, 0]
    y = of[0] * posed[a, 1] + of[1] * posed[b, 1] + of[2] * posed[c, 1]
    z = of[0] * posed[a, 2] + of[1] * posed[b, 2] + of[2] * posed[c, 2]
    nx = of[0] * posed[a, 3] + of[1] * posed[b, 3] + of[2] * posed[c, 3]
    ny = of[0] * posed[a, 4] + of[1] * posed[b, 4] + of[2] * posed[c, 4]
    nz = of[0] * posed[a, 5] + of[1] * posed[b, 5] + of[2] * posed[c, 5]
    ex, ey, ez = lights[EYE, 0] - x, lights[EYE, 1] - y, lights[EYE, 2] - z
    scale = 1 / math.sqrt(nx * nx + ny * ny + nz * nz + 1e-12)
    facing = scale * (nx * ex + ny * ey + nz * ez) / math.sqrt(ex * ex + ey * ey + ez * ez)
    if facing < -0.25:  # The inside of an open shell, and not merely a smooth normal at an outline
        scale, facing = -scale, -facing
    nx, ny, nz = nx * scale, ny * scale, nz * scale
    off = 2.2 * lights[SHADOW_MAP, 2]  # Clear of the surface, which would otherwise shadow itself
    key = max(0.0, (nx * lights[KEY, 0] + ny * lights[KEY, 1] + nz * lights[KEY, 2] + 0.15) * (1 / 1.15))
    lit = _unshadowed(shadow_map, tops, x + off * nx, y + off * ny, z + off * nz) if key > 0 else 0.0
    fill = max(0.0, nx * lights[FILL, 0] + ny * lights[FILL, 1] + nz * lights[FILL, 2])
    rim = max(0.0, nx * lights[RIM, 0] + ny * lights[RIM, 1] + nz * lights[RIM, 2] + 0.3)
    glint = max(0.0, nx * lights[GLINT, 0] + ny * lights[GLINT, 1] + nz * lights[GLINT, 2])
    for _ in range(5):
        glint *= glint
    edge = (1 - facing) * (1 - facing)
    low = max(0.0, 1 - y * (1 / 0.15)) * (0.5 - 0.5 * ny)  # The floor hides the sky from what lies against it.
    ambient = (0.19 + 0.07 * ny + 0.12 * facing) * (1 - 0.7 * min(low, 1.0))
    return 0.8 * key * (0.2 + 0.8 * lit), ambient + 0.2 * fill + 0.45 * rim * edge, 0.06 * (glint * lit + rim * edge)


@subroutine
def _texture(materials: Ints, material: int, texels: Pixels, u: float, v: float) -> tuple[float, float, float]:
    x, y = u * materials[material, TEXTURE_WIDTH] - 0.5, v * materials[material, TEXTURE_HEIGHT] - 0.5
    red = green = blue = 0.0
    for row in range(math.floor(y), math.floor(y) + 2):
        for column in range(math.floor(x), math.floor(x) + 2):
            weight, index = (1 - abs(row - y)) * (1 - abs(column - x)), texel(materials, material, column, row)
            red += weight * _TO_LINEAR[texels[index, 0]]
            green += weight * _TO_LINEAR[texels[index, 1]]
            blue += weight * _TO_LINEAR[texels[index, 2]]
    return red, green, blue


@inlined
def _is_empty(nearness: Singles, top: np.uint64, left: np.uint64) -> bool:
    total = np.float32(0)
    for i in range(SAMPLES):
        for j in range(SAMPLES):
            total += nearness[top + unsigned(i), left + unsigned(j)]
    return bool(total == 0)


@kernel
def draw_surfaces(
    screen: Floats2,
    posed: Floats2,
    faces: Ints2,
    paint: Floats2,
    materials: Ints2,
    texels: Bytes2,
    left: int,
    top: int,
    nearness: Singles2,
    seen: Annotated[NDArray[np.int32], 2],
    lights: Floats2,
    tops: Singles2,
    image: Bytes3,
) -> None:
    """Blend what `rasterise` saw over the image. The samples of a pixel that lie on one surface are lit once."""
    slants, size = (lights[KEY, 0] / lights[KEY, 1], lights[KEY, 2] / lights[KEY, 1]), lights[SHADOW_MAP, 2]
    shadow_map = lights[SHADOW_MAP, 0], lights[SHADOW_MAP, 1], slants[0], slants[1], size, 1 / size
    for row in range(nearness.shape[0] // SAMPLES):
        for column in range(nearness.shape[1] // SAMPLES):
            if _is_empty(nearness, unsigned(row * SAMPLES), unsigned(column * SAMPLES)):
                continue
            red = green = blue = warm = cool = sheen = lit_at = r = g = b = 0.0
            covered, last_material = 0, -1
            for i in range(row * SAMPLES, (row + 1) * SAMPLES):
                for j in range(column * SAMPLES, (column + 1) * SAMPLES):
                    near = nearness[unsigned(i), unsigned(j)]
                    if near == 0:
                        continue
                    face = unsigned(seen[unsigned(i), unsigned(j)])
                    material = faces[face, 3]
                    fresh = material != last_material or abs(near - lit_at) > 0.003 * near
                    textured = materials[material, TEXTURE_WIDTH] > 0
                    if fresh or (textured and (i + j) % 2 == 0):
                        p, q, s = faces[face, 0] & _INDEX, faces[face, 1] & _INDEX, faces[face, 2] & _INDEX
                        of = shares(screen, p, q, s, left + j + 0.5, top + i + 0.5)
                        r = of[0] * paint[p, 0] + of[1] * paint[q, 0] + of[2] * paint[s, 0]
                        g = of[0] * paint[p, 1] + of[1] * paint[q, 1] + of[2] * paint[s, 1]
                        b = of[0] * paint[p, 2] + of[1] * paint[q, 2] + of[2] * paint[s, 2]
                        if textured:
                            u = of[0] * paint[p, 3] + of[1] * paint[q, 3] + of[2] * paint[s, 3]
                            v = of[0] * paint[p, 4] + of[1] * paint[q, 4] + of[2] * paint[s, 4]
                            tint = _texture(materials, material, texels, u, v)
                            r, g, b = r * tint[0], g * tint[1], b * tint[2]
                        if fresh:
                            warm, cool, sheen = _light(posed, p, q, s, of, lights, shadow_map, tops)
                            last_material, lit_at = material, near
                        r, g = r * (warm + 0.92 * cool) + sheen, g * (0.97 * warm + 0.98 * cool) + sheen
                        b = b * (0.92 * warm + 1.08 * cool) + sheen
                    red, green, blue, covered = red + r, green + g, blue + b, covered + 1
            if covered:
                y, x, count = top // SAMPLES + row, left // SAMPLES + column, SAMPLES * SAMPLES
                image[y, x, 0] = _srgb((red + (count - covered) * _TO_LINEAR[image[y, x, 0]]) * (1 / count))
                image[y, x, 1] = _srgb((green + (count - covered) * _TO_LINEAR[image[y, x, 1]]) * (1 / count))
                image[y, x, 2] = _srgb((blue + (count - covered) * _TO_LINEAR[image[y, x, 2]]) * (1 / count))
