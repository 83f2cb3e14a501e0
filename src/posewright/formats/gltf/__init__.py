"""A thin glTF layer. It edits a document's JSON in place, so that all it does not understand survives."""
