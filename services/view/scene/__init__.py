"""The 3D scene: streaming, culling, posing and rendering."""
