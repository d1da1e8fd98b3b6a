r"""Windows' command line, split as the person meant it.

To Windows the \" that ends "C:\Turbine\Asheron's Call\" is a quote within the text, so the path keeps it
and takes in the flags that follow. PowerShell's Tab key ends every folder that way.
"""

import re
import sys
from typing import Final

_ENDS_IN_BACKSLASH: Final = re.compile(r'(?<=[\s=])("[^"]*[^"\\]\\)"(?=\s|$)')


def arguments() -> list[str]:
    """What `sys.argv[1:]` should have been."""
    if sys.platform == "win32" and any('"' in argument for argument in sys.argv):
        import ctypes
        from ctypes import wintypes

        kernel, shell, count = ctypes.WinDLL("kernel32"), ctypes.WinDLL("shell32"), ctypes.c_int()
        kernel.GetCommandLineW.restype = wintypes.LPWSTR
        shell.CommandLineToArgvW.restype = ctypes.POINTER(wintypes.LPWSTR)
        line = _ENDS_IN_BACKSLASH.sub(r'\1\\"', kernel.GetCommandLineW())
        words = shell.CommandLineToArgvW(line, ctypes.byref(count))
        return list(words[len(sys.orig_argv) - len(sys.argv) + 1 : count.value])
    return sys.argv[1:]
