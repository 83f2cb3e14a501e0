"""What results can be saved as, and the check that no output replaces an input."""
