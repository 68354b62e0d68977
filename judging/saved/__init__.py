"""Importing saved pages and recorded replies."""
