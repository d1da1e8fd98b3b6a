"""Tools that make textures and models out of numbers."""
