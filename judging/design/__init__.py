"""Designing the query set."""
