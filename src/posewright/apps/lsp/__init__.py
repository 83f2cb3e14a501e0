"""The language server. It translates between the protocol and `authoring.editing`, and never imports Numba."""
