"""From key poses and their contacts to a plan for every frame."""
