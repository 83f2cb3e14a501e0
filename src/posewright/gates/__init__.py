"""Measurements and verdicts."""
