"""Sheets for the tables that belong to no analysis."""
