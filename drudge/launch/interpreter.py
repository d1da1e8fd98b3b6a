"""How to start this Python again, such that the process that is started is the one that runs.

On Windows a virtual environment's python.exe only starts the real one as a child, which has another pid and
is killed when that parent ends. The real one finds the environment by a variable, as in `multiprocessing`.
"""

import sys
from typing import Final

PYTHON: Final[str] = vars(sys)["_base_executable"] if sys.platform == "win32" else sys.executable
VARIABLES: Final = {} if sys.executable == PYTHON else {"__PYVENV_LAUNCHER__": sys.executable}
