"""The .cmd scripts, run by cmd.exe. Installing needs the network, and is left to scripts/check_wine.sh."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.reference import ROOT

pytestmark = pytest.mark.windows

STORE_STUB = (
    "@echo Python was not found; run without arguments to install from the Microsoft Store\n@exit /b 9009\n"
)
REAL = f'@"{sys._base_executable}" %*\n'
LAUNCHER = f'@"{sys._base_executable}" %2 %3 %4\n'  # py -3 ...
FAILING_INSTALL = "import sys; print('installing', *sys.argv[1:]); sys.exit(1)"


@pytest.fixture
def run(tmp_path):
    """Runs a script of a checkout whose installation fails, on a machine that has only these programs."""
    scripts, programs = tmp_path / "Zoë's (x86) & co!" / "scripts", tmp_path / "programs"
    scripts.mkdir(parents=True)
    programs.mkdir()
    for script in (ROOT / "scripts").glob("*.cmd"):
        shutil.copy(script, scripts)
    (scripts / "install.py").write_text(FAILING_INSTALL)

    def run(script, options, variables=(), **batch_files):
        for name, text in batch_files.items():
            (programs / f"{name}.bat").write_text(text, encoding="oem")
        env = {name: value for name, value in os.environ.items() if name not in ("PYTHON", "WINEPATH")}
        return subprocess.run(
            f'"{os.environ["COMSPEC"]}" /c scripts\\{script} {options}',
            cwd=scripts.parent,
            env=env | {"PATH": str(programs)} | dict(variables),
            input="\n",
            capture_output=True,
            encoding="oem",
            timeout=120,
        )

    return run


@pytest.mark.parametrize("programs", [{}, {"python": STORE_STUB}], ids=["nothing", "the Store's stub"])
def test_without_python_it_says_what_to_install(run, programs):
    result = run("run_all.cmd", "--headless", **programs)
    assert (result.returncode, result.stdout, "needs Python 3.11" in result.stderr) == (1, "", True)


@pytest.mark.parametrize(
    "machine",
    [
        {"py": LAUNCHER, "python": STORE_STUB},
        {"py": "@exit /b 103\n", "python": REAL},
        {"variables": {"PYTHON": sys._base_executable}},
        {"variables": {"PYTHON": f'"{sys._base_executable}"'}},
    ],
    ids=["py", "python", "named", "named in quotes"],
)
def test_python_is_found_and_a_failure_is_passed_on(run, machine):
    result = run("test.cmd", "-q", **machine)
    assert (result.returncode, result.stdout) == (1, "installing test\n")


@pytest.mark.parametrize("script", ["run_all.cmd", "test.cmd"])
def test_a_double_click_that_fails_waits_for_a_key(run, script):
    result = run(script, "")
    assert (result.returncode, bool(result.stdout.strip())) == (1, True)  # `pause` speaks the user's language
