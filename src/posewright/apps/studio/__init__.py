"""The studio: a local web server on one folder. Its routes are private to its own page, which is in web/."""
