#!/usr/bin/env bash
# Installs the last commit as a wheel, an sdist and a git URL, each into an empty environment outside the
# checkout, and there runs a bot that takes a screenshot. Then checks a user's bot with mypy against the wheel.
# Usage: check_install.sh [PYTHON...]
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

# mypy --strict reports a needless ignore, so each line that has one must be rejected, with that code.
cat >typed_bot.py <<'PYTHON'
from typing import assert_type

import drudge


async def main(bot: drudge.Bot) -> None:
    health = assert_type(bot.health.current + bot.stamina.maximum + bot.mana.current, int)
    for monster in bot.find(kind="monster", where=lambda thing: thing.distance < health):
        await bot.goto(monster.position or bot.position.offset(north=1))
    tell = await bot.wait_for(drudge.Tell, lambda tell: tell.sender == "Alda")
    await bot.tell(assert_type(tell, drudge.Tell).sender, tell.text)
    async for e in bot.events():
        assert_type(e, drudge.Event)
    async for line in bot.events(drudge.Chat):
        assert_type(line, drudge.Chat)
    async with drudge.start() as started, drudge.attach() as attached:
        assert_type(started, drudge.Bot)
        assert_type(attached.inventory, list[drudge.WorldObject])


async def mistakes(bot: drudge.Bot) -> None:
    print(bot.health.curent)  # type: ignore[attr-defined]
    print(drudge.Tel)  # type: ignore[attr-defined]
    bot.find(kind="monsters")  # type: ignore[arg-type]
    bot.nearest(kind="monsters")  # type: ignore[arg-type]
    await bot.wait_for_object(kind="monsters")  # type: ignore[arg-type]
    print(bot.objects[0].kind == "monsters")  # type: ignore[comparison-overlap]
    async for e in bot.events():
        print(e.text)  # type: ignore[attr-defined]
PYTHON
"${1:-python3}" -m venv --clear env
env/bin/pip install --quiet --constraint source/constraints.txt dist/*.whl mypy
env/bin/mypy --strict --config-file= --no-error-summary typed_bot.py
echo "ok: types"
