"""Generated bodies whose joints are known, and what rigging learns from them."""
