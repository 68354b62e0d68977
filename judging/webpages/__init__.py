"""Archiving web pages."""
