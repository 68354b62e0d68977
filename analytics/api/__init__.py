"""The endpoints that give figures, to researchers."""
