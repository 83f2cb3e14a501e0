"""Robots. One is solved like any body, as if it had ball joints; then its true hinges are fitted to that result."""
