"""The researchers' endpoints for a study's record. Each is a thin door to what its page calls."""
