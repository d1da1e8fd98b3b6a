"""Finding a way through the solid world, and walking it."""
