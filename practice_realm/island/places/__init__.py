"""The island's terrain, plants, buildings and dungeon."""
