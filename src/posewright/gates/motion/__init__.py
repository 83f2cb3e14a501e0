"""The gates that judge a motion."""
