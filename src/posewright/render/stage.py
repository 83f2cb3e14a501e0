"""A character, a clip and a camera, set up once to draw any number of frames."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import TypeVar

import numpy as np

from posewright.core.arrays import Floats, Pixels
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.part import Part
from posewright.core.prop_mesh import prop_part
from posewright.core.props import GROUND, floor_under
from posewright.render.camera import Camera, Size, direction
from posewright.render.ground import in_view
from posewright.render.raster import SAMPLES, Singles, project, rasterise
from posewright.render.shading import draw_grid, draw_shadow, draw_surfaces
from posewright.render.shadows import cast_shadow
from posewright.render.surfaces import pack

Result = TypeVar("Result")

_WORKERS = min(os.cpu_count() or 1, 8)
_BATCH = 256  # Frames whose bones are posed at once
_SHADOW_TEXELS = 170  # Over the picture's height


class Stage:
    def __init__(self, character: Character, clip: Clip, size: Size, camera: Camera) -> None:
        props = [part for part in map(prop_part, clip.props) if len(part.faces)]
        props = [in_view(part, camera) if part.name == GROUND else part for part in props]
        self._lift = -floor_under(clip.props)  # All is drawn this much higher, over a floor at zero.
        camera = replace(camera, target=camera.target + np.array([0, self._lift, 0]))
        self.clip, self.size, self.camera = clip, size, camera
        in_the_way = [part for part in props if part.name == "wall" and self._hides_the_body(part, character)]
        solid = [part for part in props if part not in in_the_way]
        self._surfaces = pack(character.parts, len(clip.skeleton.names), solid, in_the_way, max(1024, 2 * size[1]))
        # The lights go round with the camera, so that every side is seen as well as the front.
        self._key = direction(camera.azimuth - 40, 56)
        glint = self._key + direction(camera.azimuth, camera.elevation)
        fill, rim = direction(camera.azimuth + 65, 5), direction(camera.azimuth + 140, 25)
        self._lamps = np.array([self._key, fill, rim, glint / np.linalg.norm(glint)])
        self._rays = np.ascontiguousarray(np.linalg.inv(camera.view(0, size)[:, :3]))
        self._still_floor = self._floor(0) if camera.path is None else None

    def picture(self, frame: int) -> Pixels:
        """(height, width, 3), sRGB."""
        return self._draw(frame, self._matrices([frame])[0])

    def pictures(self, frames: Sequence[int], finish: Callable[[int, Pixels], Result]) -> Iterator[Result]:
        """`finish(frame, picture)` for each frame in order, on all cores, with only a few pictures held at once."""

        def work(frame: int, matrices: Floats) -> Result:
            return finish(frame, self._draw(frame, matrices))

        waiting: deque[Future[Result]] = deque()
        with ThreadPoolExecutor(_WORKERS) as pool:
            for start in range(0, len(frames), _BATCH):
                batch = list(frames[start : start + _BATCH])
                for frame, matrices in zip(batch, self._matrices(batch), strict=True):
                    waiting.append(pool.submit(work, frame, matrices))
                    if len(waiting) > 2 * _WORKERS:
                        yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()

    def _matrices(self, frames: list[int]) -> Floats:
        return self.clip.skeleton.skinning_matrices(self.clip.offsets[frames], self.clip.rotations[frames])

    def _hides_the_body(self, wall: Part, character: Character) -> bool:
        places, _ = self.clip.skeleton.world(self.clip.offsets[0], self.clip.rotations[0])
        body = places[list(character.bones.values()) or slice(None)].mean(axis=0)
        thin = np.ptp(wall.positions, axis=0).argmin()
        plane = wall.positions[:, thin].mean()
        return bool((body[thin] - plane) * (self.camera.eye_at(0)[thin] - plane) < 0)

    def _floor(self, frame: int) -> tuple[Singles, Pixels]:
        camera, (width, height) = self.camera, self.size
        pool = np.array([*camera.target_at(frame)[::2], camera.span * max(1.0, 0.8 * width / height)])
        darkness, image = np.empty((height, width), np.float32), np.empty((height, width, 3), np.uint8)
        draw_grid(self._rays, pool, camera.eye_at(frame), darkness, image)
        return darkness, image

    def _draw(self, frame: int, matrices: Floats) -> Pixels:
        surfaces, camera = self._surfaces, self.camera
        posed, target, view = surfaces.posed(matrices), camera.target_at(frame), camera.view(frame, self.size)
        posed[:, 1] += self._lift
        shaded = target - self._key * target[1] / self._key[1]
        shadow = cast_shadow(surfaces, posed, self._key, camera.span / _SHADOW_TEXELS, shaded)
        lights = np.vstack([camera.eye_at(frame), self._lamps, shadow.place])
        darkness, bare = self._still_floor or self._floor(frame)
        image = bare.copy()
        draw_shadow(self._rays, lights, shadow.shade, darkness, image)

        screen = np.empty((len(posed), 3))
        bounds = np.reshape(project(posed, view * [[SAMPLES], [SAMPLES], [1]], screen), (2, 2)) / SAMPLES
        (left, top), (right, bottom) = (
            SAMPLES * np.clip(np.add(bounds, [[0], [1]]), 0, self.size).astype(int)
        ).tolist()
        if right > left and bottom > top:
            nearness = np.zeros((bottom - top, right - left), np.float32)
            window = (left, top, nearness, np.empty(nearness.shape, np.int32))
            mesh = (surfaces.faces, surfaces.paint, surfaces.materials, surfaces.texels)
            rasterise(screen, *mesh, *window, int(surfaces.closed))
            draw_surfaces(screen, posed, *mesh, *window, lights, shadow.tops, image)
        return image
