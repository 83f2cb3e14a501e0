"""The gates against a measuring script that shares no code with them."""

import numpy as np
import pytest

from posewright.core import rotations
from posewright.formats.glb import encode_glb
from posewright.gates.motion.floor_penetration import floor_penetration
from posewright.gates.motion.sliding import sliding
from tests.gates.planted import standing


def test_sliding_and_sinking_agree_with_the_independent_measure(shared, tmp_path):
    from measure_motion import measure

    subject, time = standing(), np.linspace(0, 1, 31)
    clip = subject.clip
    clip.offsets[:, 0] += np.stack([0.03 * np.sin(5 * time), -0.012 * time, 0.08 * time], axis=1)
    clip.rotations[:, 0] = rotations.multiply(rotations.about((0, 0.995, 0.0998), 0.4 * time), clip.rotations[:, 0])
    path = tmp_path / "skid.glb"
    path.write_bytes(encode_glb(subject.character, [clip]))
    figures = measure(str(path))
    assert figures["slide_cm"] > 5
    assert sliding(subject).worst == pytest.approx(figures["slide_cm"], abs=0.05)
    assert floor_penetration(subject).worst == pytest.approx(figures["sink_cm"], abs=0.02)
