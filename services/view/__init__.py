"""The view process: the window. It owns nothing that a restart would lose."""
