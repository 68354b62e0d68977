"""What the analyses of irrelevant images share."""
