"""The game's arithmetic as ACE does it, for the client and the practice realm alike."""
