"""From keys and mouse to messages for the sim. Nothing here knows of a window."""
