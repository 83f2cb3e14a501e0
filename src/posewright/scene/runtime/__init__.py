"""Playing a scene, a frame at a time, with its interactions."""
