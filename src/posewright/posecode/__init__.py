"""The Posecode language: text to a checked Document. Nothing here imports NumPy, so checking starts at once."""

from posewright.posecode.findings import Edit, Finding
from posewright.posecode.ir import ContactLine, Document, Step, Target
from posewright.posecode.parser import Parsed, parse

__all__ = ["ContactLine", "Document", "Edit", "Finding", "Parsed", "Step", "Target", "parse"]
