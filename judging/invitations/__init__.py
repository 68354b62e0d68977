"""Links that admit many judges: open ones, and those for crowd platforms."""
