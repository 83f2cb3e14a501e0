from dataclasses import replace

import pytest

from posewright.bodies.mannequin import mannequin
from posewright.core.humanoid import INDEX
from posewright.gates.motion.body_penetration import body_penetration
from posewright.gates.subject import Subject
from posewright.motion.timeline import timeline
from posewright.posecode import parse
from posewright.solve.solver import solve
from tests.posecode.documents import document


@pytest.mark.parametrize(("adduction", "status"), [(0.0, "pass"), (0.7, "fail")])
def test_an_arm_through_the_trunk_on_one_frame_is_caught(adduction, status):
    intent = timeline(parse(document("neck: flex 10", "ground-lock: feet")).document, 30)
    solution = solve(intent, mannequin())
    angles = solution.angles.copy()
    angles[12, INDEX["shoulder_right"], 2] += adduction
    verdict = body_penetration(Subject(mannequin(), intent, replace(solution, angles=angles)))
    assert verdict.status == status
    assert all((fault.frame, fault.line) == (12, 4) and "right" in fault.subject for fault in verdict.faults)
