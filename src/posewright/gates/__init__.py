"""Measurements and verdicts. A gate is a function from a `Subject` to a `Verdict`, in a file of its own."""
