"""Tools that generate textures, meshes and collision trees."""
