"""The land, and all that stands on it or lies under it."""
