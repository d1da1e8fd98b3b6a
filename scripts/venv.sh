# Sourced by the other scripts: makes .venv and installs Drudge into it, when that is needed.
# `ensure_venv [extras]` leaves the environment's programs in $bin.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

find_python() {
  local candidate
  for candidate in ${PYTHON:-python3 python3.13 python3.12 python3.11 python} "$bin/python"; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  echo "Drudge needs Python 3.11 or later. Install it, or name it: PYTHON=/path/to/python $0" >&2
  return 1
}

ensure_venv() {
  local python
  bin="$root/.venv/bin"
  case "${OSTYPE:-}" in msys* | cygwin*) bin="$root/.venv/Scripts" ;; esac
  "$bin/python" "$root/scripts/install.py" --check "$@" 2>/dev/null && return
  python=$(find_python) || return
  "$python" "$root/scripts/install.py" "$@"
}
