"""The compiled loops of rigging."""
