"""The compiled search for footsteps."""
