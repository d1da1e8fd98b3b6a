"""What is drawn flat over the world."""
