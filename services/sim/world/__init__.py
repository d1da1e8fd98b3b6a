"""The objects that all hosted characters share."""
