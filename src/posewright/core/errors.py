"""The error that Posewright raises on purpose."""


class PosewrightError(Exception):
    """Input that was refused, or output that could not be written. The message names the cause and the way out."""
