"""The humans and the drudges, and how they move."""
