"""The gates that judge a body's shape and its skeleton."""
