"""Say what the body should do; get motion solved on your character."""
