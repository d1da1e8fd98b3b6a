"""The models and animations of the humans and the drudges."""
