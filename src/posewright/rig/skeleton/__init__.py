"""What any humanoid skeleton needs, new or brought by its file: a stance, twist bones and names."""
