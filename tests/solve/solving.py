"""Short ways to solve a document and look at the result."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from posewright.bodies.mannequin import mannequin
from posewright.core.character import Character
from posewright.core.humanoid import INDEX
from posewright.core.keyframes import KeyframeMotion
from posewright.core.solution import Solution
from posewright.gates.subject import Subject
from posewright.motion.timeline import timeline
from posewright.posecode import parse
from posewright.solve.keyframes.solver import solve

FEET = "ground-lock: feet"


def document(*steps, start="standing", props=()):
    """Each step is its duration and timing, then its lines, with semicolons between."""
    lines = ['posecode exercise "Test"', "  rig humanoid", *(f"  prop {prop}" for prop in props)]
    pose, *overrides = start.split("; ")
    lines += [f"  pose start = {pose}{':' * bool(overrides)}", *(f"    {line}" for line in overrides)]
    for number, step in enumerate(steps):
        head, *body = step.split("; ")
        lines += [f'  step "Step {number}" {head}:', *(f"    {line}" for line in body)]
    return "\n".join(lines) + "\n"


def intent_of(text, fps=30):
    parsed = parse(text)
    assert parsed.document, parsed.errors
    return timeline(parsed.document, fps)


@dataclass
class Played:
    character: Character
    intent: KeyframeMotion
    solution: Solution

    @property
    def keys(self):
        return self.solution.key_frames

    @cached_property
    def subject(self):
        return Subject(self.character, self.intent, self.solution)

    @cached_property
    def _world(self):
        clip = self.solution.clip
        return clip.skeleton.world(clip.offsets, clip.rotations)[0]

    @cached_property
    def _matrices(self):
        clip = self.solution.clip
        return clip.skeleton.skinning_matrices(clip.offsets, clip.rotations)

    def at(self, joint):
        """(frames, 3)"""
        return self._world[:, self.character.bones[joint]]

    def degrees(self, joint, axis=0):
        return np.degrees(self.solution.angles[:, INDEX[joint], axis])

    def skin(self, frame, *joints):
        """The vertices of one frame: all of them, or those that the named joints' own bones move most."""
        bones = [self.character.bones[joint] for joint in joints]
        found = []
        for part in self.character.parts:
            owner = part.bones[np.arange(len(part.bones)), part.weights.argmax(1)]
            found.append(part.posed(self._matrices[frame])[np.isin(owner, bones) | (not joints)])
        return np.concatenate(found)

    def lowest(self):
        """The skin's least height in each frame."""
        heights = []
        for part in self.character.parts:
            points = np.c_[part.positions, np.ones(len(part.positions))]
            blend = np.zeros((len(points), len(self.character.skeleton.names), 4), np.float32)
            np.add.at(blend, (np.arange(len(points))[:, None], part.bones), part.weights[..., None] * points[:, None])
            rows = self._matrices[:, :, 1].reshape(len(self._matrices), -1).astype(np.float32)
            heights.append((blend.reshape(len(points), -1) @ rows.T).min(0))
        return np.min(heights, axis=0)

    def misses(self):
        return [outcome.miss for outcome in self.solution.outcomes]


def play(text, character=None, fps=30, **options):
    character, intent = character or mannequin(), intent_of(text, fps)
    return Played(character, intent, solve(intent, character, misses=True, **options))
