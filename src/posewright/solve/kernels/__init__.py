"""The solver's compiled loops."""
