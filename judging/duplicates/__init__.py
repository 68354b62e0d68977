"""Keeping groups of duplicates true: by comparing pictures, and by researchers' decisions."""
