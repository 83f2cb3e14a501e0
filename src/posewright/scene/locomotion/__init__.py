"""Walking and running through a scene, round cubes and over them."""
