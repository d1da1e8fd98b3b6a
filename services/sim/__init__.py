"""The sim process: the objects of the world and how they move."""
