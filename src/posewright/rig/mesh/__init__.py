"""A bare mesh as a surface and as voxels, and which way it stands."""
