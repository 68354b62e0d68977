"""Getting things from outside: the guarded HTTP client, the archive of bytes, and pictures."""
