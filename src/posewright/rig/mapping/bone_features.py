"""All that is known about each bone before any is chosen."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.core.errors import PosewrightError
from posewright.core.part import Part
from posewright.core.skeleton import Skeleton
from posewright.rig.mapping.labels import label_of
from posewright.rig.skeleton.bone_tree import skin_loads


class Survey:
    """In the skeleton's own space and units. `given` has the joints whose bones the file or the user has stated."""

    def __init__(
        self,
        skeleton: Skeleton,
        places: Floats,
        parts: Sequence[Part],
        given: Mapping[str, int],
        first_stand_in: int | None = None,
    ) -> None:
        self.names, self.places, self.given = skeleton.names, places, given
        self.own_count = first_stand_in or len(self.names)  # Later bones only mark where a limb's skin ends.
        self._points: list[list[float]] = places.tolist()  # Far quicker to measure one by one
        self.parents: list[int] = skeleton.parents.tolist()
        self.labels = [label_of(name if bone < self.own_count else "") for bone, name in enumerate(self.names)]
        self.children: list[list[int]] = [[] for _ in self.parents]
        self.carries: Bools = np.eye(len(self.parents), dtype=bool)  # [a, b]: b is a, or hangs from it.
        for bone, parent in reversed(list(enumerate(self.parents))):
            if parent >= 0:
                self.children[parent].insert(0, bone)
                self.carries[parent] |= self.carries[bone]
        self.own_load = skin_loads(skeleton, parts)  # (bones,), in vertices
        self.has_skin = bool(self.own_load.any())
        self.load: Floats = self.carries @ self.own_load if self.has_skin else self.carries.sum(axis=1).astype(float)
        body = places[self.own_load > 0] if self.has_skin else places
        self.size = float(np.linalg.norm(np.ptp(body, axis=0))) or 1.0  # Across the bones that move skin

    def path(self, bone: int) -> list[int]:
        """From its root down to a bone."""
        return [int(above) for above in np.flatnonzero(self.carries[:, bone])]

    def fork(self, a: int, b: int) -> int:
        """The lowest bone that carries both, or -1."""
        return int(np.flatnonzero(self.carries[:, a] & self.carries[:, b]).max(initial=-1))

    def named(self, bone: int, kind: str) -> bool:
        return kind in self.labels[bone].kinds and not self.labels[bone].aside

    def moves_skin(self, bone: int) -> bool:
        """Without a mesh, only a bone's name can say that it does not."""
        return bool(self.load[bone] > 0) if self.has_skin else not self.labels[bone].aside

    def apart(self, a: int, b: int) -> float:
        return math.dist(self._points[a], self._points[b])


class NotHumanoidRigError(PosewrightError):
    def __init__(self, reason: str) -> None:
        super().__init__(f"the skeleton is not a humanoid's: {reason}")
