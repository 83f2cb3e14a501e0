"""A trace as a short Posecode document: its key poses, contacts and timing, checked by solving what is written."""

from posewright.motion.transcribe.gaps import Gap
from posewright.motion.transcribe.search import Transcription, transcribe_trace

__all__ = ["Gap", "Transcription", "transcribe_trace"]
