"""The demo: sample studies that work without a network."""
