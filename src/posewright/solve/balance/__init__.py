"""The balance stage: the least change to a whole motion that lets its contacts push it as it goes.

It serves any tree of hinges that has masses.
"""

from posewright.solve.balance.mechanics import Plant
from posewright.solve.balance.stage import balanced

__all__ = ["Plant", "balanced"]
