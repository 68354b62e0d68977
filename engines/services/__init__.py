"""Search services, and asking them."""
