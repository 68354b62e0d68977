"""Agreement between a study's judges, and each judge's quality."""
