from dataclasses import replace

import numpy as np
import pytest

from posewright.core import rotations
from posewright.core.clip import Clip, Marker
from posewright.core.errors import PosewrightError
from posewright.core.looping import looped
from posewright.core.skeleton import Skeleton

TOP = Skeleton(("top",), np.array([-1]), np.zeros((1, 3)), rotations.IDENTITY[None])
TURN = np.linspace(0, 2 * np.pi, 11)[:, None]
SPIN = Clip(
    *("spin", TOP, 10.0, np.sin(TURN)[..., None] * np.ones(3), rotations.about((0, 1, 0), TURN)),
    markers=(Marker("turn", 0, 1, "Spin", 4),),
    loops=True,
)


def test_a_looped_spin_turns_on_steadily_through_each_seam():
    clip = looped(SPIN, 3)
    headings = np.linspace(0, 6 * np.pi, 31)[:, None]
    np.testing.assert_allclose(clip.rotations, rotations.about((0, 1, 0), headings), atol=1e-12)
    np.testing.assert_allclose(clip.offsets[..., 0], np.sin(headings), atol=1e-12)
    assert clip.markers == tuple(Marker("turn", start, start + 1, "Spin", 4) for start in range(3))


@pytest.mark.parametrize(
    ("clip", "loops", "cause"),
    [(SPIN, 12_000, "limit"), (SPIN, 10**400, "limit"), (replace(SPIN, loops=False), 2, "end")],
)
def test_what_cannot_be_looped_is_refused(clip, loops, cause):
    with pytest.raises(PosewrightError, match=cause):
        looped(clip, loops)
