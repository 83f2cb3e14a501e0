"""What the gates measure with. None of it is shared with the solver."""
