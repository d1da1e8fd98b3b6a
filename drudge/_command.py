"""Where the `drudge` command begins. It imports little until Ctrl+C can end it without a traceback."""

import _thread
import gc
import signal
import sys
import threading

from drudge import _imports


def main() -> None:
    gc.set_threshold(20_000)  # starting makes many objects and little garbage
    pressed = False

    def interrupt(*_: object) -> None:
        nonlocal pressed
        pressed = True
        raise KeyboardInterrupt

    def unraisable(details: "sys.UnraisableHookArgs") -> None:
        """Python drops an exception that strikes a finaliser, of which every import runs several."""
        if details.exc_type is KeyboardInterrupt:
            threading.Timer(0.01, _thread.interrupt_main).start()
        else:
            sys.__unraisablehook__(details)

    try:
        try:
            sys.unraisablehook = unraisable
            if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
                signal.signal(signal.SIGINT, interrupt)
            with _imports.own_packages():  # `python -m` puts the user's folder first on the import path
                from drudge import cli

                cli.main()
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
    except (KeyboardInterrupt, Exception):
        if not pressed:  # a library may report an interrupted import as an error of its own
            raise
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.exit("\nAborted!")  # as click does
    finally:
        if sum(not thread.daemon for thread in threading.enumerate()) > 1:
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python is about to wait for a bot's threads
