"""KeyframeMotion to Clip."""
