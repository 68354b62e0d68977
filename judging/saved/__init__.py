"""Lists that come as saved pages, recorded replies and snapshots."""
