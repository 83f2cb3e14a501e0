"""The few frames of a source that a gap begins or ends with."""

import os
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from posewright.api.motion import animate
from posewright.api.requests import Options, read_clip, resolve
from posewright.api.source_names import Source, is_bvh, is_document, is_gait
from posewright.core.arrays import Floats
from posewright.core.character import Character
from posewright.core.clip import Clip
from posewright.core.errors import PosewrightError, naming
from posewright.core.trace import unrolled
from posewright.formats.bvh import encode_bvh
from posewright.formats.bvh_reader import read_bvh_table
from posewright.formats.bvh_sequel import encode_sequel
from posewright.motion.inbetween.course import RATE
from posewright.motion.inbetween.sketching import END
from posewright.motion.retarget import trace_of
from posewright.motion.retarget.contacts import find_ground
from posewright.motion.retarget.performer import Performer, performer_of
from posewright.motion.retarget.resampling import resampled, without_calibration_pose
from posewright.motion.retarget.tailoring import tailored
from posewright.solve.linkage import X, Z
from posewright.solve.physique import STANDARD_HIP_HEIGHT, physique_of
from posewright.solve.placing import carried
from posewright.solve.tracing import solve_poses

SHOWS_ITS_FLOOR = 1.5  # Seconds. A shorter clip may be all in the air, so its floor is its file's.
_BVH_UNIT = 0.01  # Metres
_MARGIN = 1.0  # Seconds of a clip that are solved on either side of the frames that are wanted


@dataclass(frozen=True)
class Sampling:
    """Which frames of a source: those that lead up to a time, or those that start at it."""

    leading: bool
    seconds: float | None  # None for the source's own end or start
    count: int = END

    def times(self, name: str, duration: float) -> Floats:
        at = duration * self.leading if self.seconds is None else self.seconds
        if not 0 <= at <= duration + 1e-6:
            raise PosewrightError(f"{name} lasts {duration:.2f} s, so it has no pose at {at:g} s")
        times = at + (np.arange(self.count) - self.leading * (self.count - 1)) / RATE
        return times[(times > -1e-6) & (times < duration + 1e-6)]


def _in_metres(name: str) -> Clip:
    """A BVH file is taken to be in centimetres. If it is not, its lengths are still written back as they were."""
    clip, unit = without_calibration_pose(read_clip(name)), _BVH_UNIT if is_bvh(name) else 1.0
    skeleton = replace(clip.skeleton, offsets=unit * clip.skeleton.offsets)
    return replace(clip, skeleton=skeleton, offsets=unit * clip.offsets)


class End:
    """A source that has been read. All that is wrong with it is found before any character is loaded."""

    def __init__(self, source: Source, sampling: Sampling) -> None:
        self.name, self.sampling = os.fspath(source), sampling
        self.clip = None if is_document(source) or is_gait(source) else _in_metres(self.name)
        self._request = resolve(source, Options()) if self.clip is None else None
        if self.clip is not None:
            with naming(self.name):
                self.performer: Performer = performer_of(self.clip)
            self._times = sampling.times(self.name, self.clip.seconds)

    @cached_property
    def frames(self) -> Clip:
        """Of a clip: the sampled frames. Those that it has are taken as they are."""
        assert self.clip is not None
        places = self._times * self.clip.fps
        if np.abs(places - places.round()).max() > 0.01:
            return resampled(self.clip, self._times, RATE)
        chosen = places.round().astype(int)
        return replace(self.clip, fps=RATE, offsets=self.clip.offsets[chosen], rotations=self.clip.rotations[chosen])

    @cached_property
    def floor(self) -> float:
        """Of a clip: its floor's height in its file, in legs."""
        assert self.clip is not None
        survey = resampled(self.clip, np.arange(int(self.clip.seconds * RATE + 1e-6) + 1) / RATE, RATE)
        level = find_ground(self.performer.take(survey), self.performer.sole).level
        return 0.0 if -0.15 < level < (0.15 if self.clip.seconds > SHOWS_ITS_FLOOR else 2.0) else level

    def encode_sequel(self, clip: Clip) -> bytes:
        """Of a clip: the BVH of other frames on its skeleton, that go on from the sampled ones."""
        if not is_bvh(self.name):
            return encode_bvh(clip)
        table = read_bvh_table(Path(self.name))
        return encode_sequel(table, round(self._times[-1] * table.fps), replace(clip, offsets=clip.offsets / _BVH_UNIT))

    def solved(self, body: Character, leg: float | None = None) -> Floats:
        """(frames, CHANNELS) on a body. A clip stays where its file has it. leg: the body's, in that file's units."""
        if self.clip is not None:
            return self._retargeted(self.clip, body, leg or self.performer.leg)
        assert self._request is not None
        if self._request.trace is not None and (trace := self._request.trace(body)).cycle:
            # A gait goes on for ever, so any time has all its frames.
            last = round(
                (
                    trace.seconds * self.sampling.leading
                    if self.sampling.seconds is None
                    else self.sampling.seconds % trace.seconds
                )
                * RATE
            )
            first = last - self.sampling.leading * (self.sampling.count - 1)
            return solve_poses(unrolled(trace, first - 60, first + 64), body)[60 : 60 + self.sampling.count]
        solution = animate(self._request, body).subject.solution
        frames = (self.sampling.times(self._request.name, solution.clip.seconds) * RATE).round().astype(int)
        places = body.skeleton.world(solution.clip.offsets[frames], solution.clip.rotations[frames])[0]
        return np.hstack([places[:, body.bones["pelvis"]], solution.angles[frames].reshape(len(frames), -1)])

    def _retargeted(self, clip: Clip, body: Character, leg: float) -> Floats:
        lead = min(int(self._times[0] * RATE + 1e-6), int(_MARGIN * RATE))
        start = max(self._times[0] - lead / RATE, 0.0)
        with naming(self.name):
            trace = tailored(
                trace_of(clip, RATE, start if start < clip.seconds else 0, self._times[-1] + _MARGIN), body
            )
        hips = self.performer.take(self.frames).hips[0]
        if (lift := hips[1] - self.floor - trace.path[lead, 1]) > 0.15:  # It is all in the air.
            trace = replace(trace, path=trace.path + np.array([0, lift, 0]), footfalls=(), rests=())
        poses = solve_poses(replace(trace, cycle=False), body)[lead : lead + len(self._times)]
        shift = STANDARD_HIP_HEIGHT * physique_of(body).scale * (hips * self.performer.leg / leg - trace.path[lead])
        return carried(poses, 0.0, complex(shift[Z], shift[X]))
