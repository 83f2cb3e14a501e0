"""Programs that talk to people and to other programs."""
