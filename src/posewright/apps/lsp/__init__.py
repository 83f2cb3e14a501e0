"""The language server. It translates between the protocol and `api.editing`, and never imports Numba."""
