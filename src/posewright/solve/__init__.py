"""Intent to Clip."""
