"""Collision and gravity for moving bodies. `space.Space` is the entry point."""
