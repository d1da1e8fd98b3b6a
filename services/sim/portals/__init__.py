"""Where portals and recalls lead, and which of them to take."""
