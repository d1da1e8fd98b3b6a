"""The objects in the world, the players among them, and who sees what."""
