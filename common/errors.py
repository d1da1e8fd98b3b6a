"""The errors that are meant for people."""


class DrudgeError(Exception):
    """A fault that the user can mend. Its message names the cause and the remedy, and needs no traceback."""
