"""Files that something else has open, which on Windows keeps them from being changed."""

import threading
from contextlib import contextmanager


@contextmanager
def briefly_open(path):
    """As a virus scanner has it: for a moment from the start of the block."""
    file = path.open("rb")
    closer = threading.Timer(0.2, file.close)
    closer.start()
    try:
        yield
    finally:
        closer.join()


@contextmanager
def open_unshared(path):
    """Windows only: nobody else may so much as read it."""
    import _winapi

    handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        _winapi.CloseHandle(handle)
