"""Finding a bare mesh's joints."""
