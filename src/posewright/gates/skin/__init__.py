"""The gates that judge how the skin is bound to its skeleton."""
