"""`drudge doctor`: checks what a start depends on, and says what to do about each fault."""

import subprocess
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Final

from common import settings as user_settings
from common.dat.library import Dats
from common.errors import DrudgeError
from common.instance import Instance
from common.settings import Settings
from common.text import printable
from common.waiting import polls
from drudge.launch import configs
from drudge.launch.dat_choice import choose_dats
from services.net.account_tools import probe
from services.net.addresses import look_up

_HUMAN: Final = 0x02000001
_GL_TIMEOUT: Final = 30.0
_GL_CHECK: Final = "from services.view.diagnosis import main; main()"


class _NothingToCheck(Exception):
    """Nothing is wrong, but there is nothing to check."""


def examine(load: Callable[[], Settings], show: Callable[[str], None]) -> bool:
    """True if all is well."""
    try:
        settings = load()
    except DrudgeError as error:
        show(printable(f"FAULT  settings: {error}"))
        return False
    healthy = True
    for subject, check in _CHECKS.items():
        try:
            verdict, finding = "ok", check(settings)
        except _NothingToCheck as absence:
            verdict, finding = "-", str(absence)
        except DrudgeError as error:
            verdict, finding, healthy = "FAULT", str(error), False
        show(printable(f"{verdict:<6} {subject}: {finding}"))
    return healthy


def _settings(_: Settings) -> str:
    usual = user_settings.default_file()
    return f"all valid; the usual file {'is' if usual.exists() else 'would be'} {usual}"


def _dats(settings: Settings) -> str:
    choice = choose_dats(settings)
    with closing(Dats(choice.folder)) as dats:
        if dats.setup(_HUMAN) is None:
            raise DrudgeError(f"{dats.folder} has no human model. Run `drudge dat check` on it.")
        iterations = ", ".join(f"{role} {found.total}" for role, found in dats.iterations().items())
        return f"{choice.remark or settings.dats or 'the practice island'} (iterations: {iterations})"


def _check_opengl() -> subprocess.CompletedProcess[str]:
    """In a process of its own, since a bad driver may crash it."""
    command, pipe = [sys.executable, "-P", "-c", _GL_CHECK], subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, errors="replace") as process:
        try:
            for _ in polls(_GL_TIMEOUT, 0.0):
                with suppress(subprocess.TimeoutExpired):
                    out, err = process.communicate(timeout=0.1)
                    return subprocess.CompletedProcess(command, process.returncode, out, err)
        finally:
            process.kill()
    raise DrudgeError("The graphics driver hangs. Update it, or play with --headless.")


def _opengl(_: Settings) -> str:
    if not configs.has_display():
        raise _NothingToCheck("there is no display, so only --headless and bots will work here")
    result = _check_opengl()
    if result.returncode:
        raise DrudgeError(
            result.stdout.strip() or "The graphics driver crashed. Update it, or play with --headless."
        )
    return result.stdout.strip()


def _server(settings: Settings) -> str:
    if not settings.server:
        raise _NothingToCheck("none is set, so `drudge play` starts the practice realm")
    host, port = user_settings.parse_server(settings.server)
    for address in look_up(host):
        if (seconds := probe(address, port)) is not None:
            return f"{host}:{port} answers in {seconds * 1000:.0f} ms"
    raise DrudgeError(
        f"{host}:{port} does not answer. Check the name and port, "
        f"and that UDP {port} and {port + 1} get through."
    )


def _login(settings: Settings) -> str:
    if not settings.server or not settings.account:
        raise _NothingToCheck("no account is set" if settings.server else "the practice realm needs none")
    stored = user_settings.stored_password(settings)
    user_settings.check_password(stored)
    return (
        f"{settings.account}; the password {'is set, and was not tried' if stored else 'will be asked for'}"
    )


def _logs(settings: Settings) -> str:
    return str(Instance(settings.instance).files.make_folder())


_CHECKS: Final = {
    "settings": _settings,
    "DAT files": _dats,
    "OpenGL": _opengl,
    "server": _server,
    "account": _login,
    "logs": _logs,
}
