"""The pages on which a query set is designed."""
