"""Products and their suppliers."""
