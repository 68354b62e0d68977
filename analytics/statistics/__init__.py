"""Intervals and agreement, in plain NumPy."""
