"""Things to Intents."""
