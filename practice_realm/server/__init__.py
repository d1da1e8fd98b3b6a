"""The practice realm: a small server that behaves as ACE does, on a world of our own."""
