"""The server for language models. Its tools go through `api`, and answer in words that a model can act on."""
