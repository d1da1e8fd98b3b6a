"""The net process: ACE's UDP protocol on one side, whole game messages on the other."""
