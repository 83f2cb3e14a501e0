"""What an editor needs, for text that may be half written. Lines and columns count from 1, in characters."""
