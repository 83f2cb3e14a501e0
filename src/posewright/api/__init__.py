"""The public functions. Every app goes through them. Those that check a document import no NumPy or Numba."""
