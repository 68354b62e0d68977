"""Folders of captioned pictures, searched as engines."""
