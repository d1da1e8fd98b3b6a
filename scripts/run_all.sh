#!/usr/bin/env bash
# Installs on first use, then runs `drudge play` with these options.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/venv.sh"
ensure_venv
exec "$bin/python" -P -m drudge play "$@"
