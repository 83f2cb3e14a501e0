"""The built-in characters."""
