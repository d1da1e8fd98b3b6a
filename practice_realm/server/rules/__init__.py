"""The rules of the game, a file for each feature."""
