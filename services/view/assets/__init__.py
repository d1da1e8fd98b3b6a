"""Asset loading: turns DAT records into textures, meshes and animation clips."""
