#!/usr/bin/env bash
# Runs Drudge on a Windows Python under Wine, through scripts\run_all.cmd and scripts\test.cmd.
#   check_wine.sh               the README's bot, several starts and stops, the tests of what differs by platform
#   check_wine.sh tests [...]   the whole suite; any other arguments go to pytest
# It needs wine, Xvfb and micromamba. With WINE_FOLDER=DIR what it installs stays there for the next run.
set -euo pipefail
for program in wine wineserver Xvfb micromamba; do
  command -v "$program" >/dev/null || { echo "This needs $program. Install it, and run this again." >&2 && exit 1; }
done
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
folder=$(realpath -m "${WINE_FOLDER:-$(mktemp -d)}")
mkdir -p "$folder/prefix"

# No offer to download Mono or Gecko, no debugger after a crash, and conda's C library, as numpy needs it.
export WINEDLLOVERRIDES="mscoree=;mshtml=;winedbg.exe=d;winemenubuilder.exe=d;ucrtbase=n,b"
export WINEPREFIX="$folder/prefix" WINEDEBUG=-all LC_ALL=C.UTF-8 WINEPATH='C:\Python'
unset PYTHON PYTHONDONTWRITEBYTECODE WAYLAND_DISPLAY "${!DRUDGE_@}"

finish() {
  wineserver --kill || true # which ends what runs in this prefix, and nothing else
  wineserver --wait
  kill "${xvfb:-}" 2>/dev/null || true
  [ -n "${WINE_FOLDER:-}" ] || rm -rf "$folder"
}
trap finish EXIT

start_wine() {
  local number
  exec {number}< <(exec Xvfb -displayfd 1 -screen 0 1280x720x24 -nolisten tcp -noreset 2>/dev/null)
  xvfb=$!
  read -r -u "$number" number
  export DISPLAY=":$number"
  # Wine's own processes start here, since they would hold on to the pipes of whatever needed them first.
  wineserver --persistent &>/dev/null
  wine wineboot &>/dev/null
  wine winecfg -v win10 &>/dev/null
  wine notepad &>/dev/null &
}

install_python() {
  local python="$WINEPREFIX/drive_c/Python"
  [ -f "$python/python.exe" ] || micromamba create --quiet --yes --prefix "$python" --platform win-64 \
    --override-channels --channel conda-forge python=3.11
}

# A copy has a .venv of its own, and a name that is as awkward as a player's can be.
copy_checkout() {
  local games="$WINEPREFIX/drive_c/Zoë's Игры (x86) & more!"
  mkdir -p "$games/drudge"
  ln -sfn "$root/../shared" "$games/shared"
  cd "$games/drudge"
  find . -mindepth 1 -maxdepth 1 ! -name .venv -exec rm -rf {} +
  git -C "$root" ls-files -z --cached --others --exclude-standard |
    tar --directory "$root" --null --files-from - --ignore-failed-read --create | tar --extract
}

# Through pipes, because Windows Python cannot use every kind of file that Wine is handed.
windows() {
  timeout 3000 wine cmd /c "$@" < <(:) 2>&1 | cat
}

run_readme_bot() {
  awk '/^```python/ { inside = 1; next } inside && /^```/ { exit } inside' README.md >"my bot.py"
  windows 'scripts\run_all.cmd' --bot "my bot.py" | tee bot.txt
  grep --quiet ", kills [1-9]" bot.txt
}

start_and_stop() {
  echo 'async def main(bot): print("Here is", bot.name)' >brief.py
  for _ in 1 2 3 4 5; do
    windows 'scripts\run_all.cmd' --headless --bot brief.py | tee bot.txt
    grep --quiet "^Here is Wanderer" bot.txt
    if grep --quiet --extended-regexp "Traceback|Starting it again" bot.txt; then return 1; fi
  done
  local status=0
  windows 'scripts\run_all.cmd' --no-such-flag || status=$?
  [ "$status" = 2 ] # Drudge's own, for a mistyped command line
}

start_wine
install_python
copy_checkout
if [ $# -gt 0 ]; then
  windows 'scripts\test.cmd' --numprocesses 2 "$@"
else
  run_readme_bot
  start_and_stop
  windows 'scripts\test.cmd' --numprocesses 2 -m "windows or per_platform"
fi
