"""Taking results from the researcher's own browser."""
