#!/usr/bin/env bash
# Installs on first use, then runs the tests. Options go to pytest.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/venv.sh"
ensure_venv test
cd "$root"
# More workers than cores: the tests with real processes spend their time waiting for characters to walk.
exec "$bin/python" -m pytest --numprocesses 4 --dist worksteal "$@"
