"""An engine's earlier lists, under today's labels."""
