"""Trains the in-betweener's two networks."""
