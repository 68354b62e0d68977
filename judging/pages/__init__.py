"""The researcher's pages, and signing in."""
