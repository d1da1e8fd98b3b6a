"""Bodies, and the solid world that they move through."""
