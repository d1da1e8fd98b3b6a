"""What outlasts a visit to the world: accounts, their characters, and each character's numbers."""
