"""Sends a process what a Windows console sends it, in the same way: as a new thread at CtrlRoutine.

No call sends the event of a closing window, and a real Ctrl+C would reach the tests themselves.
"""

import ctypes
from contextlib import suppress

import psutil

CTRL_C, CLOSE = 0, 2
SECONDS_TO_CLOSE = 5
_ALL_ACCESS = 0x1FFFFF


def send(process, event):
    """Returns once the process has dealt with it or ended, or when Windows would stop waiting."""
    from ctypes.wintypes import HANDLE, LPVOID

    kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    kernel.OpenProcess.restype = kernel.CreateRemoteThread.restype = HANDLE
    routine = ctypes.cast(ctypes.WinDLL("kernelbase").CtrlRoutine, LPVOID)  # the same in every process
    target = HANDLE(kernel.OpenProcess(_ALL_ACCESS, False, process.pid))
    if process.is_running():  # or else its id may be another's by now
        thread = HANDLE(kernel.CreateRemoteThread(target, None, None, routine, LPVOID(event), 0, None))
        kernel.WaitForSingleObject(thread, SECONDS_TO_CLOSE * 1000)
        kernel.CloseHandle(thread)
    kernel.CloseHandle(target)


def close_on(process):
    """What closing the window does to one process: the event, and then its end."""
    send(process, CLOSE)
    with suppress(psutil.NoSuchProcess, psutil.AccessDenied):  # it has ended, or is ending, by itself
        process.kill()
