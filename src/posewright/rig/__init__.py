"""Mesh to Character: rigging a bare mesh, and reading the rig that a file brings."""
