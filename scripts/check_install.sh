#!/usr/bin/env bash
# Installs the last commit as a wheel, an sdist and a git URL, each into an empty environment outside the
# checkout, and there runs a bot that takes a screenshot. Usage: check_install.sh [PYTHON...]
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export DRUDGE_HOME="$scratch/home" XDG_CACHE_HOME="$scratch/cache" PIP_DISABLE_PIP_VERSION_CHECK=1

git clone --quiet "$root" source
"${1:-python3}" -m venv builder
builder/bin/pip install --quiet build
builder/bin/python -m build --outdir dist source >/dev/null
cat >bot.py <<'PYTHON'
async def main(bot):
    await bot.goto(bot.position.offset(north=3))
    await bot.screenshot("shot.png")
PYTHON

for python in "${@:-python3}"; do
  for package in dist/*.whl dist/*.tar.gz "git+file://$scratch/source"; do
    "$python" -m venv --clear env
    env/bin/pip install --quiet "$package"
    rm -f shot.png
    env/bin/drudge play --headless --bot bot.py
    env/bin/python -c 'from PIL import Image; assert len(Image.open("shot.png").getcolors(1 << 24)) > 1000'
    echo "ok: $(env/bin/python --version), ${package##*/}"
  done
done
