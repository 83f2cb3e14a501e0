"""The public functions. Every app goes through them. Only `motion` imports NumPy and Numba as it loads."""
