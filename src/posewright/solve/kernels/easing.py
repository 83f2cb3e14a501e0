"""`core.signals.eased`, for kernels."""

from posewright.core.jit import subroutine


@subroutine
def eased(share: float) -> float:
    share = min(max(share, 0.0), 1.0)
    return share * share * (3 - 2 * share)
