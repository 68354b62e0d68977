"""The researcher's pages about engines, runs and captures."""
