"""The Posecode language: text to IR."""
