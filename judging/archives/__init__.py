"""A whole study in one zip."""
