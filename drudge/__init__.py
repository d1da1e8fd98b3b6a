"""Drudge: an Asheron's Call client for ACE servers."""
