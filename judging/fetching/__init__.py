"""Getting the pictures of pending documents into the archive."""
