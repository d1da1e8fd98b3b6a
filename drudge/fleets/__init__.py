"""Many characters in one instance."""
