"""The gates that judge a skeleton, and how the skin is bound to it."""
