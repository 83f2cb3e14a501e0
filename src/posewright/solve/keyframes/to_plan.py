"""The spans between key poses, joined into one plan."""

import math

import numpy as np

from posewright.solve.ik.solver import IKSolver
from posewright.solve.ik.tasks import TASK
from posewright.solve.keyframes.span import Span
from posewright.solve.plan import ContactInterval, MotionPlan, Settings

# A correction that is no longer needed fades in about a tenth of a second.
_SETTINGS = Settings(height_cost=20, abrupt=math.radians(6), smoothing_passes=4, slip_passes=5)


def motion_plan(ik: IKSolver, spans: list[Span], fps: float, loops: bool) -> MotionPlan:
    first, starts = spans[0].before, np.cumsum([1, *(len(span.times) for span in spans)]).tolist()
    tasks = np.zeros((starts[-1], max(span.tasks.shape[1] for span in spans)), TASK)
    tasks["anchor"], tasks["normal"] = -1, (0, 1, 0)
    stiffness, contacts = {0: np.full(len(first.pose), 1e9)}, [ContactInterval(name, 0, 0) for name in first.supports]
    for start, span in zip(starts, spans, strict=False):
        whole = np.dtype((np.void, TASK.itemsize))  # Bytes are copied many times faster than fields.
        tasks.view(whole)[start : start + len(span.times), : span.tasks.shape[1]] = span.tasks.view(whole)
        stiffness[start] = span.stiffness
        contacts += span.contacts
    return MotionPlan(
        ik.body,
        fps,
        np.concatenate([first.pose[None], *(span.reference for span in spans)]),
        stiffness,
        tuple(contacts),
        fixed=(True, loops),
        cycle=loops,
        props=ik.layout,
        loads={0: ik.body, **{start: span.body for start, span in zip(starts, spans, strict=False)}},
        settings=_SETTINGS,
        holds=tuple(hold for span in spans for hold in span.holds),
        progress=np.concatenate([[0], *(span.turning for span in spans)]),
        tasks=tasks,
        margins=np.concatenate([first.margins[:, None], *(span.margins for span in spans)], axis=1),
    )
