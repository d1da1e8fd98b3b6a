"""What lasts from one login to the next: accounts, their characters, and each character's numbers."""
