import numpy as np
import pytest

from tests.formats.samples import save


@pytest.fixture
def played(shared, tmp_path):
    """A function from a GLB's bytes to its vertices, by the reference reader: at rest, or in its first clip."""
    from glbread import Glb

    def vertices(data, seconds=None, names=None):
        glb = Glb(save(tmp_path, data, "played.glb"))
        world = glb.world() if seconds is None else glb.world(glb.tracks(), np.array([seconds]))
        parts = glb.parts() if names is None else sorted(glb.parts(), key=lambda part: names.index(part.name))
        return np.concatenate([part.posed(world[0]) for part in parts])

    return vertices
