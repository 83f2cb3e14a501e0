"""A dense motion as a short Posecode document: its key poses, contacts and timing, checked by solving it."""

from posewright.motion.transcribe.gaps import Gap
from posewright.motion.transcribe.search import Transcription, transcribe_dense

__all__ = ["Gap", "Transcription", "transcribe_dense"]
