"""Many sources by many characters by many formats. Workers get bytes and give bytes; only the client has files."""
