"""The compiled loops. Arrays of one gap are so short that NumPy's calls would cost more than their arithmetic."""
