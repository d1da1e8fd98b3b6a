"""The world in three dimensions: what is loaded, what is in sight, and drawing it."""
