"""From the name of a source, a character or a ground to what it holds. Those that check a document import no NumPy."""
