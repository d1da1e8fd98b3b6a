"""The manual's script for leaving the Training Academy, with a made-up Jonathan."""

import re

from tests.reference import ROOT
from tests.scenes import create


def test_the_manuals_script_leaves_the_academy(stage):
    section = (ROOT / "docs" / "items.md").read_text(encoding="utf-8").split("## Leaving the Training")[1]
    script = {}
    exec(re.search(r"```python\n(.*?)```", section, re.S)[1], script)

    @stage
    async def scene(bot):
        start = bot.position
        await create(bot, "jonathan")
        await script["main"](bot)
        assert bot.position.distance_to(start) > 40
        assert (bot.count("Academy Exit Token"), bot.total_xp) == (0, 250)
