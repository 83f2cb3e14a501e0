"""Smart Primitives and scenes: their documents, and the runtime that plays them."""
