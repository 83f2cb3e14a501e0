"""A Report as text for a terminal, as JSON, as Markdown and as a page."""
