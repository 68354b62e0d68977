"""Sending queries to engines."""
