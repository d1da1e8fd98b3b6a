# Sourced by the other scripts: makes .venv and installs Drudge into it, when that is needed.
# `ensure_venv [extras]` leaves the environment's programs in $bin.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

find_python() {
  local candidate
  for candidate in ${PYTHON:-python3 python3.13 python3.12 python3.11 python}; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  echo "Drudge needs Python 3.11 or later. Install it, or name it: PYTHON=/path/to/python $0" >&2
  return 1
}

ensure_venv() {
  local extras=${1:-} python wanted stamp="$root/.venv/installed-${1:-base}"
  bin="$root/.venv/bin"
  case "${OSTYPE:-}" in msys* | cygwin*) bin="$root/.venv/Scripts" ;; esac
  wanted="$root $(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)"
  [ -x "$bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return

  echo "Installing Drudge into .venv; this happens once." >&2
  if ! "$bin/python" -m pip --version >/dev/null 2>&1; then
    python=$(find_python) || return
    "$python" -m venv --clear "$root/.venv" >&2 || {
      echo "Cannot make .venv. On Debian and Ubuntu, install the python3-venv package." >&2
      return 1
    }
  fi
  (cd "$root" && "$bin/python" -m pip install --quiet --disable-pip-version-check \
    --constraint constraints.txt --editable ".${extras:+[$extras]}" >&2) || {
    echo "The installation failed; pip's reason is above. Mend that and run this again." >&2
    return 1
  }
  echo "$wanted" >"$stamp"
}
