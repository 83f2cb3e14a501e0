"""Take the best first plan, and better it by solving it and comparing the result with the clip."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise, product
from typing import Any

import numpy as np

from posewright.core.character import Character
from posewright.core.dense_motion import DenseMotion
from posewright.core.keyframes import Timing
from posewright.motion.transcribe.channels import FINE
from posewright.motion.transcribe.drafting import Plan, document_of
from posewright.motion.transcribe.gaps import Gap, find_gaps
from posewright.motion.transcribe.jumps import written_rise
from posewright.motion.transcribe.keys import FPS, SHORTEST_STEP, Span, timing_modes, turns_back
from posewright.motion.transcribe.naming import named
from posewright.motion.transcribe.performance import performance_of
from posewright.motion.transcribe.supports import Contacts
from posewright.motion.transcribe.trials import Trial, Trials
from posewright.posecode.ir import Document

# Assumptions, as costs for each frame.
PROP_WORTH = 3.0  # A prop that holds up a body which nothing else does
STEP_WORTH = 1.6  # One step fewer, over the frames of the two that are joined
POSTURE_WORTH = 1.0  # Named postures, which are easier to read and to edit
CLEAR_GAIN = 0.95  # A change must bring its steps' cost down to this share.

_Move = Callable[[Trials, Trial], Trial]


@dataclass(frozen=True, eq=False)
class Transcription:
    document: Document
    gaps: list[Gap]
    degrees: float  # Between the dense motion's trunk and limbs and the solved document's, on average
    heading: float  # Degrees to the left. The document is the dense motion, turned back by this.
    distance: float  # Metres from its start to its end


def transcribe_dense(
    dense: DenseMotion, body: Character, steps: int | None = None, progress: Callable[[int, int], None] | None = None
) -> Transcription:
    """trace: at 30 frames a second. body: what documents are tried on. steps: as in `key_frames`."""
    performance = performance_of(dense if dense.frame_count > SHORTEST_STEP else _held(dense), body)
    trials, marked = Trials(performance), [] if steps else _marked_keys(performance.dense)
    best = min((_without_misses(trials, each) for each in trials.first(marked, steps)), key=partial(_merit, trials))
    for trial in [_without_misses(trials, each) for each in trials.in_postures(best.plan)]:
        if trial.cost < best.cost + POSTURE_WORTH * len(trial.costs) * (not best.plan.postures):
            best = trial
    moves = list(_moves(trials, best.plan, may_prune=not (steps or marked)))
    for done, move in enumerate(moves, 1):
        best = move(trials, best)
        if progress:
            progress(done, len(moves))
    document = named(document_of(best.plan, dense.name.strip() or "Clip"), best.plan.keys, performance)
    gaps = find_gaps(performance, trials.supports, best.plan, best.poses.shortfall, best.degrees)
    distance = math.hypot(*performance.at("pelvis")[-1, ::2])
    return Transcription(document, gaps, float(best.degrees.mean()), math.degrees(performance.heading), distance)


def _held(dense: DenseMotion) -> DenseMotion:
    """A clip that is too short for a step is one pose, and is held for a second."""
    last, first = int(FPS), np.zeros(int(FPS) + 1, int)
    footfalls = tuple(replace(each, last=last) for each in dense.footfalls if each.first == 0)
    rests = tuple(replace(each, last=last) for each in dense.rests if each.first == 0)
    return DenseMotion(dense.name, FPS, dense.angles[first], dense.path[first], footfalls, rests=rests)


def _marked_keys(dense: DenseMotion) -> list[int]:
    """A clip that was solved from a document says where its keys are."""
    ends = {min(round(marker.end * FPS), dense.frame_count - 1) for marker in dense.markers}
    return sorted({0, dense.frame_count - 1, *ends}) if len(dense.markers) > 1 else []


def _merit(trials: Trials, trial: Trial) -> float:
    """Of first plans, the likelier start wins a near tie, and so does a prop for a body that is off the floor."""
    plan, supports = trial.plan, trials.supports
    held = [used for (prop, _), used in supports.on_props.items() if prop == plan.prop != "chair"]
    explained = PROP_WORTH * np.count_nonzero(np.any(held, axis=0) & supports.off_the_floor)
    return float(trial.cost * (1 + 0.25 * supports.starts().index(plan.start) + 0.1 * bool(plan.prop)) - explained)


def _moves(trials: Trials, plan: Plan, may_prune: bool) -> Iterator[_Move]:
    upright = plan.start == "standing"
    yield _with_plain_keys
    for rank in range(1, max(len(trials.supports.choices(frame, plan.prop)) for frame in plan.keys[1:])):
        yield partial(_with_other_contacts, rank=rank)
    # The curves alone say nothing of a detour's timing, and the floor makes many for a body that lies on it.
    joined: list[Timing | None] = [None] if upright else [None, "settle", "flow"]
    for timing, phase in product(joined, range(3 * may_prune)):
        yield partial(_pruned, phase=phase, timing=timing)
    if upright:
        yield lambda trials, best: _edited(trials, best, "travels", [not each for each in best.plan.travels])
    for mode in ("flow", "settle", "linear"):
        yield partial(_edited, field="timings", entries=[mode] * len(plan.timings))
    if plan.jumps:
        yield from (_with_fitted_jumps, _with_fitted_jumps)  # A flight lasts whole frames, so once may not do.
    yield _without_misses


def _with_fitted_jumps(trials: Trials, best: Trial) -> Trial:
    """A flight's frames give its height only roughly. Each is made to go as high as the clip's."""
    heights, rises = trials.performance.at("pelvis")[:, 1], best.plan.jumps

    def excess(trial: Trial, span: Span) -> float:
        return float((heights + trial.too_high)[slice(*span)].max() - heights[slice(*span)].max())

    jumps = {span: written_rise(max(rise - excess(best, span), rise / 2), span) for span, rise in rises.items()}
    trial = trials.tried(replace(best.plan, jumps=jumps), best.poses)
    kept = {span: jumps[span] if abs(excess(trial, span)) < abs(excess(best, span)) else rises[span] for span in rises}
    return trial if kept == jumps else trials.tried(replace(best.plan, jumps=kept), best.poses)


def _with_plain_keys(trials: Trials, best: Trial) -> Trial:
    """Each key just as its frame is, unless the fitted ones do better."""
    plain = trials.tried(replace(best.plan, values=best.poses.rows[best.plan.keys]), best.poses)
    return min(plain, best, key=lambda trial: trial.cost)


def _with_other_contacts(trials: Trials, best: Trial, rank: int) -> Trial:
    choices = [trials.supports.choices(frame, best.plan.prop) for frame in best.plan.keys[1:]]
    return _edited(trials, best, "contacts", [each[rank] if rank < len(each) else None for each in choices])


def _edited(trials: Trials, best: Trial, field: str, entries: Sequence[Any]) -> Trial:
    """Give each step its other entry in one of the plan's tuples, where that is better. None leaves a step alone.

    A change shows in its own step and the next, so one solve tries it on every other step.
    """

    def trying(base: Trial, steps: list[int]) -> Trial:
        mixed: Any = list(getattr(base.plan, field))
        for step in steps:
            mixed[step] = entries[step]
        changes: dict[str, Any] = {field: tuple(mixed)}
        return trials.tried(replace(base.plan, **changes), base.poses)

    keys = [*best.plan.keys, best.plan.keys[-1]]
    for parity in range(2):
        now = getattr(best.plan, field)
        if steps := [step for step in range(parity, len(now), 2) if entries[step] not in (None, now[step])]:
            trial, spans = trying(best, steps), {step: (keys[step], keys[step + 2]) for step in steps}
            if kept := [
                step for step, span in spans.items() if trial.cost_of(*span) < CLEAR_GAIN * best.cost_of(*span)
            ]:
                best = min(best, trial if kept == steps else trying(best, kept), key=lambda each: each.cost)
    return best


def _pruned(trials: Trials, best: Trial, phase: int, timing: Timing | None) -> Trial:
    """Without the keys that the solver passes through by itself, as on a detour. One solve tries every third.

    timing: for the steps that are joined. By default, the mode whose curve is nearest.
    """
    plan, keys = best.plan, [*best.plan.keys, best.plan.keys[-1]]
    tried = [
        key for key in range(1 + phase, len(plan.keys) - 1, 3) if not turns_back(plan.values[key - 1 : key + 2, FINE])
    ]
    jumping = {frame for span in plan.jumps for frame in span}
    worth = {key: STEP_WORTH * (keys[key + 1] - keys[key - 1]) for key in tried if keys[key] not in jumping}

    def trying(dropped: list[int]) -> Trial:
        kept = sorted(set(range(len(plan.keys))) - set(dropped))
        frames, spans = [plan.keys[key] for key in kept], list(pairwise(kept))
        joined = [timing] * len(spans) if timing else timing_modes(best.poses.rows, frames)
        timings = tuple(mode if b - a > 1 else plan.timings[a] for mode, (a, b) in zip(joined, spans, strict=True))
        contacts = tuple(plan.contacts[b - 1] for _, b in spans)
        travels = tuple(any(plan.travels[a:b]) for a, b in spans)
        shorter = replace(plan, keys=frames, values=plan.values[kept], timings=timings, contacts=contacts)
        return trials.tried(replace(shorter, travels=travels), best.poses)

    if not worth:
        return best
    trial, spans = trying(list(worth)), {key: (keys[key - 1], keys[key + 2]) for key in worth}
    spare = [key for key, span in spans.items() if trial.cost_of(*span) < best.cost_of(*span) + worth[key]]
    if spare and len(spare) < len(worth):
        trial = trying(spare)
    return trial if spare and trial.cost < best.cost + sum(worth[key] for key in spare) else best


def _without_misses(trials: Trials, best: Trial) -> Trial:
    """A contact that the solver cannot meet is not written."""
    while best.missed:
        contacts = tuple(
            tuple(
                each for each in lines or _spelled_out(trials, best, step) if (step, each.effector) not in best.missed
            )
            for step, lines in enumerate(best.plan.contacts)
        )
        if contacts == best.plan.contacts:
            break
        best = trials.tried(replace(best.plan, contacts=contacts), best.poses)
    return best


def _spelled_out(trials: Trials, best: Trial, step: int) -> Contacts:
    """For a step with no contact lines: those that were found, if one of its posture's own supports is missed."""
    misses = any(each == step for each, _ in best.missed)
    return trials.supports.choices(best.plan.keys[step + 1], best.plan.prop)[0] if misses else ()
