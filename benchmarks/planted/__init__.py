"""Defects that are planted in sound characters and motions, to see whether the gates find them."""
